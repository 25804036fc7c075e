"""The places where code gives a name a value."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from paperaudit.modules.settings.used.expressions import Expression, read_expression
from paperaudit.modules.settings.words import key_of


class Source(IntEnum):
    """How a value is given. A later kind can override an earlier one."""

    LIBRARY = 0
    PARAMETER = 1
    ARGUMENT = 2
    VARIABLE = 3
    FIELD = 4
    OPTION = 5
    CONFIG = 6
    FLAG = 7


@dataclass(frozen=True, eq=False)
class Site:
    name: str
    written: str
    source: Source
    path: str
    line: int
    end_line: int
    owner: str = ""
    """The function that takes it, or the keys above it in a config file."""
    within: str = ""
    """The function or class in which it stands."""
    note: str = ""
    """Its help text or comment."""
    flags: tuple[str, ...] = ()
    """Other spellings by which a command can set it."""

    @cached_property
    def expression(self) -> Expression:
        return read_expression(self.written)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(map(key_of, (self.name, *self.flags)))
