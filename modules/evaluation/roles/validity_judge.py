"""The judge of precision: is a finding that matches no reference true, and worth telling?"""

from typing import Literal

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.services.lm.role import Role


class Grade(BaseModel):
    finding: str = Field(description="The finding's id.")
    reason: str = Field(description="What you checked, in one or two sentences.")
    grade: Literal["valid", "trivial", "wrong"]


class Grades(BaseModel):
    grades: list[Grade] = Field(description="One for every finding.")


class GradeFindings(dspy.Signature):
    """Automatic checkers reported these discrepancies between the paper and its code. Check each against
    both yourself, and take nothing on trust. Grade each alone: that another finding says the same is no fault.

    - wrong: it misstates the paper or the code, the two are equivalent, the paper does disclose it, the
      documented way to run the code overrides it, or the cited code plays no part in the paper's experiments.
    - trivial: true, but it could affect neither the results nor an attempt to reproduce them, or it is routine
      engineering that papers are not expected to state.
    - valid: true, and someone who reproduces or relies on the paper would want to know.

    Grade a finding that lists several items by what holds for most of them.
    """

    code: str = dspy.InputField()
    paper: str = dspy.InputField()
    findings: str = dspy.InputField()
    answer: Grades = dspy.OutputField()


ROLE = Role("validity_judge", "judge", GradeFindings, Grades)
