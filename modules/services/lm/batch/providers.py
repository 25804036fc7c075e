"""The batch APIs of OpenAI and Anthropic, through their SDKs. Both take and give rows in OpenAI's form.

The SDKs do not retry: a repeated `create` whose first reply was lost would be paid for twice.
"""

import json
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from itertools import takewhile
from typing import Any, ClassVar

from paperaudit.modules.core.errors import InputError, ModelError
from paperaudit.modules.services.lm.batch.files import Row
from paperaudit.modules.services.lm.choice import Choice
from paperaudit.modules.services.lm.faults import PassingError, brief, fault, no_key

_ANTHROPIC_STATUS = {
    "invalid_request_error": 400,
    "authentication_error": 401,
    "permission_error": 401,
    "billing_error": 402,
    "not_found_error": 404,
    "rate_limit_error": 429,
}
_ANTHROPIC_ENDS = {"max_tokens": "length", "model_context_window_exceeded": "length", "refusal": "content_filter"}
_QUEUE_FULL = "enqueued token limit"


@dataclass
class Job:
    """One batch. It is on disk before the provider hears of it."""

    tag: str
    group: str
    ids: list[str]
    tokens: int
    after: str | None
    """The account's newest batch before this one."""
    remote: str | None = None
    guessed: bool = False
    """Whether `remote` was looked for, as its receipt was lost."""
    foreign: list[str] = field(default_factory=list)
    """Batches that looked like this one, and were someone else's."""
    collected: bool = False


class QueueFullError(Exception):
    """The provider turned the whole batch down, at no cost."""


class RefusedError(InputError):
    """The provider found fault with the whole batch."""


class Provider(ABC):
    package: ClassVar[str]

    def __init__(self, choice: Choice, timeout: float) -> None:
        if not (key := choice.key()):
            raise no_key(choice)
        self.choice, self._sdk = choice, import_module(self.package)
        self._client = self._connect(api_key=key, timeout=timeout, max_retries=0)

    @contextmanager
    def translating(self) -> Iterator[None]:
        try:
            yield
        except self._sdk.APIStatusError as error:
            if _QUEUE_FULL in error.message.lower():
                raise QueueFullError(error.message) from error
            raise self._whole_fault(error.status_code, error.message) from error
        except (self._sdk.APIConnectionError, import_module("httpx2").TransportError) as error:
            raise PassingError(str(error)) from error

    def newest(self) -> str | None:
        return next((str(batch.id) for batch in self._batches.list(limit=1).data), None)

    def find(self, job: Job, known: Collection[str]) -> str | None:
        """The batch that a lost `create` made, if it made one."""
        later = takewhile(lambda batch: batch.id != job.after, self._batches.list(limit=100))
        return next((str(one.id) for one in list(later)[::-1] if one.id not in known and self._fits(one, job)), None)

    def results(self, job: Job) -> list[Row] | None:
        """None while it runs. A batch that is gone has no rows."""
        try:
            return self._rows(self._batches.retrieve(job.remote))
        except self._sdk.NotFoundError:
            return []

    @abstractmethod
    def create(self, job: Job, lines: Sequence[bytes]) -> str: ...

    @abstractmethod
    def remove(self, job: Job) -> None:
        """Whatever the provider holds of it."""

    def _whole_fault(self, status: int, message: str) -> Exception:
        error = fault(self.choice, status, message)
        if isinstance(error, ModelError):
            return InputError(f"{self.choice.name}: the batch was refused: {brief(message)}")
        return error

    @abstractmethod
    def _connect(self, **options: Any) -> Any: ...

    @property
    @abstractmethod
    def _batches(self) -> Any: ...

    @abstractmethod
    def _fits(self, batch: Any, job: Job) -> bool: ...

    @abstractmethod
    def _rows(self, batch: Any) -> list[Row] | None: ...


