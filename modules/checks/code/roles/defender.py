"""The defender: answers each candidate as the authors would, with quotes."""

from typing import Literal

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.checks.code.roles.citing import IMAGES, CodeQuote, Lookup
from paperaudit.modules.services.lm.role import Role

Ground = Literal[
    "none", "overridden", "not_run", "implemented", "stated_elsewhere", "harmless", "equivalent", "misread"
]


class Defence(BaseModel):
    argument: str = Field(description="One or two sentences. If there is no defence, a few words.")
    ground: Ground
    quote: str | None = Field(description="The paper's words that show it, copied exactly from one place.")
    code: list[CodeQuote] = Field(description="The lines that show it.")


class Plea(Defence):
    candidate: str = Field(description="The candidate's id.")


class Pleas(BaseModel):
    pleas: list[Plea] = Field(description="One for every candidate.")
    lookups: list[Lookup] = Field(description="Unshown code that may hold a defence. The adjudicator will see it.")


class Defend(dspy.Signature):
    """These candidate discrepancies are about to be sent to the paper's authors. Check each against the paper and
    the code yourself, and give the best honest defence:
    - overridden: a documented command, config or caller sets another value. Quote the code.
    - not_run: the paper's experiments do not use these lines. Quote the code that they use instead.
    - implemented: the step is done elsewhere, or by a library call. Quote the code.
    - stated_elsewhere: an appendix, caption or footnote says what the code does. Quote the paper.
    - harmless: the paper itself says that this choice makes no difference. Quote the paper.
    - equivalent: both forms compute the same. Show why, and quote either.
    - misread: the candidate mistakes the notation or the code, takes an outline for a specification, or compares
      values of two different quantities or experiments. Quote either.
    - none: it is right.
    A program looks for your quotes, and a defence without one that it finds does not count. That a difference is
    small, probably intended, or admitted in a comment or the README is no defence.
    """

    paper: str = dspy.InputField()
    code: str = dspy.InputField()
    candidates: str = dspy.InputField()
    images: list[bytes] = dspy.InputField(desc=IMAGES)
    answer: Pleas = dspy.OutputField()


ROLE = Role("defender", "paper", Defend, Pleas)
