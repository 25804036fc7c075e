"""Find where a paper disagrees with its code, its numbers, its references and its rerun experiments.

The names in `__all__` are the public API. Everything under `modules`, `flows` and `cli` is internal.
"""

import importlib
from typing import TYPE_CHECKING

from paperaudit.modules.core.release import VERSION

if TYPE_CHECKING:
    from paperaudit.api import Audit, Claim, Finding, InputError, UnavailableError, audit, check, load

__version__ = VERSION
__all__ = ["Audit", "Claim", "Finding", "InputError", "UnavailableError", "audit", "check", "load"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module("paperaudit.api"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
