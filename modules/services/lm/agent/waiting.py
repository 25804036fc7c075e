"""The audit's side: lay a request out, and wait for a reply that is whole and valid."""

import logging
import os
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from paperaudit.modules.core.atomic import replacing
from paperaudit.modules.core.interruption import pause
from paperaudit.modules.core.isolation import off_the_clock
from paperaudit.modules.core.text import read_text
from paperaudit.modules.services.lm.agent.folder import DECLINED, POLL_SECONDS, PROBLEM, REPLY, REQUEST, awaiting, stamp
from paperaudit.modules.services.lm.agent.layout import lay_out
from paperaudit.modules.services.lm.faults import refusal
from paperaudit.modules.services.lm.prompt import Question
from paperaudit.modules.services.lm.reply import Reply, estimated

SETTLE_SECONDS = 10
"""A reply that is no JSON is taken for half written until it has stayed the same for this long."""
_MOST_FAULTS = 20
_log = logging.getLogger(__name__)
Fault = Callable[[str], ValidationError | None]


@dataclass(frozen=True)
class Desk:
    folder: Path
    _declined: dict[str, str] = field(default_factory=dict)

    def ask(self, name: str, question: Question, fault: Fault, stored: Callable[[], str | None]) -> Reply:
        """There is no limit on time or tries: the agent mends a bad reply, or declines."""
        request = self.folder / name
        with off_the_clock():
            while name not in self._declined:
                if (text := stored()) is not None:  # another audit asked the same, and took the reply
                    return estimated(question, text)
                if not (request / REQUEST).exists():
                    self.clear(name)
                    lay_out(question, request)
                _log.info("Waiting for a reply to %s", request / REQUEST)
                with suppress(FileNotFoundError), awaiting(request):
                    if (text := self._await(request, fault)) is not None:
                        return estimated(question, text)
        self.clear(name)
        raise refusal("The agent", self._declined[name], bool(question.images))

    def clear(self, name: str) -> None:
        """Once the answer is stored, as the files quote the paper."""
        shutil.rmtree(self.folder / name, ignore_errors=True)

    def _await(self, request: Path, fault: Fault) -> str | None:
        """None if the request was declined or has gone."""
        seen, since, judged = None, 0.0, False
        while (request / REQUEST).exists():
            if (request / DECLINED).exists():
                pause(POLL_SECONDS)  # for the reason to be written
                self._declined[request.name] = read_text(request / DECLINED)
                break
            if (written := stamp(request / REPLY)) != seen:
                seen, since, judged = written, time.monotonic(), False
            elif written is not None and not judged:
                text = read_text(request / REPLY)
                if (error := fault(text)) is None:
                    return text
                if error.errors()[0]["type"] != "json_invalid" or time.monotonic() - since >= SETTLE_SECONDS:
                    _turn_down(request, error, written)
                    judged = True
            pause(POLL_SECONDS)
        return None


def _turn_down(request: Path, error: ValidationError, written: int) -> None:
    faults = [f"- {'.'.join(map(str, one['loc'])) or 'the whole'}: {one['msg']}" for one in error.errors()]
    lines = [f"{REPLY} was turned down. Mend these faults, and write the whole file again.", *faults[:_MOST_FAULTS]]
    with replacing(request / PROBLEM) as draft:
        draft.write_text("\n".join(lines) + "\n", encoding="utf-8")
        os.utime(draft, ns=(written, written))
    _log.info("The reply in %s was turned down: %s", request, faults[0].removeprefix("- "))
