"""The claim refiner: fills in a claim that defers to outside work, from that work."""

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.services.lm.role import Role


class Refinement(BaseModel):
    source: int | None = Field(description="The number of the source that supplies the detail, or null if none does.")
    quote: str = Field(description="That source's words, copied exactly: at most 40. Empty if none.")
    text: str = Field(description="The claim with the detail filled in, and nothing else changed.")


class RefineClaim(dspy.Signature):
    """A paper takes a detail of its method from other work without spelling it out. If one of these sources
    is that very work and states the detail, restate the claim so that it can be checked against code.
    A page that merely discusses the same subject will not do. Add nothing from memory.
    """

    sources: str = dspy.InputField()
    claim: str = dspy.InputField()
    answer: Refinement = dspy.OutputField()


ROLE = Role("claim_refiner", "paper", RefineClaim, Refinement)
