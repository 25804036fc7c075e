"""The code claimer: from each step of the code to the paper, knowing what has been verified."""

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.checks.code.roles.citing import IMAGES, CodeQuote, Difference, Lookup, with_impacts
from paperaudit.modules.services.lm.role import Role


class NewDifference(Difference):
    claim: str | None = Field(description="The id of the open or matched claim that this overturns, if any.")


class Settled(BaseModel):
    claim: str = Field(description="The id of an open or unfound claim that the code does fulfil.")
    code: CodeQuote


class CodeClaims(BaseModel):
    differences: list[NewDifference] = Field(description="New ones only, the most consequential first.")
    settled: list[Settled]
    lookups: list[Lookup] = Field(
        description="Only code that was not shown and that could settle an open claim or a concrete suspicion."
    )


class FindFromCode(dspy.Signature):
    """A first reader went from the paper to the code, with the results in <claims>. Find what that missed, by
    working the other way: from the code to the paper.

    Follow the data through the experiments' code, from loading or generating it, through the model, the loss and
    the updates, to the reported number. Go into the helpers. At each operation ask what it really computes, and
    whether a reader of the paper would expect just that. Look for:
    - a line that is at odds with the paper, its own name or comment, or its twin elsewhere in the repository: a sign,
      an operand, an axis, a reduction, an offset, an order, a value that is computed and then not used;
    - test data or labels that reach training, fitting or selection, and unequal treatment of the baselines;
    - a step that shapes the results and that the paper never mentions, above all inside a step that it does describe.
    A matched claim was checked at one line only. Read the rest of its function, its callers and its other copies.

    Look in the whole paper before you call it silent. What it implies, or takes from work that it cites, is stated.
    Whether a silence matters depends on the contribution: how images are resized is central to a paper on image
    metrics, and incidental to one on optimisers. Do not repeat a difference that is listed. Finding nothing new is
    a good answer if it is true.

    Then settle each open or unfound claim that you can: as fulfilled, or as a difference.
    """

    paper: str = dspy.InputField()
    code: str = dspy.InputField()
    more: str = dspy.InputField(desc="Code that no reader has seen yet. Give it your closest reading.")
    claims: str = dspy.InputField()
    anchors: str = dspy.InputField(
        desc="Kinds of unstated detail that tend to matter, and kinds to ignore. If empty, list every one."
    )
    images: list[bytes] = dspy.InputField(desc=IMAGES)
    answer: CodeClaims = dspy.OutputField()


ROLE = Role("code_claimer", "code", with_impacts(FindFromCode), CodeClaims)
