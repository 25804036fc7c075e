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
    within: tuple[str, ...] = ()
    """Wider hints at its scope, the nearest first: the names in its sentence, paragraph or caption, and headings."""
    component: str = ""
    """The part that it is said of: "critic" in "the critic learning rate", or "For the decoder, ..."."""
    near: str = ""
    """The few words on either side of the value."""
    counted: bool = False
    """Whether the phrase is what the value counts, as in "10 episodes"."""
    group: tuple[int, ...] = ()
    """Its table, block and column, which hold the other settings of its run. Column 0 holds for all."""
    paragraph: int = 0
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