class OpenAI(Provider):
    package = "openai"

    def create(self, job: Job, lines: Sequence[bytes]) -> str:
        file = self._client.files.create(file=(_file_name(job), b"".join(lines)), purpose="batch")
        batch = self._batches.create(
            input_file_id=file.id,
            endpoint="/v1/chat/completions",
            completion_window="24h",
            metadata={"paperaudit": job.tag},
        )
        return str(batch.id)

    def remove(self, job: Job) -> None:
        files = []
        if job.remote is None:
            files = [file.id for file in self._client.files.list(purpose="batch") if file.filename == _file_name(job)]
        else:
            with suppress(self._sdk.NotFoundError):
                batch = self._batches.retrieve(job.remote)
                files = [batch.input_file_id, batch.output_file_id, batch.error_file_id]
        for file in filter(None, files):
            with suppress(self._sdk.NotFoundError):
                self._client.files.delete(file)

    def _connect(self, **options: Any) -> Any:
        return self._sdk.OpenAI(base_url=self.choice.endpoint.api_base, **options)

    @property
    def _batches(self) -> Any:
        return self._client.batches

    def _fits(self, batch: Any, job: Job) -> bool:
        return (batch.metadata or {}).get("paperaudit") == job.tag

    def _rows(self, batch: Any) -> list[Row] | None:
        if batch.status == "failed":
            errors = (batch.errors and batch.errors.data) or []
            message = " ".join(f"{error.message} ({error.code})" for error in errors[:1]) or "no reason given"
            if _QUEUE_FULL in message.lower():
                raise QueueFullError(message)
            raise RefusedError(self._whole_fault(400, message))
        if batch.status not in ("completed", "expired", "cancelled"):
            return None
        files = filter(None, (batch.output_file_id, batch.error_file_id))
        return [json.loads(line) for file in files for line in self._client.files.content(file).content.splitlines()]


class Anthropic(Provider):
    package = "anthropic"

    def create(self, job: Job, lines: Sequence[bytes]) -> str:
        from dspy.lm15 import AnthropicLM, request_from_openai_chat

        wire = AnthropicLM(api_key="unused")  # it only translates
        requests = []
        for row in map(json.loads, lines):
            params = json.loads(wire.build_request(request_from_openai_chat(row["body"]), stream=False).body)
            params.pop("stream", None)
            requests.append({"custom_id": row["custom_id"], "params": params})
        return str(self._batches.create(requests=requests).id)

    def remove(self, job: Job) -> None:
        if job.remote is not None:
            with suppress(self._sdk.NotFoundError):
                self._batches.delete(job.remote)

    def _connect(self, **options: Any) -> Any:
        base = self.choice.endpoint.api_base
        return self._sdk.Anthropic(base_url=base and base.rstrip("/").removesuffix("/v1"), **options)

    @property
    def _batches(self) -> Any:
        return self._client.messages.batches

    def _fits(self, batch: Any, job: Job) -> bool:
        """A batch takes no label here. Its rows will show whether it is ours."""
        counts = batch.request_counts
        rows: int = counts.processing + counts.succeeded + counts.errored + counts.canceled + counts.expired
        return rows == len(job.ids) and batch.archived_at is None

    def _rows(self, batch: Any) -> list[Row] | None:
        if batch.processing_status != "ended":
            return None
        return [{"custom_id": one.custom_id, **_as_openai(one.result)} for one in self._batches.results(batch.id)]


def provider_class(choice: Choice) -> type[Provider]:
    kind = next((kind for kind in (OpenAI, Anthropic) if kind.package == choice.provider), None)
    if kind is None:
        raise InputError(f"--submit works with OpenAI and Anthropic, not {choice.name}. Use --batch alone.")
    if find_spec(kind.package) is None:
        raise InputError(f"--submit needs the provider's SDK. Run `pip install {kind.package}`.")
    return kind


def _file_name(job: Job) -> str:
    return f"paperaudit-{job.tag}.jsonl"


def _as_openai(result: Any) -> Row:
    if result.type == "errored":
        error = result.error.error
        status = _ANTHROPIC_STATUS.get(error.type, 500)
        return {"response": {"status_code": status}, "error": {"code": error.type, "message": error.message}}
    if result.type != "succeeded":
        return {"response": None, "error": {"code": result.type}}
    message = result.message
    text = "".join(block.text for block in message.content if block.type == "text")
    choice = {"message": {"content": text}, "finish_reason": _ANTHROPIC_ENDS.get(message.stop_reason, "stop")}
    usage = {"prompt_tokens": message.usage.input_tokens, "completion_tokens": message.usage.output_tokens}
    return {"response": {"status_code": 200, "body": {"choices": [choice], "usage": usage}}}
