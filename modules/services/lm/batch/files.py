"""Requests and answers as OpenAI Batch files, for any number of processes.

Each request and each answer is also kept as a file of its own under the folder, so that no process
has to hold a conference's worth of them.
"""

import json
import logging
import re
import shutil
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path
from typing import Any

from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.errors import InputError, ModelError, PendingError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.services.lm.choice import Choice, choose
from paperaudit.modules.services.lm.faults import PassingError, fault, refusal
from paperaudit.modules.services.lm.prompt import IMAGE_TOKENS, Question
from paperaudit.modules.services.lm.reply import Reply

MOST_REQUESTS = 50_000
MOST_BYTES = 190_000_000
_FEWEST_BYTES_PER_TOKEN = 3
_OUR_ID = re.compile(r"[\w-]+-[0-9a-f]{32}-\d+")
_PICTURE = re.compile(rb"data:image/png;base64,[\w+/=]*")
_log = logging.getLogger(__name__)
Row = Mapping[str, Any]


@dataclass
class Intake:
    replies: list[Reply] = field(default_factory=list)
    """Without their text."""
    passing: list[PassingError] = field(default_factory=list)
    stop: InputError | None = None
    """A fault of the account or the model's name. It is not kept, as it is mended outside the request."""

    def report(self) -> None:
        if self.passing:
            _log.warning("Rows that failed and will be asked again: %d. %s", len(self.passing), self.passing[0])
        if self.stop:
            raise self.stop


