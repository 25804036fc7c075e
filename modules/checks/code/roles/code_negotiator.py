"""The code negotiator: verifies again once the paper's side has sharpened a claim."""

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.checks.code.roles.citing import MATCHES, ClaimCheck
from paperaudit.modules.services.lm.role import Role


class Reverification(BaseModel):
    checks: list[ClaimCheck] = Field(description="One for every claim.")


class VerifyAgain(dspy.Signature):
    """You speak for the code. A reader of the paper objected to these verdicts and restated each claim.
    Verify the restated claim against the code. Give way where the objection is right; where it is not, keep
    the verdict and show the lines that decide it. Write each explanation for someone who has not seen this
    exchange. You see only excerpts, so a claim that was unfound stays so unless they, or the restatement,
    give a reason to change it.
    """

    code: str = dspy.InputField()
    verdicts: str = dspy.InputField()
    answer: Reverification = dspy.OutputField()


ROLE = Role(
    "code_negotiator", "code", VerifyAgain.with_instructions(f"{VerifyAgain.instructions}\n\n{MATCHES}"), Reverification
)
