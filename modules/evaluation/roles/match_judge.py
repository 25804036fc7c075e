"""The judge of recall: which findings describe a known discrepancy?"""

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.services.lm.role import Role


class ReferenceMatch(BaseModel):
    reference: str = Field(description="The reference's id.")
    reason: str = Field(description="One sentence.")
    findings: list[str] = Field(description="Ids of all the findings that describe it. May be empty.")


class Matches(BaseModel):
    matches: list[ReferenceMatch] = Field(description="One for every reference.")


class MatchFindings(dspy.Signature):
    """The references are known discrepancies between a paper and its code. The findings come from automatic
    checkers, in no order, and several may say the same. For each reference, list every finding that reports it.

    A finding reports a reference if an author who read it would learn of that same difference between paper
    and code. Wording, detail and the type assigned may differ, and it may be one item of a finding that lists
    several. A finding on the same component, equation or lines that points out another difference does not count.
    """

    references: str = dspy.InputField()
    findings: str = dspy.InputField()
    answer: Matches = dspy.OutputField()


ROLE = Role("match_judge", "judge", MatchFindings, Matches)
