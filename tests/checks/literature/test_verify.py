import pytest
from builders import make_context, make_paper
from catalogues import FAILURES, SERVICES, Catalogues, record, serving

from paperaudit.modules.checks import literature
from paperaudit.modules.checks.base import CLAIMS
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.errors import UnavailableError
from paperaudit.modules.core.records.claim import Claim
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.inputs.paper.references import parse_reference
from paperaudit.modules.services.lookup.web import Hit, Web

SAID = "Our model of the tides reaches an accuracy of 71.5 on lagoons."
TIDES = record("Modelling the tides of lagoons", ["Zoë Marsh"], 2019, "ICML", doi="10.5555/tides", abstract=SAID)
PAPER = make_paper(
    "Marsh [1] reaches an accuracy of 61.5.",
    title="Forecasting the tides of shallow lagoons",
    references=(parse_reference("[1] Zoë Marsh. Modelling the tides of lagoons. In ICML, 2019."),),
)
CLAIM = Claim(
    id="P1", origin="paper", text="Marsh reaches 61.5.", tags=("literature",), evidence=(PaperAnchors(PAPER).cite(0),)
)
JUDGEMENT = {
    "claim": "P1",
    "explanation": "The source gives 71.5.",
    "outcome": "contradicted",
    "source": 1,
    "quote": "reaches an accuracy of 71.5",
    "fix": "Give 71.5.",
}


@pytest.fixture
def services():
    return Catalogues([TIDES])


@pytest.fixture
def verify(services):
    with serving(services) as address:

        def run(reference=1, claims=(CLAIM,), **judgement):
            search = {"claim": "P1", "reference": reference, "query": "tides of lagoons"}
            answers = {
                "literature_searcher": {"searches": [search]},
                "literature_verifier": {"judgements": [JUDGEMENT | judgement]},
            }
            results = {CLAIMS: Result(claims=claims)}
            context = make_context(PAPER, answers=answers, results=results, **services.config(address))
            return literature.verify_claims(context), dict(context.lm.asked)

        yield run


@pytest.mark.parametrize("outcome", ["contradicted", "prior_art_exists"])
@pytest.mark.parametrize("reference", [1, None])
def test_a_finding_quotes_the_paper_and_the_fetched_source(verify, outcome, reference):
    result, _ = verify(reference, outcome=outcome)
    (finding,) = result.findings
    paper, source = finding.evidence
    assert (finding.rule, finding.severity, paper.quote) == (outcome, "warning", PAPER.passages[0].text)
    assert (source.url, source.quote) == ("https://doi.org/10.5555/tides", "reaches an accuracy of 71.5")
    assert [verdict.outcome for verdict in result.verdicts] == [outcome]


@pytest.mark.parametrize("outcome", ["supported", "incremental", "novel", "unchecked"])
def test_other_outcomes_are_verdicts_only(verify, outcome):
    result, _ = verify(outcome=outcome)
    assert (result.findings, result.verdicts[0].outcome) == ((), outcome)


@pytest.mark.parametrize(
    "judgement",
    [
        {"quote": "reaches an accuracy of 91.5"},
        {"quote": "reaches an accuracy of 7.15"},
        {"quote": "reaches an accuracy of 71"},
        {"quote": "71.5"},
        {"quote": None},
        {"source": 7},
    ],
)
def test_a_quote_that_the_source_lacks_is_dropped(verify, judgement):
    result, _ = verify(**judgement)
    assert (result.findings, result.dropped, result.verdicts[0].outcome) == ((), 1, "unchecked")


def test_no_address_comes_from_the_model(verify):
    result, _ = verify(explanation="See https://made-up.test/a", fix="Cite www.made-up.test")
    assert len(result.findings) == 1
    assert "made-up" not in result.model_dump_json()


def test_a_claim_that_the_model_passes_over_is_unchecked(verify):
    assert verify(claim="P9")[0].verdicts[0].reason == "the model gave no verdict"


def test_in_an_outage_nothing_is_judged(services, verify):
    services.broken = dict.fromkeys(SERVICES, FAILURES["outage"])
    result, asked = verify(outcome="novel")
    assert (result.status, result.verdicts[0].outcome) == ("partial", "unchecked")
    assert list(asked) == ["literature_searcher"]


def test_without_claims_no_model_is_asked(verify):
    assert verify(claims=())[1] == {}


def test_the_paper_is_not_its_own_prior_art(services, verify):
    services.records = [TIDES | {"title": PAPER.title}]
    assert verify(None, outcome="prior_art_exists")[0].findings == ()


def test_a_long_page_is_cut_to_what_bears_on_the_claim(services, verify, monkeypatch):
    def fetch(self, url):
        if "blocked" in url:
            raise UnavailableError("status 403")
        return "Notes from 2018. " + "Sand drifts. " * 2_000 + SAID

    hits = [Hit(url=f"https://{name}.test/", title="Notes", snippet="") for name in ("blocked", "open")]
    monkeypatch.setattr(Web, "search", lambda self, query: hits)
    monkeypatch.setattr(Web, "fetch", fetch)
    services.records = []
    result, asked = verify(None)
    assert result.findings[0].evidence[1].url == "https://open.test/"
    assert "Notes from 2018." in asked["literature_verifier"]["claims"]
    assert len(asked["literature_verifier"]["claims"]) < 3_000
