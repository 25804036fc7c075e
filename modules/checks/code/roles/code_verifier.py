"""The code verifier: from each statement of the paper to the code."""

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.checks.code.roles.citing import IMAGES, CodeQuote, Difference, Lookup, with_impacts
from paperaudit.modules.core.records.claim import Category
from paperaudit.modules.services.lm.role import Role


class Statement(BaseModel):
    quote: str = Field(description="The paper's words, copied exactly from one place: 5 to 12 words.")
    text: str = Field(description="The claim, in at most 15 words.")
    category: Category


class Agreement(Statement):
    code: CodeQuote = Field(description="The one line that shows it best.")


class OpenClaim(Statement):
    reason: str = Field(description="What you would have to see.")
    outside_source: str | None = Field(
        description="Only if the paper defers the detail to other work: a search query for that work and the detail."
    )


class Verification(BaseModel):
    differences: list[Difference] = Field(description="One cause each, the most consequential first.")
    agreements: list[Agreement] = Field(description="The main claims that you checked and that hold. At most 25.")
    open: list[OpenClaim] = Field(description="Claims that the code shown cannot settle.")
    lookups: list[Lookup] = Field(description="Code that was not shown and that the next reader needs. At most 24.")


class VerifyInCode(dspy.Signature):
    """Find where this code does not do what its paper says. Work from the paper to the code.

    Go through the whole paper, appendix and captions included, for what it says was done: each equation and step
    of an algorithm, the architecture, each loss term, sampling, the making and splitting of data, each metric, how
    models are selected and results aggregated, the baselines that were run, and the settings.

    Find the lines that do each. Start from the README's commands and the run scripts, and follow calls, configs and
    flags to what is in effect. Names and comments prove nothing, and the worst faults are one token in code that
    looks right. So derive what the lines compute, and set that beside the paper term by term:
    - signs, factors, exponents, which way a ratio or a comparison points, and a term that is missing or extra;
    - sum, mean, median or maximum, over which axis and which elements, and what it is normalised by;
    - which variable goes in: swapped operands, the wrong view, network, split or time step, a stale value;
    - the order of steps, what is inside a loop, bounds and offsets, where gradients stop, what is frozen;
    - which data a statistic, a choice or a score is computed on, and whether held-out data gets in.
    Check every implementation that the experiments use, since copies of one function often differ. An algebraically
    equal form agrees. Report a difference that you can point to even if it may be intended: the authors' side is
    heard later. Leave out style, and bugs that have nothing to do with what the paper says.

    If only part of the code is shown, never guess at the rest. List each claim whose lines you have not seen as
    open, and ask for those lines: read what the list of unshown files suggests, and grep for what it does not.
    """

    paper: str = dspy.InputField()
    code: str = dspy.InputField()
    images: list[bytes] = dspy.InputField(desc=IMAGES)
    answer: Verification = dspy.OutputField()


ROLE = Role("code_verifier", "code", with_impacts(VerifyInCode), Verification)
