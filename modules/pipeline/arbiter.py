"""The arbiter of one finding that a person has contested."""

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.services.lm.role import Role


class Reconsideration(BaseModel):
    explanation: str = Field(
        description="To the person who objected: what you checked and found. At most four sentences."
    )
    stands: bool


class Reconsider(dspy.Signature):
    """Someone who knows this work disputes a finding. Verify the finding afresh, with their reason in mind.
    Check what they say against the paper and the code. Withdraw the finding if they are right, or if the
    evidence does not prove it. Keep it if their reason is only an assurance that the evidence contradicts.
    """

    paper: str = dspy.InputField()
    code: str = dspy.InputField()
    finding: str = dspy.InputField()
    objection: str = dspy.InputField()
    answer: Reconsideration = dspy.OutputField()


ROLE = Role("contest", "code", Reconsider, Reconsideration)
