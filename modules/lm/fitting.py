"""Input that is too long for a model is split, never cut."""

from collections.abc import Callable, Iterable
from typing import TypeVar

from paperaudit.modules.errors import TooLongError

T = TypeVar("T")
_HALVINGS = 5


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
