"""The places where code gives a name a value."""

from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property

from paperaudit.modules.checks.code.settings.used.expressions import Expression, read_expression
from paperaudit.modules.checks.code.settings.words import key_of

_CONFIG_OBJECTS = frozenset(("cfg", "config", "conf", "_c", "hparams"))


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
    target: str = ""
    """For an argument, the name that the call's result is given."""
    subcommand: str = ""
    """The one that has this option."""

    @cached_property
    def expression(self) -> Expression:
        return read_expression(self.written)

    @cached_property
    def folder(self) -> str:
        return self.path.rpartition("/")[0]

    @property
    def is_default(self) -> bool:
        return self.source in (Source.LIBRARY, Source.PARAMETER, Source.OPTION)

    @property
    def is_declared(self) -> bool:
        """Whether it is set up for the whole program, and is no detail of one function."""
        if self.source == Source.FIELD and self.owner.partition(".")[0].lower() in _CONFIG_OBJECTS:
            return True
        return self.source >= Source.OPTION or (self.source >= Source.VARIABLE and not self.within)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset(map(key_of, (self.name, *self.flags)))
