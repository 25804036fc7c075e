import os
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest
from catalogues import FAILURES, SERVICES, Catalogues, feed, ok, record, serving

from paperaudit.modules.core.errors import UnavailableError
from paperaudit.modules.core.records.paper import Reference
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.services.lookup.catalogues import open_catalogues

TITLE = "Tides & currents of shallow lagoons"
TIDES = record(
    TITLE,
    ["Zoë Marsh", "Ivo Brandt"],
    2019,
    "Coastal Letters",
    doi="10.5555/tides",
    arxiv="1901.01234",
    abstract="a b a",
)
CITED = Reference(text=f"Marsh and Brandt. {TITLE}.", title=TITLE, doi="10.5555/TIDES", arxiv="1901.01234")
NO_RESULTS = ok({"results": []})


@pytest.fixture
def services():
    return Catalogues([TIDES])


@pytest.fixture
def address(services):
    with serving(services) as address:
        yield address


def opened(address, name, **lookup):
    config = Catalogues().config(address)
    config["lookup"] |= lookup
    return open_catalogues(load_config(overrides=config), None)[name]


def titled(title):
    return Reference(text=title, title=title)


def test_there_are_no_catalogues_unless_online():
    assert open_catalogues(load_config(), None) == {}


@pytest.mark.parametrize("name", SERVICES)
def test_a_search_gives_the_record_as_plain_text(address, name):
    (work,) = opened(address, name).search(CITED)
    assert (work.title, work.year) == (TITLE, 2019)
    assert [author.split()[-1] for author in work.authors] == ["Marsh", "Brandt"]
    assert work.venue == ("" if name == "arxiv" else "Coastal Letters")
    assert work.url.startswith("https://")


def test_openalex_abstracts_are_put_back_in_order(address):
    assert opened(address, "openalex").search(CITED)[0].abstract == "a b a"


def test_dblp_gives_a_lone_author_without_a_list(services, address):
    services.records = [TIDES | {"authors": ["Zoë Marsh"]}]
    assert opened(address, "dblp").search(CITED)[0].authors == ("Zoë Marsh",)


@pytest.mark.parametrize("name", SERVICES)
def test_no_match_is_an_empty_list(services, address, name):
    services.records = []
    assert opened(address, name).search(CITED) == []


@pytest.mark.parametrize("name", ["crossref", "openalex", "arxiv"])
def test_an_identifier_gives_its_record(address, name):
    assert [work.title for work in opened(address, name).identify(CITED)] == [TITLE]


def test_only_crossref_can_say_that_an_identifier_does_not_exist(services, address):
    services.records = []
    said = {name: opened(address, name).identify(CITED) for name in SERVICES}
    assert said == dict.fromkeys(SERVICES) | {"crossref": []}


def test_a_doi_of_another_registrar_is_not_called_absent(services, address):
    services.records = [TIDES | {"only": ("openalex",)}]
    assert opened(address, "crossref").identify(CITED) is None


@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize("name", SERVICES)
def test_a_failure_is_unavailable_and_is_not_kept(services, address, name, failure):
    services.broken[name] = FAILURES[failure]
    with pytest.raises(UnavailableError):
        opened(address, name).search(CITED)
    services.broken.clear()
    assert len(opened(address, name).search(CITED)) == 1


@pytest.mark.parametrize("failure", FAILURES)
def test_a_failure_never_says_that_a_doi_does_not_exist(services, address, failure):
    services.broken["crossref"] = FAILURES[failure]
    with pytest.raises(UnavailableError):
        opened(address, "crossref").identify(CITED)


@pytest.mark.parametrize(
    ("name", "reply"),
    [
        ("arxiv", feed(["<entry><id>http://arxiv.org/api/errors#bad_id</id><title>Error</title></entry>"])),
        ("crossref", (400, {}, '{"status": "failed", "message-type": "validation-failure", "message": []}')),
        ("openalex", (403, {}, '{"error": "Forbidden", "message": "Too fast"}')),
        ("openalex", (429, {}, '{"error": "Budget spent"}')),
        ("dblp", (500, {}, "<html>Checking your browser</html>")),
        ("semantic_scholar", (404, {}, '{"error": "No such route"}')),
        ("semantic_scholar", (504, {}, '{"message": "Endpoint request timed out"}')),
    ],
)
def test_each_services_own_errors_are_unavailable(services, address, name, reply):
    services.broken[name] = reply
    with pytest.raises(UnavailableError):
        opened(address, name).search(CITED)


def test_a_short_retry_after_is_waited_out():
    replies = iter([(429, {"Retry-After": "0"}, ""), NO_RESULTS])
    with serving(lambda request: next(replies)) as address:
        assert opened(address, "openalex").search(CITED) == []


def test_a_redirect_is_followed_within_the_service_only(services, address):
    replies = iter([(301, {"Location": "/openalex/merged"}, ""), NO_RESULTS, (301, {"Location": address}, "")])
    with serving(lambda request: next(replies)) as moved:
        assert opened(moved, "openalex").search(CITED) == []
        with pytest.raises(UnavailableError, match="status 301"):
            opened(moved, "openalex").search(titled("Another"))
    assert services.requests == []


def test_a_service_that_keeps_failing_is_left_alone(services, address):
    services.broken["dblp"] = FAILURES["outage"]
    dblp = opened(address, "dblp")
    for number in range(10):
        with pytest.raises(UnavailableError, match="DBLP: status 503"):
            dblp.search(titled(f"Title {number}"))
    assert len(services.requests) == 3


def test_answers_are_kept_across_papers_until_they_expire(services, address, fresh_home):
    first = opened(address, "dblp").search(CITED)
    assert opened(address, "dblp").search(CITED) == first
    assert len(services.requests) == 1
    (kept,) = fresh_home.rglob("*.json")
    os.utime(kept, (0, 0))
    opened(address, "dblp").search(CITED)
    kept.write_text("[{")
    assert opened(address, "dblp").search(CITED) == first
    assert len(services.requests) == 3


def test_nothing_is_kept_for_zero_days(address, fresh_home):
    opened(address, "dblp", cache_days=0).search(CITED)
    assert not list(fresh_home.rglob("*.json"))


def test_keys_are_sent_but_never_stored(services, address, fresh_home, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", "test-key-1")
    monkeypatch.setenv("SEMANTIC_SCHOLAR_API_KEY", "test-key-2")
    for name in ("openalex", "semantic_scholar", "crossref"):
        opened(address, name, mailto="chair@example.org").search(CITED)
    openalex, scholar, crossref = services.requests
    assert openalex[2]["api_key"] == "test-key-1"
    assert scholar[3]["x-api-key"] == "test-key-2"
    assert crossref[2]["mailto"] == "chair@example.org"
    assert not any("test-key" in path.read_text() for path in fresh_home.rglob("*.json"))


def test_crossrefs_stated_limit_slows_the_client():
    headers = {"x-rate-limit-limit": "2", "x-rate-limit-interval": "1s"}
    with serving(lambda request: (200, headers, '{"message": {"items": []}}')) as address:
        crossref = opened(address, "crossref")
        crossref.search(CITED)
    assert crossref.interval == 0.5


def test_workers_keep_one_connection_between_them():
    events = []

    def reply(request):
        events.append("start")
        time.sleep(0.02)
        events.append("end")
        return NO_RESULTS

    with serving(reply) as address, ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda number: opened(address, "openalex").search(titled(f"Title {number}")), range(4)))
    assert len(events) == 8
    assert all(one != other for one, other in pairwise(events))
