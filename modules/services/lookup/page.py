"""The readable text of a public web page. Addresses come from strangers, so private ones are refused."""

import ipaddress
import socket

import httpx
from lxml import etree, html

from paperaudit.modules.core.errors import UnavailableError
from paperaudit.modules.services.lookup.transfer import get

_MOST_REDIRECTS = 5
_MOST_CHARACTERS = 200_000
_FURNITURE = ("script", "style", "noscript", "template", "svg", "nav", "footer", "aside", "button", "select")
_BLOCKS = ("title", "p", "div", "li", "tr", "td", "th", "br", "h1", "h2", "h3", "h4", "pre", "blockquote", "dt", "dd")
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def read_page(address: str, seconds: float) -> str:
    try:
        url = httpx.URL(address)
        for _ in range(_MOST_REDIRECTS + 1):
            # Connecting to the address that was checked leaves no room for a second, different DNS answer.
            response = get(url, seconds, pinned=_public_address(url))
            if not response.has_redirect_location:
                return _text(response, url.host)
            url = url.join(response.headers["location"])
    except (httpx.InvalidURL, OSError, UnicodeError, etree.ParserError) as error:
        raise UnavailableError(f"{address} could not be read ({type(error).__name__})") from error
    raise UnavailableError(f"{address} redirects too often")


def is_public(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        inside = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else None
        ip = inside or ip.ipv4_mapped or ip.sixtofour or ip
    return ip.is_global and not ip.is_multicast and not ip.is_reserved


def _public_address(url: httpx.URL) -> str:
    if url.scheme not in ("http", "https") or not url.host:
        raise UnavailableError(f"{url} is not a web address")
    addresses = [str(found[4][0]) for found in socket.getaddrinfo(url.raw_host, None, type=socket.SOCK_STREAM)]
    if not all(map(is_public, addresses)):
        raise UnavailableError(f"{url.host} is a private address, which is never fetched")
    return min(addresses, key=lambda address: ":" in address)  # IPv4 first: many hosts have no IPv6 route


def _text(response: httpx.Response, host: str) -> str:
    if response.status_code != httpx.codes.OK:
        raise UnavailableError(f"{host} answered with status {response.status_code}")
    kind = response.headers.get("content-type", "").lower()
    if "html" in kind:
        text = _without_markup(response.text)
    elif kind.startswith(("text/", "application/json")):
        text = response.text
    else:
        raise UnavailableError(f"{host} sent no text page")
    return "\n".join(" ".join(line.split()) for line in text.splitlines() if line.strip())[:_MOST_CHARACTERS]


def _without_markup(page: str) -> str:
    document = html.document_fromstring(page.encode(), html.HTMLParser(encoding="utf-8"))
    etree.strip_elements(document, *_FURNITURE, with_tail=False)
    for block in document.iter(*_BLOCKS):
        block.text, block.tail = f"\n{block.text or ''}", f"\n{block.tail or ''}"
    return str(document.text_content())
