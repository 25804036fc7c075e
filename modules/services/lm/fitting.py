"""Input that is too long for a model is split, never cut."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Protocol, TypeVar

from paperaudit.modules.core.concurrency import gather
from paperaudit.modules.core.errors import TooLongError

if TYPE_CHECKING:
    from paperaudit.modules.services.lm.role import A, Role

T = TypeVar("T")
_HALVINGS = 5


class Asker(Protocol):
    def ask(self, role: "Role[A]", **inputs: str | list[bytes]) -> "A": ...

    def room(self, role: "Role[A]") -> int: ...


def shrinking(room: int, size: int, attempt: Callable[[int], T]) -> T:
    """Call `attempt` with the room that it may fill; when the model overflows even so, again with half as much.

    `size` is that of the whole input, so that the first halving already splits it.
    """
    for _ in range(_HALVINGS):
        try:
            return attempt(room)
        except TooLongError:
            room = max(min(room, size) // 2, 1)
    return attempt(room)


def packed(items: Iterable[T], size: Callable[[T], int], room: int) -> list[list[T]]:
    """The items in order, in as few groups as fit. One that is too large by itself has a group of its own."""
    groups: list[list[T]] = []
    used = 0
    for item in items:
        used += (length := size(item))
        if not groups or used > room:
            groups.append([])
            used = length
        groups[-1].append(item)
    return groups


def ask_in_groups(
    models: Asker,
    role: "Role[A]",
    items: Sequence[T],
    text: Callable[[T], str],
    inputs: Callable[[Sequence[T], int], Mapping[str, str]],
) -> "list[A]":
    """Ask about all the items in as few requests as fit. `inputs` gets a group, and the room for its evidence."""

    def ask(group: Sequence[T], room: int, halvings: int) -> "list[A]":
        question = inputs(group, max(room - sum(len(text(item)) for item in group), room // 4))
        try:
            return [models.ask(role, **question)]
        except TooLongError:
            if halvings == _HALVINGS:
                raise
        # Either the request or its answer was too long, so halve both the evidence and the items.
        room, middle = sum(map(len, question.values())) // 2, (len(group) + 1) // 2
        return ask_each([group[:middle], group[middle:]], room, halvings + 1)

    def ask_each(groups: Iterable[Sequence[T]], room: int, halvings: int) -> "list[A]":
        done = gather(partial(ask, group, room, halvings) for group in groups if group)
        return [answer for answers in done for answer in answers]

    whole = models.room(role)
    return ask_each(packed(items, lambda item: len(text(item)), whole // 3), whole, 0)
