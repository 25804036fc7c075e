"""The sceptic: tries to refute each finding, then joins and weighs those that stand."""

from typing import Literal

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.services.lm.role import Role

Impact = Literal["major", "moderate", "minor", "none"]


class Ruling(BaseModel):
    ids: list[str] = Field(description="The candidates that share this one cause, the best stated first.")
    defence: str = Field(description="The authors' best answer, and whether it holds. One or two sentences.")
    verdict: Literal["certain", "likely", "unproven", "refuted"]
    default_only: bool = Field(description="True if it is a default that a flag or config key could override.")
    impact: Impact
    observation: str = Field(
        description="For the authors: what the paper says, what the code does, why it matters. At most three "
        "plain sentences, with nothing that the evidence does not show. Empty if refuted."
    )
    fix: str = Field(description="The edit to the paper, or the one to the code. Empty if refuted.")


class Rulings(BaseModel):
    someone_elses: str | None = Field(
        description="If the repository shows that someone other than the paper's authors wrote it, as a "
        "reimplementation or a tutorial: one sentence on what shows that. Otherwise null."
    )
    rulings: list[Ruling] = Field(description="Every candidate in exactly one. The most important first.")


class Challenge(dspy.Signature):
    """These candidate discrepancies are about to be sent to the paper's authors. Answer each as they would.

    Look for a flag, config or script that overrides the cited value; an exception in the appendix, a caption
    or a footnote; a form that is mathematically the same; code that the experiments never run; a library
    that does the missing step; and a misreading, or symbols lost when the paper's text was extracted. That
    the README admits a difference from the paper does not refute it, nor does a guess at a good reason.

    The verdict is certain if the shown text and code prove the difference and you found no defence; likely
    if it rests on one reasonable assumption; unproven if it rests on more; refuted if a defence holds.
    A candidate that says that code is missing comes from a search of the repository, of which you see excerpts.

    Impact is about someone who relies on the paper:
    - major: the proposed method itself, as an equation, algorithm or architecture defines it, is implemented
      differently or not at all; or the evaluation differs in a way that could change a headline result.
    - moderate: a stated setting, data step or secondary component differs, or an unstated choice would
      visibly change the results of someone who rebuilt the work.
    - minor: someone who followed the paper would compute something else, but the conclusions would hardly
      change. Missing code for a reported baseline, ablation or analysis belongs here.
    - none: customary practice, seeding and bookkeeping, a detail that no paper would state, a case that real
      runs do not meet, a difference too small to measure, a slip of description that changes nothing that is
      run, or code that the authors say they do not release. If you would call its effect negligible, it is none.

    Among equal impacts, put first what touches the definition of the proposed method, then the evaluation,
    then the data, and the settings of particular runs last.

    One cause gives one ruling: join candidates that a single edit would resolve, and those that follow from
    one missing part. Do not join different faults because they are near each other.

    Someone else's code says nothing of the paper's results. Rule on it as a copy of the method: a departure
    from the method's definition counts. Its own choice of data, networks, settings and experiments is one
    cause, and one minor ruling.
    """

    paper: str = dspy.InputField()
    code: str = dspy.InputField()
    candidates: str = dspy.InputField()
    answer: Rulings = dspy.OutputField()


ROLE = Role("sceptic", "code", Challenge, Rulings)
