"""The base of every section of the configuration."""

from typing import ClassVar

from pydantic import BaseModel, ConfigDict


class Section(BaseModel):
    """Frozen, and an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


class Options(Section):
    """A check's own section. Every key has a default."""

    key: ClassVar[str]
    """Its name in a config file."""
