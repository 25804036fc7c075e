"""Polite, cached access to one catalogue, in which every failure is an outage."""

import os
import time
from collections.abc import Callable, Mapping
from pathlib import Path
from threading import Lock
from xml.etree.ElementTree import ParseError

import httpx
from filelock import FileLock
from pydantic import TypeAdapter

from paperaudit.modules.core.config.lookup import Endpoint, LookupConfig, Service
from paperaudit.modules.core.errors import UnavailableError
from paperaudit.modules.core.pacing import wait_turn
from paperaudit.modules.services.lookup.cache import cached
from paperaudit.modules.services.lookup.interface import Work
from paperaudit.modules.services.lookup.transfer import get

Parser = Callable[[httpx.Response], list[Work] | None]
_ANSWER: TypeAdapter[list[Work] | None] = TypeAdapter(list[Work] | None)
_TRIES = 3
_LONGEST_WAIT = 30
_TOLERATED_FAILURES = 3
_TOLERATED_SHARE = 0.1


class Client:
    """Lives for one paper, so a service that was given up on is tried again for the next."""

    key: Service
    name: str
    url: str
    interval: float
    key_variable: str | None = None
    """Holds the key without which the service allows few requests."""

    def __init__(self, config: LookupConfig, turns: Path) -> None:
        endpoint = config.endpoints.get(self.key, Endpoint())
        self.url = (endpoint.url or self.url).rstrip("/")
        self.interval = self.interval if endpoint.interval_seconds is None else endpoint.interval_seconds
        self.config, self._turns = config, turns
        self._busy, self._asked = Lock(), 0
        self._failures: list[str] = []

    def credentials(self) -> tuple[dict[str, str], dict[str, str]]:
        """Parameters and headers that say who is asking. They stay out of cache keys and messages."""
        return {}, {}

    def observe(self, response: httpx.Response) -> None:
        """For a service whose replies state its current limits."""

    def ask(self, path: str, params: Mapping[str, str], parse: Parser) -> list[Work] | None:
        """`parse` sees replies of status 200 and 404, and may fail on any that has another shape."""
        url = httpx.URL(self.url + path, params=params)
        return cached((self.key, str(url)), _ANSWER, self.config.cache_days, lambda: self._ask(url, parse))

    def _ask(self, url: httpx.URL, parse: Parser) -> list[Work] | None:
        self._turns.mkdir(parents=True, exist_ok=True)
        # Crossref and arXiv allow one connection at a time, counted over all workers.
        with self._busy, FileLock(self._turns / f"{self.key}.busy.lock"):
            if len(self._failures) >= max(_TOLERATED_FAILURES, _TOLERATED_SHARE * self._asked):
                raise UnavailableError(self._failures[-1])
            self._asked += 1
            try:
                return parse(self._response(url))
            except UnavailableError as error:
                self._failures.append(f"{self.name}: {error}")
            except (ValueError, LookupError, TypeError, AttributeError, ParseError):
                self._failures.append(f"{self.name}: a block page or a reply of unknown form")
            raise UnavailableError(self._failures[-1])

    def _response(self, url: httpx.URL) -> httpx.Response:
        params, headers = self.credentials()
        for attempt in range(1, _TRIES + 1):
            wait_turn(self._turns, self.key, self.interval)
            response = get(url.copy_merge_params(params), self.config.timeout_seconds, headers)
            self.observe(response)
            if response.status_code in (httpx.codes.OK, httpx.codes.NOT_FOUND):
                return response
            wait = response.headers.get("retry-after", "")
            if response.has_redirect_location and _same_site(url, moved := url.join(response.headers["location"])):
                url = moved
            elif wait.isdecimal() and int(wait) <= _LONGEST_WAIT:
                time.sleep(int(wait))  # under the lock, so the other workers wait too
            elif response.status_code == httpx.codes.TOO_MANY_REQUESTS and not wait and attempt < _TRIES:
                time.sleep(self.interval * 2**attempt)
            else:
                break
        needs_key = self.key_variable and not os.environ.get(self.key_variable) and response.is_client_error
        remedy = f" (set {self.key_variable})" if needs_key else ""
        raise UnavailableError(f"status {response.status_code}{remedy}")


def _same_site(one: httpx.URL, other: httpx.URL) -> bool:
    return (one.scheme, one.netloc) == (other.scheme, other.netloc)
