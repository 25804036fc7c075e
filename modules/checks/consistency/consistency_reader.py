"""The consistency reader: places where the paper disagrees with itself."""

from typing import Literal

import dspy
from pydantic import BaseModel, Field

from paperaudit.modules.checks.shared.faults import EXTRACTION, SCOPE, Fault
from paperaudit.modules.services.lm.role import Role


class Inconsistency(Fault):
    kind: Literal["text-against-table", "two-values", "arithmetic", "contradiction", "wrong-pointer", "wrong-caption"]


class Inconsistencies(BaseModel):
    faults: list[Inconsistency] = Field(description="At most 8, the most important first. May be empty.")


class FindInconsistencies(dspy.Signature):
    __doc__ = f"""Find where this paper disagrees with itself. Do not skim: make each of these passes over the whole
text, appendix included, and do the sums.

- text-against-table: trace each result in the abstract, introduction, results and conclusion to its table. Is it
  the same number, from the right row, column and metric? Is a change called a gain really one, given whether higher
  or lower is better? Test "all", "every", "consistently", "best" and "monotonically" against each row. Recount
  "first in N of M". Do significance stars agree with the p in the text?
- two-values: one quantity under the same conditions with two values: the same configuration in two tables, a sample
  size, a parameter count, a setting in the text and in the appendix.
- arithmetic: recompute gains, ratios, percentages, averages and totals. Count the items after "three ...".
- contradiction: two statements on the method, data or protocol that cannot both hold, or one method credited to
  different works in two places.
- wrong-pointer: follow each reference to a section, equation, table, figure, algorithm line, study or experiment.
  Report one that leads to the wrong thing, or to itself, and say which was meant.
- wrong-caption: a caption that names the wrong study, data or metric, repeats another, or is swapped with another.

Quote the side that is probably wrong, and give the other side under `against`. Before you report, look for the
innocent reading: rounding, an average of unrounded values, points against per cent, "about", or another split,
size, setting or number of runs that the paper names. A small difference that rounding cannot explain does count.
Leave out spelling, proofs, experimental design, figures or tables that are merely never mentioned, and anything
that needs knowledge from outside the paper. Report one cause once. Many papers have two or three such faults and
some have none: do not fill the list.

{EXTRACTION}"""

    paper: str = dspy.InputField()
    scope: str = dspy.InputField(desc=SCOPE)
    answer: Inconsistencies = dspy.OutputField()


ROLE = Role("consistency_reader", "paper", FindInconsistencies, Inconsistencies)
