import pytest
from builders import make_context, make_paper
from catalogues import FAILURES, SERVICES, Catalogues, record, serving

from paperaudit.modules.checks import citations
from paperaudit.modules.core.records.paper import Passage
from paperaudit.modules.inputs.paper.references import parse_reference

TIDES = record("Modelling the tides of shallow lagoons", ["Zoë Marsh"], 2019, "ICML", doi="10.5555/tides")
DUNES = record("Wind and the drift of dunes", ["Petra Quist"], 2001, "Nature", doi="10.5555/d", updated="retraction")
RIGHT = "Zoë Marsh. Modelling the tides of shallow lagoons. In ICML, 2019."
NEAR = "Zoë Marsh. Modelling the storms of shallow lagoons. In ICML, 2019."
RETRACTED = "Petra Quist. Wind and the drift of dunes. Nature, 2001."
INVENTED = "Ada Nobody. Quantum gardening with frozen yoghurt. In ICML, 2020."


@pytest.fixture
def services():
    return Catalogues([TIDES, DUNES])


@pytest.fixture
def listing(services):
    with serving(services) as address:

        def context(*texts, rulings=()):
            references = [parse_reference(text).model_copy(update={"passage": at}) for at, text in enumerate(texts)]
            paper = make_paper(*(Passage(text=text, kind="reference") for text in texts), references=references)
            return make_context(paper, answers={"reference_judge": {"rulings": rulings}}, **services.config(address))

        yield context


def test_each_fault_is_a_warning_with_the_entry_and_the_record(listing):
    result = citations.lookups(listing(RIGHT, NEAR, RETRACTED, INVENTED))
    assert result.status == "ran"
    assert result.notes == ("References: 1 verified, 1 wrong metadata, 1 retracted, 1 not found.",)
    assert [(one.rule, one.severity, one.evidence[0].quote) for one in result.findings] == [
        ("wrong_metadata", "warning", NEAR),
        ("retracted", "warning", RETRACTED),
        ("not_found", "warning", INVENTED),
    ]
    assert result.findings[1].evidence[1].url == "https://doi.org/10.5555/d"


def test_an_entry_that_admits_the_retraction_is_no_finding(listing):
    assert citations.lookups(listing(f"{RETRACTED} Retracted.")).findings == ()


def test_a_list_that_was_read_badly_is_not_accused_of_mismatches(listing):
    result = citations.lookups(listing(NEAR, INVENTED, RETRACTED, "Figure 3 shows", "the rest of a caption"))
    assert [one.rule for one in result.findings] == ["retracted"]


def test_an_outage_is_reported_as_unchecked(services, listing):
    services.broken = dict.fromkeys(SERVICES, FAILURES["outage"])
    result = citations.lookups(listing(NEAR, INVENTED))
    assert (result.status, result.reason) == ("partial", "2 of 2 references could not be checked")
    assert result.findings == ()
    assert "Crossref: status 503" in result.notes[1]


@pytest.mark.parametrize("step", [citations.rules, citations.lookups, citations.roles])
def test_a_paper_without_a_list_is_skipped(listing, step):
    assert step(listing()).status == "skipped"


def test_the_model_sees_only_ambiguous_lookups_and_they_are_not_fetched_again(services, listing):
    context = listing(RIGHT, NEAR, INVENTED)
    citations.lookups(context)
    asked = len(services.requests)
    citations.roles(context)
    ((_, question),) = context.lm.asked
    assert question["cases"].startswith(f"case 1: {NEAR}\n  record 1: ")
    assert question["cases"].count("case ") == 1
    assert len(services.requests) == asked


def test_the_model_is_not_asked_when_nothing_is_ambiguous(listing):
    context = listing(RIGHT, INVENTED)
    assert [one.rule for one in citations.roles(context).findings] == ["not_found"]
    assert context.lm.asked == []


@pytest.mark.parametrize(
    ("chosen", "wrong", "rules"),
    [(1, ["title"], ["wrong_metadata"]), (1, [], []), (1, ["year"], []), (None, [], []), (99, ["title"], [])],
)
def test_a_fault_stands_only_if_the_model_and_the_matcher_both_see_it(listing, chosen, wrong, rules):
    context = listing(NEAR, rulings=[{"case": 0, "record": chosen, "wrong": wrong}])
    assert [one.rule for one in citations.roles(context).findings] == rules


def test_the_model_cannot_rule_on_what_it_was_not_asked(listing):
    context = listing(RIGHT, NEAR, rulings=[{"case": 0, "record": 1, "wrong": ["title"]}])
    assert [one.evidence[0].quote for one in citations.roles(context).findings] == [NEAR]
