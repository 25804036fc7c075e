"""One run's budget, shared between its threads and processes through a locked file."""

import json
from pathlib import Path

from filelock import FileLock

from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.errors import PendingError


class Budget:
    def __init__(self, config: ModelConfig, folder: Path) -> None:
        self._config, self._file = config, folder / "budget.json"

    def reserve(self, tokens: int, cost: float) -> None:
        """Take this much before a call, or raise PendingError and take nothing."""
        self._add(tokens, cost, enforce=True)

    def adjust(self, tokens: int, cost: float) -> None:
        """Book the difference between what a call reserved and what it used."""
        self._add(tokens, cost, enforce=False)

    def _add(self, tokens: int, cost: float, enforce: bool) -> None:
        most_tokens, most_cost = self._config.max_tokens, self._config.max_cost
        if most_tokens is None and most_cost is None:
            return
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(self._file.with_suffix(".lock")):
            used, spent = json.loads(self._file.read_bytes()) if self._file.exists() else (0, 0.0)
            if enforce and most_tokens is not None and used + tokens > most_tokens:
                raise PendingError(_stopped(f"{most_tokens:,} tokens", f"{tokens:,}", tokens <= most_tokens))
            if enforce and most_cost is not None and spent + cost > most_cost:
                raise PendingError(_stopped(f"${most_cost:.2f}", f"${cost:.2f}", cost <= most_cost))
            write_atomic(self._file, json.dumps([used + tokens, spent + cost]))


def _stopped(budget: str, need: str, fits: bool) -> str:
    remedy = "repeat the command to go on" if fits else f"raise it, as the next request alone needs about {need}"
    return f"stopped at the budget of {budget}; {remedy}"
