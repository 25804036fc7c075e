"""The experiments verifier: do the reported experiments bear out what is concluded from them?"""

from typing import Literal

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.checks.shared.faults import EXTRACTION, SCOPE, ClaimFault
from paperaudit.modules.services.lm.role import Role


class Support(BaseModel):
    claim: str = Field(description="The claim's id.")
    steps: list[str] = Field(description="1 to 3 short notes: the experiment that bears on it, and what it shows.")
    outcome: Literal["supported", "partly_supported", "unsupported", "contradicted", "unchecked"]
    reason: str = Field(description="One sentence.")


class DesignFault(ClaimFault):
    kind: Literal[
        "contradicted-claim",
        "untested-claim",
        "unfair-comparison",
        "cherry-picking",
        "weak-statistics",
        "missing-ablation",
        "missing-baseline",
    ]


class ExperimentsReview(BaseModel):
    verdicts: list[Support] = Field(description="One for every listed claim.")
    faults: list[DesignFault] = Field(description="At most 3, the most important first. Often empty.")


class VerifyExperiments(dspy.Signature):
    __doc__ = f"""For each listed claim, find the experiment that should back it, in the appendix too, and read the
numbers yourself. The outcomes: supported; partly_supported, if it is worded more widely than the results;
unsupported, if nothing tests it; contradicted; unchecked, if it rests on a plot that you cannot see.

Then report only the faults that you can prove from the paper's own words and numbers, and that should change how a
conclusion is worded:
- contradicted-claim: the paper's results go against it. Name the rows.
- untested-claim: it is stated as a finding, and no experiment measures it.
- unfair-comparison: the paper's own account gives its method more data, tuning or compute than a baseline, selects
  on the test set, or lets test data into training, and the conclusion ignores this.
- cherry-picking: the best run, variant or subset is presented as the general result, while others shown disagree.
- weak-statistics: a claimed difference lies within the spread that the paper reports, "significant" describes a
  result that its test does not support, or a null result is read as proof of no effect.
- missing-ablation: a gain is credited to one component, though the comparison changes another named one as well.
- missing-baseline: the paper claims the state of the art, yet omits a recent rival that it describes itself.

Quote the claim, and give the proof under `against`. Never ask for more datasets, seeds, error bars, baselines or
scale in general: a remark that would fit most papers is worthless. Leave out a limitation that the authors admit,
the ordinary shorthand of an abstract, and slips in copying a number, which have another reader. Judge the paper by
its own date and field.

{EXTRACTION}"""

    paper: str = dspy.InputField()
    scope: str = dspy.InputField(desc=SCOPE)
    claims: str = dspy.InputField()
    answer: ExperimentsReview = dspy.OutputField()


ROLE = Role("experiments_verifier", "paper", VerifyExperiments, ExperimentsReview)
