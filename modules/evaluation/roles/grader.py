"""The judge: which findings report a known discrepancy, and is each finding true and worth telling?"""

from typing import Literal

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.services.lm.role import Role


class Grade(BaseModel):
    finding: str = Field(description="The finding's id.")
    reason: str = Field(description="What you checked, in one sentence.")
    grade: Literal["valid", "trivial", "wrong"]
    affects_results: bool = Field(
        description="True if it is real and reported numbers would probably change, were the code to do as the paper "
        "says. False if it only hinders rebuilding or understanding the work."
    )


class ReferenceMatch(BaseModel):
    reference: str = Field(description="The reference's id.")
    reason: str = Field(description="One sentence.")
    findings: list[str] = Field(description="Ids of all the findings that describe it. May be empty.")


class Grades(BaseModel):
    grades: list[Grade] = Field(description="One for every finding.")
    matches: list[ReferenceMatch] = Field(description="One for every reference.")


class GradeFindings(dspy.Signature):
    """Automatic checkers reported these discrepancies between the paper and its code. They come in no order, and
    several may say the same. The code that they cite is shown.

    First check each against the paper and the code yourself, and take nothing on trust. Grade each alone: that
    another finding says the same is no fault, nor that no reference mentions it.
    - wrong: it misstates the paper or the code, the two are equivalent, the paper does disclose it, the
      documented way to run the code overrides it, or the repository's experiments never use the cited code.
    - trivial: true, but it could affect neither the results nor an attempt to reproduce them, or it is routine
      engineering that papers are not expected to state.
    - valid: true, and worth acting on: someone who reproduces or relies on the paper would want it mended or stated.
    Grade a finding that lists several items by what holds for most of them.

    Then take the references, which are known discrepancies, and for each list every finding that reports it. A
    finding does if an author who read it would learn of that same difference between paper and code. Wording, detail
    and type may differ, and it may be one item of several. A finding on the same component, equation or lines that
    points out another difference does not count.
    """

    paper: str = dspy.InputField()
    code: str = dspy.InputField()
    findings: str = dspy.InputField()
    references: str = dspy.InputField()
    answer: Grades = dspy.OutputField()


ROLE = Role("grader", "judge", GradeFindings, Grades)
