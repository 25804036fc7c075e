"""The reproduction plan."""

from typing import Literal

from paperaudit.modules.records.base import Record


class PlanEntry(Record):
    id: str
    title: str
    priority: Literal["high", "medium", "low"] = "medium"
