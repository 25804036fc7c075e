"""Findings that a project has chosen not to see."""

from typing import Self

from pydantic import field_validator, model_validator

from paperaudit.modules.core.config.section import Section


class IgnoreRule(Section):
    """Hides the findings that agree with every key given."""

    id: str | None = None
    check: str | None = None
    rule: str | None = None
    subject: str | None = None
    path: str | None = None
    """A file, folder or pattern, relative to the code, the paper's source or the working folder."""
    reason: str = ""
    """For whoever reads the list."""

    @field_validator("id", "subject", mode="before")
    @classmethod
    def _quoted(cls, value: object) -> object:
        if isinstance(value, int | float):  # YAML has already turned 0012345670 into another number
            raise ValueError("put it in quotes")
        return value

    @model_validator(mode="after")
    def _selects_something(self) -> Self:
        if not (self.id or self.check or self.rule or self.subject or self.path):
            raise ValueError("give at least one of id, check, rule, subject and path")
        return self
