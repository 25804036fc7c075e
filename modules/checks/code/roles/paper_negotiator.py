"""The paper negotiator: does a verdict rest on a fair reading of the paper?"""

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.services.lm.role import Role


class Objection(BaseModel):
    claim: str = Field(description="The claim's id.")
    reason: str = Field(description="What the explanation reads into the paper, or overlooks in it.")
    sharpened: str = Field(description="The claim again, exactly as strong and as specific as the paper.")
    quote: str = Field(description="The paper's words that settle it, copied exactly from one place.")


class Checklist(BaseModel):
    objections: list[Objection]
    accepted: list[str] = Field(description="Ids of all the other claims.")


class ReviewVerdicts(dspy.Signature):
    """You speak for the paper. Someone compared its claims with the code; test each verdict against the text.

    A paper is coarser than code. Object when a verdict takes an outline for an exact specification, ignores
    the claim's scope or an exception made elsewhere, or misreads the notation. Object too when a verdict of
    matched is too lenient: the paper is more specific than the claim, and the quoted code departs from it.

    Object only if your point could change the verdict. Accept a difference that is real, however harmless
    or inconvenient. Take the account of the code as given, and do not repeat an objection that was answered.
    """

    paper: str = dspy.InputField(desc="The sections that the claims cite.")
    verdicts: str = dspy.InputField()
    answer: Checklist = dspy.OutputField()


ROLE = Role("paper_negotiator", "paper", ReviewVerdicts, Checklist)
