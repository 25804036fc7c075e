"""The paper claimer: one dense extraction that serves every verifier."""

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.services.lm.role import Role


class PaperClaim(BaseModel):
    quote: str = Field(description="The words that assert it, copied exactly from one place: 6 to 25 words.")
    text: str = Field(description="The claim, complete in itself, with its formula, values and scope.")
    tags: list[str] = Field(description="Names from <tags>.")
    central: bool = Field(description="True if the contribution or a headline result rests on it.")


class PaperClaims(BaseModel):
    claims: list[PaperClaim]


class ExtractClaims(dspy.Signature):
    """List what this paper asserts that someone could check. Other readers will verify each claim, and
    will check nothing that you leave out. Read the appendix, tables, captions and algorithms too.

    Tag each claim with every kind of evidence in <tags> that can settle it.

    One claim holds one thing that could be wrong by itself. Keep every symbol, constant and condition, and
    say for which dataset, model or phase it holds. State only what the paper states: do not fill a gap with
    what is customary, and do not turn an example or an option into a commitment. Say each thing once.
    """

    paper: str = dspy.InputField()
    tags: str = dspy.InputField()
    answer: PaperClaims = dspy.OutputField()


ROLE = Role("paper_claimer", "paper", ExtractClaims, PaperClaims)
