"""The code verifier: each claim of the paper against the code."""

from typing import Literal

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.checks.code.roles.citing import MATCHES, Assessment, ClaimCheck
from paperaudit.modules.core.records.claim import Category
from paperaudit.modules.services.lm.role import Role


class MissedClaim(BaseModel):
    quote: str = Field(description="The paper's words, copied exactly from one place: 6 to 25 words.")
    text: str
    category: Category
    assessment: Assessment


class CodeRequest(BaseModel):
    tool: Literal["grep", "glob", "read"]
    argument: str = Field(description="A regular expression, a file pattern, or `path` or `path:first-last`.")
    claims: list[str] = Field(description="Ids of the claims that it could settle.")


class Verification(BaseModel):
    checks: list[ClaimCheck] = Field(description="One for every claim.")
    missed: list[MissedClaim] = Field(description="Statements not among the claims that the code contradicts.")
    requests: list[CodeRequest] = Field(description="Empty when all the code is shown. At most twelve.")


class VerifyInCode(dspy.Signature):
    """Decide for each claim whether the code does what the paper says.

    First work out what really runs: start from the README's commands and the run scripts, and follow calls,
    configs and flags to the values in effect. Judge that path, not demos, dead code, comments or names.

    Then compare term by term. A function with the right name proves nothing. Write the paper's formula or
    step beside the code and check factors and signs, the norm and whether it is squared, sum against mean and
    over which axis, which operand gets which treatment, the order of steps, where gradients stop, ranges and
    clipping, the distribution sampled from, initialisation, what data a statistic is computed on, and every
    operation that the code applies on the way and the formula lacks. Check each implementation of the
    method, as variants of one layer or loss often differ. An algebraically equal form is a match.

    If only part of the code is shown, ask for what could settle a claim, and give your best verdict
    meanwhile. Before you call a claim unfound in such a case, ask for a grep of the names it might go by.
    """

    code: str = dspy.InputField()
    paper: str = dspy.InputField()
    settings: str = dspy.InputField(desc="A program's comparison of stated and used values. It can be wrong.")
    claims: str = dspy.InputField()
    answer: Verification = dspy.OutputField()


ROLE = Role(
    "code_verifier", "code", VerifyInCode.with_instructions(f"{VerifyInCode.instructions}\n\n{MATCHES}"), Verification
)
