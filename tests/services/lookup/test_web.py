import ddgs
import pytest
from ddgs.exceptions import DDGSException, RatelimitException, TimeoutException

from paperaudit.modules.core.errors import UnavailableError
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.services.lookup import web
from paperaudit.modules.services.lookup.web import Hit, Web


@pytest.fixture(autouse=True)
def replies(monkeypatch):
    """What ddgs gives or raises, in turn. A fetch gives the address that was asked for."""
    waiting = []

    class Search:
        def __init__(self, timeout):
            pass

        def text(self, query, backend, max_results):
            assert backend == "duckduckgo,mojeek"
            if isinstance(reply := waiting.pop(0), Exception):
                raise reply
            return reply

    monkeypatch.setattr(ddgs, "DDGS", Search)
    monkeypatch.setattr(web, "read_page", lambda url, seconds: url)
    return waiting


def opened(**config):
    return Web(load_config(overrides={"online": True} | config), None)


def test_hits_are_web_addresses_and_are_kept(replies):
    replies.append([{"href": "https://a.test/", "title": "Tides", "body": "High water"}, {"href": "/relative"}])
    hits = [Hit(url="https://a.test/", title="Tides", snippet="High water")]
    assert opened().search("tides") == opened().search("tides") == hits


@pytest.mark.parametrize("reply", [DDGSException("No results found."), RatelimitException(), TimeoutException(), []])
def test_a_search_without_hits_is_unavailable(replies, reply):
    replies.append(reply)
    with pytest.raises(UnavailableError):
        opened().search("tides")


@pytest.mark.parametrize("config", [{"online": False}, {"lookup": {"services": ["crossref"]}}])
@pytest.mark.parametrize("method", [Web.search, Web.fetch])
def test_nothing_is_sent_without_permission(config, method):
    with pytest.raises(UnavailableError, match="switched off"):
        method(opened(**config), "https://a.test/")


def test_an_arxiv_pdf_is_read_from_its_abstract_page():
    assert opened().fetch("https://arxiv.org/pdf/1901.01234v2.pdf") == "https://arxiv.org/abs/1901.01234v2"
