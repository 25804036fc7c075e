"""Nothing here connects anywhere but to its own loopback server: name lookups are replaced."""

import socket
import time
from itertools import repeat

import pytest
from catalogues import HTML, serving

from paperaudit.modules.core.errors import UnavailableError
from paperaudit.modules.services.lookup import page, transfer
from paperaudit.modules.services.lookup.page import is_public, read_page


@pytest.fixture
def loopback_is_public(monkeypatch):
    monkeypatch.setattr(page, "is_public", lambda address: address == "127.0.0.1")


@pytest.fixture
def names(monkeypatch):
    known, resolve = {"127.0.0.1": ["127.0.0.1"]}, socket.getaddrinfo

    def getaddrinfo(host, *arguments, **options):
        name = host.decode() if isinstance(host, bytes) else host
        if name not in known:
            raise socket.gaierror
        return [found for address in known[name] for found in resolve(address, *arguments, **options)]

    monkeypatch.setattr(socket, "getaddrinfo", getaddrinfo)
    return known


@pytest.fixture
def no_requests(monkeypatch):
    monkeypatch.setattr(page, "get", lambda *arguments, **options: pytest.fail("a request was made"))


@pytest.mark.parametrize(
    "address",
    [
        *("127.0.0.1", "10.1.2.3", "172.16.0.1", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0", "224.0.0.1"),
        *("::1", "fe80::1", "fd00::1", "::ffff:10.1.2.3", "64:ff9b::a01:203", "2002:a01:203::1"),
    ],
)
def test_private_addresses_are_not_public(address):
    assert not is_public(address)


@pytest.mark.parametrize("address", ["93.184.216.34", "2606:2800:220:1::1", "64:ff9b::5db8:d822"])
def test_public_addresses_are(address):
    assert is_public(address)


def test_a_loopback_server_is_never_asked():
    asked = []
    with serving(asked.append) as address, pytest.raises(UnavailableError, match="private address"):
        read_page(address, 5)
    assert asked == []


def test_one_private_address_among_a_names_addresses_is_enough(names, no_requests):
    names["mixed.test"] = ["93.184.216.34", "10.1.2.3"]
    with pytest.raises(UnavailableError, match="private address"):
        read_page("https://mixed.test/", 5)


@pytest.mark.parametrize("address", ["file:///notes.txt", "ftp://a.test/", "no address", "http://[", "http://a.test/"])
def test_what_is_no_web_page_is_unavailable(names, no_requests, address):
    with pytest.raises(UnavailableError):
        read_page(address, 5)


def test_a_redirect_is_checked_like_the_first_address(names, loopback_is_public, monkeypatch):
    def own_server_only(url, seconds, pinned):
        assert pinned == "127.0.0.1"
        return transfer.get(url, seconds, pinned=pinned)

    monkeypatch.setattr(page, "get", own_server_only)
    names["inner.test"] = ["10.1.2.3"]
    redirect = (302, {"Location": "http://inner.test/"}, "")
    with serving(lambda request: redirect) as address, pytest.raises(UnavailableError, match="private address"):
        read_page(address, 5)


def test_the_checked_address_is_the_one_connected_to(names, monkeypatch):
    monkeypatch.setattr(page, "is_public", lambda address: bool(names.pop("once.test")))
    names["once.test"] = ["127.0.0.1"]
    with serving(lambda request: (200, {"Content-Type": "text/plain"}, request.headers["Host"])) as address:
        host = f"once.test:{address.rpartition(':')[2]}"
        assert read_page(f"http://{host}/", 5) == host


def test_a_page_is_read_without_its_furniture(loopback_is_public):
    body = "<title>Tides</title><nav>Home</nav><script>x()</script><p>High <b>water</b> at 7.1&nbsp;m</p><p>Zoë</p>"
    with serving(lambda request: (200, HTML, body)) as address:
        assert read_page(address, 5) == "Tides\nHigh water at 7.1 m\nZoë"


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((403, HTML, "Are you a robot?"), "status 403"),
        ((200, {"Content-Type": "application/pdf"}, "%PDF"), "no text page"),
        ((200, HTML, ""), "could not be read"),
        ((302, {"Location": "/again"}, ""), "redirects too often"),
        ((200, HTML, repeat(b"x" * 100_000)), "more than 5 MB"),
    ],
)
def test_a_page_that_cannot_be_read_says_why(loopback_is_public, reply, cause):
    with serving(lambda request: reply) as address, pytest.raises(UnavailableError, match=cause):
        read_page(address, 30)


def test_a_page_that_drips_is_given_up(loopback_is_public):
    def drops():
        while True:
            time.sleep(0.02)
            yield b"x"

    with serving(lambda request: (200, HTML, drops())) as address, pytest.raises(UnavailableError, match="no complete"):
        read_page(address, 0.3)
