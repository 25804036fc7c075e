import pytest
from builders import make_context, make_paper, make_repo

from paperaudit.modules.checks.code.logic.detection import CodeCheck
from paperaudit.modules.core.errors import UnavailableError
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.services.lookup.web import Hit, Web

SENTENCE = "We follow the split of [3]."
CLAIM = {"quote": SENTENCE, "text": SENTENCE, "category": "data", "reason": ""}
URL = "https://example.org/split"


def extracted(monkeypatch, quote, fetch, online=True):
    monkeypatch.setattr(Web, "search", lambda self, query: [Hit.model_construct(url=URL)])
    monkeypatch.setattr(Web, "fetch", fetch)
    answers = {
        "code_verifier": {
            "differences": [],
            "agreements": [],
            "open": [CLAIM | {"outside_source": "the split of [3]"}],
            "lookups": [],
        },
        "code_claimer": {"differences": [], "settled": [], "lookups": []},
        "claim_refiner": {"source": 0, "quote": quote, "text": "The split is 80 to 20."},
    }
    context = make_context(make_paper(SENTENCE), make_repo({"a.py": "x = 1"}), answers, online=online)
    (claim,) = CodeCheck()(context=context, rules=Result()).result.claims
    assert claim.text in dict(context.lm.asked)["code_claimer"]["claims"]
    return claim


def page(self, url):
    return "We hold out 20% of the examples."


def outage(self, url):
    raise UnavailableError("down")


def test_a_refined_claim_keeps_the_address_of_its_source(monkeypatch):
    claim = extracted(monkeypatch, "hold out 20%", page)
    assert (claim.text, claim.outside_source, claim.evidence[-1].url) == ("The split is 80 to 20.", None, URL)


@pytest.mark.parametrize(
    ("quote", "fetch", "online"),
    [("hold out 30%", page, True), ("hold out 20%", outage, True), ("hold out", page, False)],
)
def test_without_a_checked_source_the_claim_still_needs_one(monkeypatch, quote, fetch, online):
    claim = extracted(monkeypatch, quote, fetch, online)
    assert (claim.text, claim.outside_source) == (SENTENCE, "the split of [3]")
