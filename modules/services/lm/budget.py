"""One run's budget, shared between its threads and processes through a locked file.

A request holds the most that it could cost before it is sent, so the sum that is spent never passes the budget.
"""

import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.errors import PendingError
from paperaudit.modules.core.interruption import pause

CARRIED = ".spent.json"
"""In a batch folder: what the earlier rounds of a self-submitting run have used."""
_POLL_SECONDS = 0.2


@dataclass
class Amount:
    tokens: int = 0
    cost: float = 0

    def __add__(self, other: "Amount") -> "Amount":
        return Amount(self.tokens + other.tokens, self.cost + other.cost)


@dataclass
class _Ledger:
    spent: Amount = field(default_factory=Amount)
    held: dict[str, Amount] = field(default_factory=dict)


class Budget:
    def __init__(self, config: ModelConfig, folder: Path) -> None:
        self._config, self._folder = config, folder
        self._unlimited = config.max_tokens is None and config.max_cost is None

    def take(self, amount: Amount) -> None:
        """For a request whose answer this run will not see. Raises PendingError if it does not fit."""
        with self.holding(amount) as used:
            used.append(amount)

    @contextmanager
    def holding(self, amount: Amount) -> Iterator[list[Amount]]:
        """Waits while requests under way may give enough back. The caller appends what it really used."""
        used: list[Amount] = []
        if self._unlimited:
            yield used
            return
        name = f"{os.getpid()}-{secrets.token_hex(8)}"
        with self._sign_of_life(name):
            while not self._hold(name, amount):
                pause(_POLL_SECONDS)
            try:
                yield used
            finally:
                with self._ledger() as ledger:
                    ledger.held.pop(name, None)
                    ledger.spent = sum(used, ledger.spent)

    def _hold(self, name: str, amount: Amount) -> bool:
        with self._ledger() as ledger:
            for dead in [other for other in ledger.held if not self._alive(other)]:
                ledger.spent += ledger.held.pop(dead)
            if passed := self._passed(ledger.spent + amount):
                need = f"${amount.cost:.2f}" if passed.startswith("$") else f"{amount.tokens:,}"
                raise_it = f"raise it, as the next request alone may need {need}"
                remedy = raise_it if self._passed(amount) else "repeat the command to go on"
                raise PendingError(f"stopped at the budget of {passed}; {remedy}")
            if self._passed(sum(ledger.held.values(), ledger.spent + amount)):
                return False
            ledger.held[name] = amount
            return True

    def _passed(self, amount: Amount) -> str | None:
        most_tokens, most_cost = self._config.max_tokens, self._config.max_cost
        if most_tokens is not None and amount.tokens > most_tokens:
            return f"{most_tokens:,} tokens"
        return f"${most_cost:.2f}" if most_cost is not None and amount.cost > most_cost else None

    def _sign_of_life(self, name: str) -> FileLock:
        return FileLock(self._folder / "holds" / name)

    def _alive(self, name: str) -> bool:
        try:
            with self._sign_of_life(name).acquire(timeout=0):
                return False
        except Timeout:
            return True

    @contextmanager
    def _ledger(self) -> Iterator[_Ledger]:
        file = self._folder / "budget.json"
        with FileLock(file.with_suffix(".lock")):
            if file.exists():
                stored = json.loads(file.read_bytes())
                held = {name: Amount(**amount) for name, amount in stored["held"].items()}
                ledger = _Ledger(Amount(**stored["spent"]), held)
            else:
                ledger = _Ledger(self._carried())
            before = asdict(ledger)
            yield ledger
            if asdict(ledger) != before:
                write_atomic(file, json.dumps(asdict(ledger)))

    def _carried(self) -> Amount:
        file = self._config.batch and self._config.batch / CARRIED
        return Amount(**json.loads(file.read_bytes())) if self._config.submit and file and file.exists() else Amount()
