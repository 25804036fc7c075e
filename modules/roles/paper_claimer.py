"""The paper claimer: one dense extraction that serves every verifier."""

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.lm.role import Role
from paperaudit.modules.records.claim import Category, Tag


class PaperClaim(BaseModel):
    quote: str = Field(description="The words that assert it, copied exactly from one place: 6 to 25 words.")
    text: str = Field(description="The claim, complete in itself, with its formula, values and scope.")
    tags: list[Tag]
    category: Category | None = Field(description="For a claim tagged code; otherwise null.")
    central: bool = Field(description="True if the contribution or a headline result rests on it.")
    outside_source: str | None = Field(
        description="Only if the claim defers its content to other work ('we use the split of [3]'): "
        "a search query for that work and the detail. Otherwise null."
    )


class PaperClaims(BaseModel):
    claims: list[PaperClaim]


class ExtractClaims(dspy.Signature):
    """List what this paper asserts that someone could check. Other readers will verify each claim, and
    will check nothing that you leave out. Read the appendix, tables, captions and algorithms too.

    Tag each claim with every kind of evidence that can settle it:
    - code: what the authors' own implementation does. Be dense here, typically 35 to 60 claims. Give each
      equation that defines the method, each step of an algorithm and their order, each architectural
      choice (layers, activations, normalisation, output range, initialisation), each loss term with its
      norm, reduction and weight, sampling and decoding rules, preprocessing, augmentation, splits, how each
      metric is computed, how models are selected, and the optimiser, schedule and other settings. Give its
      category: algorithm, model, loss, evaluation, data or training. Reported scores, and descriptions of
      other people's methods that the authors did not run, are not code claims.
    - theory: a theorem, derivation or mathematical statement. At most 10.
    - experiments: a conclusion that the paper draws from its results, or a headline number. At most 12.
    - literature: a claim of novelty, or a fact or baseline result credited to other work. At most 8.

    One claim holds one thing that could be wrong by itself. Keep every symbol, constant and condition, and
    say for which dataset, model or phase it holds. State only what the paper states: do not fill a gap with
    what is customary, and do not turn an example or an option into a commitment. Say each thing once.
    """

    paper: str = dspy.InputField()
    answer: PaperClaims = dspy.OutputField()


ROLE = Role("paper_claimer", "paper", ExtractClaims, PaperClaims)
