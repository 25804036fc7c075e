"""The proofreader: mistakes of spelling and grammar that no word list holds."""

from typing import Literal

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.checks.shared.faults import EXTRACTION, SCOPE
from paperaudit.modules.services.lm.role import Role


class Slip(BaseModel):
    quote: str = Field(description="10 to 20 words with the slip in their middle, copied exactly, slip included.")
    wrong: str = Field(description="The few words of the quote that have to change, exactly as they stand.")
    right: str = Field(description="What should stand in their place. For the last two kinds, what has to be done.")
    kind: Literal["spelling", "grammar", "broken_sentence", "style"]
    certain: bool = Field(description="False if a careful editor might let it stand, or extraction could explain it.")
    changes_meaning: bool = Field(description="Whether a reader could be misled, or unable to tell what is meant.")


class Slips(BaseModel):
    slips: list[Slip] = Field(description="The most glaring first. May be empty.")


class Proofread(dspy.Signature):
    __doc__ = f"""Proofread this paper as a copy editor would: section by section and word by word, through the
headings, captions, footnotes and appendix to the last line. Slips hide in text that reads fluently.

Report every mistake that the authors would correct at once, without discussion, up to 25:
- spelling: a misspelt word; a real word in place of the intended one ("form" for "from", "loose" for "lose");
  a name, acronym or symbol that is mistyped here and right elsewhere in the paper.
- grammar: a word missing, left over or doubled; a wrong verb form or part of speech; subject and verb that
  disagree; "a" for "an".
- broken_sentence: one that stops short, is garbled by an unfinished edit, or repeats its neighbour by accident.
- style: at most one, and only a sentence whose meaning cannot be worked out. Usually there is none.

Leave alone: commas, hyphens, capitals, British against American spelling, optional articles, tense, "data is",
wordiness, jargon, wording that is merely unidiomatic, and quoted material such as prompts, data samples, survey
answers and code. Numbers and cross-references have another reader. Report a recurring slip once.

{EXTRACTION}"""

    paper: str = dspy.InputField()
    scope: str = dspy.InputField(desc=SCOPE)
    answer: Slips = dspy.OutputField()


ROLE = Role("proofreader", "paper", Proofread, Slips)
