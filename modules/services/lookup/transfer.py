"""One HTTP request, bounded in size and in total time."""

from collections.abc import Mapping
from functools import cache
from threading import Timer

import httpx

from paperaudit.modules.core.errors import UnavailableError
from paperaudit.modules.core.release import VERSION

MOST_BYTES = 5_000_000
_certificates = cache(httpx.create_ssl_context)


def get(url: httpx.URL, seconds: float, headers: Mapping[str, str] = {}, pinned: str | None = None) -> httpx.Response:
    """Redirects are left to the caller. With `pinned`, that address is connected to, past any proxy."""
    sent = {"User-Agent": f"paperaudit/{VERSION}", "Host": url.netloc.decode(), **headers}
    target = url.copy_with(host=pinned) if pinned else url
    with httpx.Client(timeout=seconds, trust_env=pinned is None, headers=sent, verify=_certificates()) as client:
        # httpx times each read by itself, so a server that drips bytes would never time out.
        deadline = Timer(seconds, client.close)
        deadline.start()
        try:
            with client.stream("GET", target, extensions={"sni_hostname": url.raw_host.decode()}) as response:
                return _read(response, url)
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            # The error's own text may hold the address, and with it a key.
            raise UnavailableError(f"{url.host} gave no complete reply ({type(error).__name__})") from error
        finally:
            deadline.cancel()


def _read(response: httpx.Response, url: httpx.URL) -> httpx.Response:
    body = bytearray()
    for chunk in response.iter_bytes():
        body += chunk
        if len(body) > MOST_BYTES:
            raise UnavailableError(f"{url.host} sent more than {MOST_BYTES // 1_000_000} MB")
    response.headers.pop("content-encoding", None)
    return httpx.Response(response.status_code, headers=response.headers, content=bytes(body))
