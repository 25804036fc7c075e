"""One setting as the paper gives it."""

from dataclasses import dataclass
from functools import cached_property

from paperaudit.modules.checks.code.settings.stated.values import Value


@dataclass(frozen=True, eq=False)
class Statement:
    value: Value
    passage: int
    term: str | None = None
    """Its name in the vocabulary, if it has one."""
    phrase: str = ""
    """The words beside the value that name it."""
    symbol: str = ""
    context: str = ""
    """The clause or row around it."""
    scope: str = ""
    """What it is said to hold for: a dataset, a model, a column's heading."""
    setting_of: str = ""
    """Wider hints at its scope: the sentence's proper names, the section's title, the caption."""
    near: str = ""
    """The few words on either side of the value."""
    counted: bool = False
    """Whether the phrase is what the value counts, as in "10 episodes"."""
    main: bool = False
    """Whether the paper calls it the default, so that other values are the exceptions."""
    group: tuple[int, ...] = ()
    """Its table, block and column, which hold the other settings of its run. Column 0 holds for all."""
    section: str = ""
    phase: frozenset[str] = frozenset()
    """Pre-training or fine-tuning, if its sentence or an earlier one of its section speaks of one."""
    doubt: str = ""
    """Why it can confirm a value but not contradict one."""

    @property
    def tabular(self) -> bool:
        return bool(self.group)

    @cached_property
    def name(self) -> str:
        return self.term or " ".join(filter(None, (self.phrase, self.symbol)))
