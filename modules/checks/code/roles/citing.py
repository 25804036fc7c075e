"""Parts of an answer that several roles of the code check share."""

from pydantic import BaseModel, Field

from paperaudit.modules.core.records.claim import Match


class CodeQuote(BaseModel):
    path: str
    line: int = Field(description="The number of the first quoted line.")
    quote: str = Field(description="One to six consecutive lines, copied exactly, without their numbers.")
    context: bool = Field(description="True if these lines only show how the deciding ones are reached or used.")


class Assessment(BaseModel):
    explanation: str = Field(
        description="If matched, a few words. Otherwise what the paper says, what the code does, and how they "
        "differ, in at most three sentences that stand by themselves."
    )
    match: Match
    code: list[CodeQuote] = Field(
        description="The lines that decide it, the most telling first. One short line if matched. If the same "
        "difference stands in several files, each of them, up to four."
    )
    fix: str | None = Field(description="Unless matched: what to change in the paper or in the code.")


class ClaimCheck(BaseModel):
    claim: str = Field(description="The claim's id.")
    assessment: Assessment


MATCHES = """The verdicts:
- matched: the code does this, in any equivalent form, on some documented way to run it.
- mismatch: the code does something else.
- partial: the code does it only in part, or adds a step that changes the outcome.
- unfound: the claim describes something that had to be implemented, and no code does it.
- unchecked: this cannot be told, because it is settled in a library, in data or in code that is not shown."""
