"""The model roles of the code check, as one program."""

import dspy

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.code.logic.docket import Docket
from paperaudit.modules.checks.code.logic.finders import Finders
from paperaudit.modules.checks.code.logic.hearing import Hearing
from paperaudit.modules.core.records.result import Result


class CodeCheck(dspy.Module):
    def __init__(self) -> None:
        super().__init__()
        self.finders, self.hearing = Finders(), Hearing()

    def forward(self, context: Context, rules: Result) -> dspy.Prediction:
        """`rules` is the settings check's result, whose findings and doubts are heard too. Predicts a `result`."""
        docket = Docket(context)
        self.finders(docket=docket)
        return self.hearing(docket=docket, rules=rules)
