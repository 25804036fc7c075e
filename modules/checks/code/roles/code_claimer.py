"""The code claimer: what the code does that the paper's claims leave out."""

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.checks.code.roles.citing import CodeQuote
from paperaudit.modules.core.records.claim import Category
from paperaudit.modules.services.lm.role import Role


class CodeClaim(BaseModel):
    code: list[CodeQuote] = Field(description="The lines that do it, then those that show that it runs.")
    text: str = Field(description="What the code does, exactly, and when. One or two sentences.")
    category: Category


class CodeClaims(BaseModel):
    claims: list[CodeClaim]


class FindUnstated(dspy.Signature):
    """The claims below are what a paper says about its implementation. Read the code, and list what it does
    that they leave out: what someone who rebuilt the method from the claims alone would do differently.

    Start from the README's commands and the run scripts, and follow the data from loading through the model
    and the loss to the reported metric. Look at each operation on that path, in all six categories. An extra
    operation inside a step that the claims do describe is easy to overlook and often matters most.
    Report only what you can point to, one thing an item, the most consequential first, at most twenty.
    """

    code: str = dspy.InputField()
    claims: str = dspy.InputField()
    anchors: str = dspy.InputField(
        desc="Kinds of detail that tend to matter, and kinds that do not. If empty, list all."
    )
    answer: CodeClaims = dspy.OutputField()


ROLE = Role("code_claimer", "code", FindUnstated, CodeClaims)
