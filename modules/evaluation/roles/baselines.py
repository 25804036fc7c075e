"""The simpler methods that the pipeline is compared with. They share one definition and one form of answer."""

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.checks.code.roles.citing import CodeQuote
from paperaudit.modules.core.records.finding import DiscrepancyType
from paperaudit.modules.services.lm.role import Role


class Discrepancy(BaseModel):
    description: str = Field(description="What the paper says, what the code does, and how they differ.")
    type: DiscrepancyType
    quote: str = Field(description="The paper's nearest words, copied exactly from one place: 6 to 25 words.")
    code: list[CodeQuote]
    fix: str


class Discrepancies(BaseModel):
    discrepancies: list[Discrepancy] = Field(description="The most important first.")


class Argument(BaseModel):
    rebuttal: str = Field(description="Where the other side is wrong, and why.")
    discrepancies: list[Discrepancy] = Field(description="Your whole list as it now stands.")


class FindDiscrepancies(dspy.Signature):
    """Find the discrepancies between this paper and its code: places where the code differs from the method
    described (conflict), lacks a part of it (code_omission), or does something of consequence that the paper
    does not mention (paper_omission). Report each once. Leave out routine engineering, bugs that have nothing
    to do with the paper's description, and anything that cannot affect the results or their reproduction.
    """

    code: str = dspy.InputField()
    paper: str = dspy.InputField()
    answer: Discrepancies = dspy.OutputField()


class Debate(dspy.Signature):
    code: str = dspy.InputField()
    paper: str = dspy.InputField()
    debate: str = dspy.InputField()
    answer: Argument = dspy.OutputField()


class Moderate(dspy.Signature):
    paper: str = dspy.InputField()
    debate: str = dspy.InputField()
    answer: Discrepancies = dspy.OutputField()


def _told(signature: type[dspy.Signature], more: str) -> type[dspy.Signature]:
    return signature.with_instructions(f"{FindDiscrepancies.instructions}\n\n{more}")  # type: ignore[no-any-return]


_BOTH_WAYS = (
    "Work in both directions. First take each statement of the paper to the code. Then take each notable thing "
    "that the code does to the paper."
)
_DEBATER = "You are one of two debaters. Contest the last speaker's list where you can, and give your own."
_MODERATOR = "Two debaters have read the code and argued over the list. Decide on the final one."

SINGLE_LM = Role("single_lm", "code", FindDiscrepancies, Discrepancies)
PROMPT_LM = Role("prompt_lm", "code", _told(FindDiscrepancies, _BOTH_WAYS), Discrepancies)
DEBATER = Role("debater", "code", _told(Debate, _DEBATER), Argument)
MODERATOR = Role("moderator", "code", _told(Moderate, _MODERATOR), Discrepancies)
