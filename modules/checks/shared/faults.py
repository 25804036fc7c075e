"""Parts of an answer that the roles which read the paper alone share."""

from typing import Literal

from pydantic import BaseModel, Field

EXTRACTION = """The text was extracted by a program. Broken or lost maths symbols, flattened sub- and superscripts, odd
spacing and hyphens, table cells out of line, captions in mid-sentence and stray words from figures are its doing,
never the authors'. Images and the bibliography are left out. Report nothing that these could explain."""

SCOPE = "How much of the paper you were given. If it is a part, never report that something is missing."


class Fault(BaseModel):
    """Each role narrows `kind`. The working comes before the certainty, so that a fault can still be withdrawn."""

    kind: str
    quote: str = Field(description="The words that have to change, copied exactly from one place: 8 to 35 words.")
    against: list[str] = Field(
        description="Up to two other places that show it, each copied exactly: a clause, a caption or one table row."
    )
    working: str = Field(description="Your check, with its numbers, and the most innocent reading that you tried.")
    certainty: Literal["sure", "likely", "withdrawn"] = Field(
        description="sure: anyone who reads the quotes must agree. likely: the authors would probably change the "
        "text. withdrawn: the innocent reading holds."
    )
    effect: Literal["headline", "result", "detail"] = Field(
        description="What it touches: a main claim of the paper, one result or step, or only the presentation."
    )
    observation: str = Field(description="What is wrong, in one or two plain sentences that stand by themselves.")
    fix: str = Field(description="The change to make, in one sentence.")


class ClaimFault(Fault):
    claim: str | None = Field(description="The id of the listed claim that it concerns, if any.")
