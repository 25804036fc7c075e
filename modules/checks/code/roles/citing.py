"""Parts of a question or an answer that several roles of the code check share."""

from typing import Literal

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.core.records.claim import Category
from paperaudit.modules.core.records.finding import DiscrepancyType, Impact

IMAGES = "Any images show equations and algorithms as printed. Trust them over the extracted text, but quote the text."
IMPACTS = """Impact is about someone who relies on the paper:
- results: the method, a metric or the evaluation is computed otherwise than the paper defines it, or data leaks,
  so that reported numbers probably are not those of the described procedure.
- reimplementation: the reported numbers may well stand, but someone who rebuilt or reran the work from the paper
  would get visibly different ones, or would lack code for a part of the method or for a main experiment.
- presentation: nobody would need to act. Customary practice, a detail that papers do not state, loose wording
  whose meaning is plain, a case that real runs do not meet, a negligible effect, a change that the paper itself
  shows to be harmless, and missing code for a baseline, an ablation, a plot or a side analysis."""


class CodeQuote(BaseModel):
    path: str
    line: int = Field(description="The number of the first quoted line.")
    quote: str = Field(description="One to four consecutive lines, copied exactly, without their numbers.")
    context: bool = Field(description="True if these lines only show how the deciding ones are reached or used.")


class Lookup(BaseModel):
    tool: Literal["grep", "read", "glob", "paper"]
    argument: str = Field(
        description="grep: a regular expression. read: `path`, `path:first-last` or `path:function`. glob: a file "
        "pattern. paper: a word or phrase to find in the paper."
    )


class Difference(BaseModel):
    quote: str = Field(
        description="The paper's words on it or, if it is silent, the sentence where it belongs. Copied exactly from "
        "one place: 6 to 25 words, prose rather than symbols."
    )
    code: list[CodeQuote] = Field(description="The deciding lines first. Of copies of one fault, up to three.")
    observation: str = Field(description="What the paper says, what the code does instead, and what that changes.")
    type: DiscrepancyType = Field(
        description="conflict: the code does something else, or adds or drops a step of a stated formula or "
        "procedure. code_omission: no code does it. paper_omission: the whole paper is silent on it."
    )
    category: Category
    impact: Impact
    fix: str = Field(description="One sentence.")
    names: list[str] = Field(
        description="Up to three identifiers to search the repository for: the flag, key or function that decides "
        "whether this runs or, for missing code, what it would be called."
    )


def with_impacts(signature: type[dspy.Signature]) -> type[dspy.Signature]:
    return signature.with_instructions(f"{signature.instructions}\n\n{IMPACTS}")  # type: ignore[no-any-return]
