"""The theory verifier: derives the paper's mathematics again."""

from typing import Literal

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.checks.shared.faults import EXTRACTION, SCOPE, ClaimFault
from paperaudit.modules.services.lm.role import Role


class Derivation(BaseModel):
    claim: str = Field(description="The claim's id.")
    steps: list[str] = Field(description="Your own derivation in 2 to 8 short steps, each with what justifies it.")
    outcome: Literal["holds", "needs_assumption", "gap", "wrong", "unchecked"]
    reason: str = Field(description="One sentence.")


class TheoryFault(ClaimFault):
    kind: Literal["wrong-step", "hidden-assumption", "edge-case", "notation", "undefined-symbol"]


class TheoryReview(BaseModel):
    verdicts: list[Derivation] = Field(description="One for every listed claim.")
    faults: list[TheoryFault] = Field(description="At most 3, the most important first. Often empty.")


class VerifyTheory(dspy.Signature):
    __doc__ = f"""Check this paper's mathematics by doing it again. For each listed claim, start from the paper's
definitions and derive it step by step, then compare with the paper's own argument, which may be in the appendix.
Try the smallest case and the boundaries; check signs, constants, indices, dimensions and the direction of each
inequality. The outcomes: holds; needs_assumption, if it is true only under a condition that is not stated; gap, if
a step does not follow; wrong, if you have a counterexample or the right formula; unchecked, if the maths is not
legible or rests on outside work. A standard result, properly used, holds.

Then report the faults that you met, in the claims or in any other equation or algorithm:
- wrong-step: a formula or step that is false as written. Give the right one, or a counterexample with numbers.
- hidden-assumption: name the condition, and a case within the paper's own setting where the claim fails without it.
- edge-case: an input that the paper's own use will meet, for which the formula is undefined or wrong.
- notation: a wrong index or symbol, or one symbol with two meanings in one argument, that changes what is computed.
- undefined-symbol: only if it is defined nowhere, is not conventional, and is needed to use the method.

Report only what the authors would agree to correct. Customary regularity conditions, ordinary abuse of notation,
an argument offered as intuition, a skipped routine step and a wish for more rigour are no faults. Leave reported
results and cross-references to others. Quote the prose beside a formula where the formula itself is garbled.

{EXTRACTION} Fraction bars, roots, hats, bars, transposes and brackets are often lost: a formula that would be right
with one of them restored is right."""

    paper: str = dspy.InputField()
    scope: str = dspy.InputField(desc=SCOPE)
    claims: str = dspy.InputField()
    answer: TheoryReview = dspy.OutputField()


ROLE = Role("theory_verifier", "paper", VerifyTheory, TheoryReview)
