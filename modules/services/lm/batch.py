"""Requests and answers as OpenAI Batch files, for any number of processes.

Each request and each answer is also kept as a file of its own under the folder, so that no process
has to hold a conference's worth of them.
"""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.errors import InputError, PendingError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.services.lm.reply import Reply

MOST_REQUESTS = 50_000
MOST_BYTES = 190_000_000
_BAD_REQUEST = 400
_OUR_ID = re.compile(r"[a-z_]+-[0-9a-f]{32}-\d+")


class Batch:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._queue, self._replies = folder / ".queue", folder / ".replies"

    def start(self) -> None:
        """Take in new answer files, and forget which requests waited last time."""
        try:
            self._replies.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"{self.folder}: {error.strerror}. Give --batch a folder you can write to.") from error
        shutil.rmtree(self._queue, ignore_errors=True)
        for file in sorted(self.folder.glob("answers*.jsonl")):
            status = file.stat()
            seen = self._replies / f"{digest(file.name, str(status.st_size), str(status.st_mtime_ns))}.seen"
            if not seen.exists():
                self._take_in(file)
                seen.touch()

    def reply(self, custom_id: str) -> Reply | str | None:
        """The answer, or the provider's reason for refusing the request, or None while there is neither."""
        if (file := self._replies / f"{custom_id}.json").exists():
            return Reply.model_validate_json(file.read_bytes())
        refused = file.with_suffix(".refused")
        return refused.read_text(encoding="utf-8") if refused.exists() else None

    def queue(self, custom_id: str, body: dict[str, Any]) -> PendingError:
        folder = self._queue / digest(body["model"])[:12]
        folder.mkdir(parents=True, exist_ok=True)
        line = {"custom_id": custom_id, "method": "POST", "url": "/v1/chat/completions", "body": body}
        write_atomic(folder / f"{custom_id}.json", json.dumps(line) + "\n")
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
        shutil.rmtree(self._queue, ignore_errors=True)
        return sum(map(len, groups))

    def _groups(self) -> list[list[Path]]:
        groups: list[list[Path]] = []
        size = 0
        for file in sorted(self._queue.glob("*/*.json")):
            size += (length := file.stat().st_size)
            if (
                not groups
                or groups[-1][0].parent != file.parent
                or len(groups[-1]) == MOST_REQUESTS
                or size > MOST_BYTES
            ):
                groups.append([])
                size = length
            groups[-1].append(file)
        return groups

    def _take_in(self, file: Path) -> None:
        with file.open(encoding="utf-8-sig", errors="replace") as lines:
            for number, line in enumerate(lines, 1):
                try:
                    if line.strip():
                        self._take_row(json.loads(line))
                except (ValueError, LookupError, TypeError, AttributeError) as error:
                    raise InputError(
                        f"{file}:{number}: not a line of OpenAI Batch or vLLM output. Download the file again."
                    ) from error

    def _take_row(self, row: dict[str, Any]) -> None:
        """A row that failed for a passing reason, such as an expired batch, is simply asked again."""
        if not _OUR_ID.fullmatch(row["custom_id"]):
            return
        response = row["response"] or {}
        body, file = response.get("body") or {}, self._replies / f"{row['custom_id']}.json"
        if body.get("choices"):
            choice, usage = body["choices"][0], body.get("usage") or {}
            reply = Reply(
                text=choice["message"].get("content") or "",
                cut=choice.get("finish_reason") == "length",
                input_tokens=usage.get("prompt_tokens", 0),
                output_tokens=usage.get("completion_tokens", 0),
            )
            write_atomic(file, reply.model_dump_json())
        elif response.get("status_code") == _BAD_REQUEST:
            write_atomic(file.with_suffix(".refused"), json.dumps(row.get("error") or body.get("error")))


@contextmanager
def batching(folder: Path | None) -> Iterator[None]:
    """Around a whole command: answers are read before it, and the waiting requests written after it."""
    if folder is not None:
        Batch(folder).start()
    try:
        yield
    except PendingError:
        if folder is not None:
            Batch(folder).finish()
        raise
    if folder is not None:
        Batch(folder).finish()