class Batch:
    def __init__(self, config: ModelConfig) -> None:
        assert config.batch is not None
        self._config, self.folder = config, config.batch
        self._queue, self._replies = self.folder / ".queue", self.folder / ".replies"
        self._listing = self.folder / ".models.json"

    def prepare(self) -> None:
        """Forget which requests waited last time."""
        try:
            self._replies.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self.folder}: {error.strerror}. Give --batch a folder you can write to.") from error
        shutil.rmtree(self._queue, ignore_errors=True)
        self._listing.unlink(missing_ok=True)

    def start(self) -> None:
        """Take in new answer files."""
        self.prepare()
        intake = Intake()
        for file in sorted(self.folder.glob("answers*.jsonl")):
            status = file.stat()
            seen = self._replies / f"{digest(file.name, str(status.st_size), str(status.st_mtime_ns))}.seen"
            if not seen.exists():
                self._take_file(file, intake)
                seen.touch()
        intake.report()

    def reply(self, custom_id: str, choice: Choice, question: Question) -> Reply | None:
        """Raises if the provider refused this request, unless its settings have changed since."""
        if (file := self._replies / f"{custom_id}.json").exists():
            return Reply.model_validate_json(file.read_bytes())
        refused, asked = file.with_suffix(".refused"), file.with_suffix(".asked")
        if not (refused.exists() and asked.exists() and json.loads(asked.read_bytes()) == _settings(choice)):
            return None
        error = refusal(choice.name, refused.read_text(encoding="utf-8"), bool(question.images))
        raise type(error)(f"{error} A changed setting, or a new --batch folder, asks again.")

    def queue(self, custom_id: str, choice: Choice, question: Question) -> PendingError:
        body = _settings(choice) | question.body()
        line = {"custom_id": custom_id, "method": "POST", "url": "/v1/chat/completions", "body": body}
        (self._replies / f"{custom_id}.refused").unlink(missing_ok=True)
        write_atomic(self._replies / f"{custom_id}.asked", json.dumps(_settings(choice)))
        write_atomic(self._queue / group_of(choice) / f"{custom_id}.json", json.dumps(line) + "\n")
        return PendingError("waiting for batch answers")

    def finish(self) -> int:
        """Write requests.jsonl, then requests-2.jsonl and so on, one model a file. Returns how many wait."""
        groups = self._groups()
        names = ["requests.jsonl", *(f"requests-{number}.jsonl" for number in range(2, len(groups) + 1))]
        for name, group in zip(names, groups or [[]], strict=True):
            write_atomic(self.folder / name, b"".join(file.read_bytes() for file in group))
        for number in count(len(names) + 1):
            if not (stale := self.folder / f"requests-{number}.jsonl").exists():
                break
            stale.unlink()
        listing = {name: group[0].parent.name for name, group in zip(names, groups, strict=False)}
        write_atomic(self._listing, json.dumps(listing))
        shutil.rmtree(self._queue, ignore_errors=True)
        return sum(map(len, groups))

    def waiting(self) -> dict[Path, str]:
        """The files that the last `finish` wrote, each with its model's group."""
        listing = json.loads(self._listing.read_bytes()) if self._listing.exists() else {}
        return {self.folder / name: group for name, group in listing.items()}

    def take(self, rows: Iterable[Row], choice: Choice, intake: Intake) -> None:
        for row in rows:
            if not _OUR_ID.fullmatch(row["custom_id"]):
                continue
            response = row["response"] or {}
            body, file = response.get("body") or {}, self._replies / f"{row['custom_id']}.json"
            if body.get("choices"):
                reply = _reply(body)
                write_atomic(file, reply.model_dump_json())
                intake.replies.append(reply.model_copy(update={"text": ""}))
            elif not file.exists():
                words = _words(row.get("error") or body.get("error"))
                match error := fault(choice, response.get("status_code"), words):
                    case ModelError():
                        write_atomic(file.with_suffix(".refused"), words)
                    case InputError():
                        intake.stop = error
                    case PassingError():
                        intake.passing.append(error)

    def _take_file(self, file: Path, intake: Intake) -> None:
        choice = choose(self._config)
        with file.open(encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    if line.strip():
                        self.take([json.loads(line)], choice, intake)
                except (ValueError, LookupError, TypeError, AttributeError) as error:
                    raise InputError(
                        f"{file}:{number}: not a line of OpenAI Batch or vLLM output. Download the file again."
                    ) from error

    def _groups(self) -> list[list[Path]]:
        groups: list[list[Path]] = []
        size = tokens = 0
        most_tokens = self._config.batch_tokens
        for file in sorted(self._queue.glob("*/*.json")):
            size += (length := file.stat().st_size)
            tokens += (weight := tokens_in(file.read_bytes()) if most_tokens else 0)
            full = size > MOST_BYTES or tokens > (most_tokens or 0)
            if not groups or groups[-1][0].parent != file.parent or len(groups[-1]) == MOST_REQUESTS or full:
                groups.append([])
                size, tokens = length, weight
            groups[-1].append(file)
        return groups


@contextmanager
def batching(config: ModelConfig) -> Iterator[None]:
    """Around one round of a command: answers are read before it, and the waiting requests written after it."""
    if config.batch is None or config.name is None:
        yield
        return
    batch = Batch(config)
    batch.start()
    try:
        yield
    except PendingError:
        batch.finish()
        raise
    batch.finish()


def group_of(choice: Choice) -> str:
    """The account, and then the model."""
    account = digest(choice.provider, choice.endpoint.api_base or "", choice.key_variable)
    return f"{account[:8]}-{digest(choice.name)[:8]}"


def tokens_in(line: bytes) -> int:
    """On the high side."""
    text, images = _PICTURE.subn(b"", line)
    return len(text) // _FEWEST_BYTES_PER_TOKEN + images * 2 * IMAGE_TOKENS


def _settings(choice: Choice) -> dict[str, Any]:
    settings: dict[str, Any] = {"model": choice.served_name, "max_completion_tokens": choice.output_tokens}
    if choice.temperature is not None:
        settings["temperature"] = choice.temperature
    if choice.provider == "openai" and choice.facts:
        settings["store"] = False
        if choice.facts.get("supports_prompt_cache_breakpoint"):  # or it would charge for caching each whole prompt
            settings["prompt_cache_options"] = {"mode": "explicit"}
    return settings


def _reply(body: Row) -> Reply:
    choice, usage = body["choices"][0], body.get("usage") or {}
    message, cache = choice["message"], usage.get("prompt_tokens_details") or {}
    return Reply(
        text=message.get("content") or message.get("refusal") or "",
        cut=choice.get("finish_reason") == "length",
        declined=bool(message.get("refusal")) or choice.get("finish_reason") == "content_filter",
        input_tokens=usage.get("prompt_tokens", 0),
        output_tokens=usage.get("completion_tokens", 0),
        cache_read=cache.get("cached_tokens") or 0,
        cache_written=cache.get("cache_write_tokens") or 0,
    )


def _words(error: Any) -> str:
    """vLLM gives a string, or nests the error once more."""
    if not isinstance(error, Mapping):
        return str(error or "no reason given")
    if "error" in error:
        return _words(error["error"])
    return f"{error.get('message') or ''} ({error.get('code') or error.get('type')})".strip()
