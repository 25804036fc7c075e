"""The adjudicator: tests each defence, then joins and weighs the candidates that stand."""

from typing import Literal

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.checks.code.roles.citing import IMAGES, Lookup, with_impacts
from paperaudit.modules.checks.code.roles.defender import Defence
from paperaudit.modules.core.records.finding import Impact
from paperaudit.modules.services.lm.role import Role


class Ruling(BaseModel):
    ids: list[str] = Field(description="The candidates that share this one cause, the best stated first.")
    reason: str = Field(description="Whether the defence holds, and why. One sentence.")
    verdict: Literal["certain", "likely", "unproven", "refuted"]
    defence: Defence | None = Field(description="Only if you refute it on a ground that the defender did not quote.")
    default_only: bool = Field(description="True if it is a default that a flag or config key could override.")
    impact: Impact
    priority: int = Field(description="From 1 to 100: how much the authors need to hear this.")
    observation: str = Field(
        description="For the authors: what the paper says, what the code does, why it matters. At most three plain "
        "sentences, with nothing that the evidence does not show. Empty if the first candidate's words will do."
    )
    fix: str = Field(description="The edit to the paper or to the code. Empty to keep the first candidate's.")
    lookups: list[Lookup] = Field(description="Only if the verdict hangs on something not shown. Usually empty.")


class Rulings(BaseModel):
    someone_elses: str | None = Field(
        description="If the repository shows that someone other than the paper's authors wrote it, as a "
        "reimplementation or a tutorial: one sentence on what shows that. Otherwise null."
    )
    rulings: list[Ruling] = Field(description="Every candidate in exactly one.")


class Adjudicate(dspy.Signature):
    """Rule on each candidate discrepancy between this paper and its code. Its finder read both. A defender then
    read the whole paper, and any defence that is listed rests on quotes that a program found. You see the places
    that either side cites. Check for yourself that the quotes show what each side says they show.

    The verdict is certain if the text and code prove the difference; likely if it rests on one reasonable
    assumption; unproven if it rests on more; refuted if a quoted defence holds. A guess at a good reason refutes
    nothing, nor does an admission in the README. A real difference that the paper shows to be harmless stands, with
    the impact presentation. A pair of values that a program matched by name stands only if both are the same
    quantity in the same experiment.

    One cause gives one ruling: join candidates that a single edit would resolve, those that follow from one missing
    part, and settings of one run that differ together. Do not join different faults because they are near each other.

    Give the highest priority to code that computes something other than the paper's equation, algorithm, metric or
    protocol, and to leaks. Then come unstated steps that shape the results, then stated settings that differ, then
    missing code. The authors will read every finding that is not presentation, so ask whether they would change the
    paper or the code for it. Keep results for what you would expect to move a reported number; a differing setting
    or missing code is seldom that.

    Someone else's code says nothing of the paper's results. Rule on it as a copy of the method: a departure from
    the method's definition is reimplementation, and its own choice of data, networks, settings and experiments is
    one cause, and presentation.
    """

    paper: str = dspy.InputField()
    code: str = dspy.InputField()
    candidates: str = dspy.InputField()
    images: list[bytes] = dspy.InputField(desc=IMAGES)
    answer: Rulings = dspy.OutputField()


ROLE = Role("adjudicator", "code", with_impacts(Adjudicate), Rulings)
