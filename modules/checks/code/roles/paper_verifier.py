"""The paper verifier: which of the code's details matter to this paper, and does it state them?"""

from typing import Literal

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.services.lm.role import Role


class PaperCheck(BaseModel):
    claim: str = Field(description="The claim's id.")
    irrelevant_because: str | None = Field(description="Why it cannot matter to this paper, or null if it can.")
    quote: str | None = Field(
        description="The paper's words on it or, if there are none, the sentence where it belongs. Copied "
        "exactly from one place: 6 to 25 words."
    )
    explanation: str = Field(description="What the code does and what the paper says, in at most three sentences.")
    match: Literal["matched", "partial", "mismatch", "unfound"]
    fix: str | None = Field(description="Unless matched: what to change in the paper or in the code.")


class PaperChecks(BaseModel):
    checks: list[PaperCheck] = Field(description="One for every claim.")


class VerifyInPaper(dspy.Signature):
    """Each claim below is something that this paper's code does. Take each in two steps.

    First, can it matter to this paper? That depends on the contribution: how images are resized is central
    to a paper on image quality metrics and incidental to one on optimisers. A detail matters if it alters the
    proposed method, a compared baseline, the data or a reported number. Routine engineering does not.

    Second, and for every claim, look for it in the whole paper, with its appendix, tables and captions:
    - matched: the paper says so, implies it, or expressly takes this part from work that it cites.
    - mismatch: the paper says otherwise.
    - partial: the paper gives an exact formula or procedure for this step, and the code does more or less.
    - unfound: the paper is silent.
    """

    paper: str = dspy.InputField()
    claims: str = dspy.InputField()
    answer: PaperChecks = dspy.OutputField()


ROLE = Role("paper_verifier", "paper", VerifyInPaper, PaperChecks)
