"""The literature searcher: says where to look for each claim."""

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.services.lm.role import Role


class Search(BaseModel):
    claim: str = Field(description="The claim's id.")
    reference: int | None = Field(description="The R number of the work that the claim credits; otherwise null.")
    query: str = Field(description="Four to ten search words. No address and no search operators.")


class Searches(BaseModel):
    searches: list[Search]


class PlanSearches(dspy.Signature):
    """Give one search for each claim, to find the source that would settle it.

    For a fact or a baseline result credited to other work, name that work's entry, and search for its title
    with the fact's key terms. For a claim of novelty, search for the idea in the field's ordinary words, as
    earlier work would have put it: leave out the names that this paper coined.
    """

    title: str = dspy.InputField()
    references: str = dspy.InputField()
    claims: str = dspy.InputField()
    answer: Searches = dspy.OutputField()


ROLE = Role("literature_searcher", "paper", PlanSearches, Searches)
