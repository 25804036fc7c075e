import pytest
from catalogues import FAILURES, SERVICES, Catalogues, record, serving

from paperaudit.modules.checks.citations.matcher import Matcher
from paperaudit.modules.inputs.paper.references import parse_reference
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.services.lookup.catalogues import open_catalogues
from paperaudit.modules.services.lookup.web import Hit, Web

TITLE = "Modelling the tides of shallow coastal lagoons"
AUTHORS = ["Zoë Møller", "Ivo van Brandt", "Chen Lu"]
TIDES = record(TITLE, AUTHORS, 2019, "ICML", doi="10.5555/tides")
PREPRINT = record(TITLE, AUTHORS[:2], 2016, arxiv="1601.01234", only=("arxiv", "dblp", "openalex"))
DUNES = record("Wind and the drift of dunes", ["Petra Quist"], 2001, "Desert Letters", doi="10.5555/dunes")
INVENTED = "Ada Nobody. Quantum gardening with frozen yoghurt. In ICML, 2020."


def entry(names="Zoë Møller, Ivo van Brandt, and Chen Lu", title=TITLE, rest="In ICML, 2019."):
    return f"{names}. {title}. {rest}"


@pytest.fixture
def services():
    return Catalogues([TIDES, DUNES])


@pytest.fixture
def look_up(services):
    with serving(services) as address:
        config = load_config(overrides=services.config(address))
        yield lambda text: Matcher(open_catalogues(config, None), Web(config, None)).look_up(parse_reference(text))


@pytest.mark.parametrize(
    "text",
    [
        entry(),
        entry(names="Z. Moller, I. Brandt, and C. Lu"),
        entry(names="Zoe Moller et al"),
        entry(names="Møller Z, van Brandt I, Lu C"),
        entry(title="Modeling the Tides of Shallow Coastal Lagoons"),
        entry(title=f"{TITLE}: a primer"),
        entry(rest="In Proc. 36th Int. Conf. Mach. Learn., pages 1–9, 2019."),
        entry(rest="PMLR, 2020."),
        entry(rest="arXiv preprint, 2016."),
        entry(rest="In ICML, 2019. doi:10.5555/TIDES"),
        entry(rest="In ICML, 2019. doi:10.5555/ti des"),
    ],
)
def test_a_right_entry_is_verified_in_any_style(look_up, text):
    lookup = look_up(text)
    assert (lookup.outcome, lookup.work.title) == ("verified", TITLE)


@pytest.mark.parametrize(
    ("text", "field", "said"),
    [
        (entry(rest="In ICML, 2012."), "year", "has the year 2019, not 2012"),
        (entry(rest="In CVPR, 2019."), "venue", "has the venue “ICML”"),
        (entry(rest="In CVPR, 2019. doi:10.5555/tides"), "venue", "has the venue “ICML”"),
        (entry(names="Zoë Møller and Chen Lu"), "authors", "Brandt among the authors"),
        (entry(names="Ada Nobody and Bo Someone"), "authors", "does not list Ada Nobody, Bo Someone"),
        (entry(title="Modelling the storms of shallow coastal lagoons"), "title", TITLE),
        (entry(rest="In ICML, 2019. doi:10.5555/dunes"), "identifier", "leads to “Wind and the drift of dunes”"),
        (entry(rest="In ICML, 2019. doi:10.5555/none"), "identifier", "10.5555/none is not registered"),
    ],
)
def test_wrong_metadata_names_the_field(look_up, text, field, said):
    lookup = look_up(text)
    assert (lookup.outcome, list(lookup.faults)) == ("wrong_metadata", [field])
    assert said in lookup.faults[field]


def test_a_preprint_vouches_for_its_year_and_authors(services, look_up):
    services.records.append(PREPRINT)
    assert look_up(entry(rest="In ICML, 2016.")).outcome == "verified"
    assert look_up(entry(names="Zoë Møller and Ivo van Brandt")).outcome == "verified"


def test_a_preprint_does_not_vouch_for_a_venue(services, look_up):
    services.records.append(PREPRINT)
    assert list(look_up(entry(rest="In CVPR, 2019.")).faults) == ["venue"]


def test_a_later_journal_version_does_not_contradict_an_unlisted_conference_version(services, look_up):
    services.records.append(PREPRINT)
    assert look_up(entry(rest="In CVPR, 2016.")).outcome == "verified"


def test_a_work_that_is_listed_only_as_a_preprint_may_have_been_accepted_since(services, look_up):
    services.records = [PREPRINT]
    assert look_up(entry()).outcome == "verified"


def test_a_sibling_paper_does_not_speak_for_the_cited_one(services, look_up):
    services.records = [PREPRINT, TIDES | {"title": "Modelling the storms of shallow coastal lagoons"}]
    assert look_up(entry(rest="In CVPR, 2019.")).outcome == "verified"


@pytest.mark.parametrize(("version", "faults"), [(1, ["title"]), (2, [])])
def test_a_preprint_may_have_been_renamed_only_if_it_was_revised(services, look_up, version, faults):
    services.records = [PREPRINT | {"version": version}]
    text = entry(title="Modelling the storms of shallow coastal lagoons", rest="arXiv:1601.01234, 2016.")
    assert list(look_up(text).faults) == faults


@pytest.mark.parametrize(("earlier", "faults"), [([], ["year"]), ([TIDES | {"year": 2009}], [])])
def test_a_year_before_the_cited_preprint_needs_an_earlier_version(services, look_up, earlier, faults):
    services.records = [PREPRINT, *earlier]
    assert list(look_up(entry(rest="In ICML, 2009. arXiv:1601.01234.")).faults) == faults


def test_one_catalogues_slip_accuses_nobody(services, look_up):
    services.records = [TIDES | {"year": 2009, "only": ("crossref",)}]
    assert look_up(entry()).outcome == "unavailable"


@pytest.mark.parametrize("only", [SERVICES, ("openalex",)])
@pytest.mark.parametrize("doi", ["", " doi:10.5555/tides"])
def test_a_retraction_is_reported(services, look_up, only, doi):
    services.records = [TIDES | {"updated": "retraction", "only": only}]
    services.broken = {"dblp": FAILURES["block page"]}
    assert look_up(entry() + doi).outcome == "retracted"


def test_a_correction_is_no_retraction_whatever_openalex_says(services, look_up):
    services.records = [TIDES | {"updated": "correction"}]
    assert look_up(entry()).outcome == "verified"


def test_not_found_takes_at_most_three_searches_and_says_who_answered(services, look_up):
    lookup = look_up(INVENTED)
    assert (lookup.outcome, lookup.reason) == ("not_found", "Crossref, Semantic Scholar, DBLP")
    assert len(services.requests) == 3


def test_an_identifier_that_agrees_needs_no_search(services, look_up):
    look_up(entry() + " doi:10.5555/tides")
    assert [path for _, path, _, _ in services.requests] == ["works/10.5555/tides"]


@pytest.mark.parametrize("failure", FAILURES)
@pytest.mark.parametrize("working", [0, 1])
def test_not_found_needs_two_catalogues_that_answered(services, look_up, failure, working):
    services.broken = dict.fromkeys(SERVICES[working:], FAILURES[failure])
    lookup = look_up(f"{INVENTED} doi:10.5555/none")
    assert lookup.outcome == "unavailable"
    assert "DBLP: " in lookup.reason


@pytest.mark.parametrize(
    ("place", "down", "outcome"),
    [
        ("Journal of Machine Learning Research", ("semantic_scholar", "dblp", "openalex"), "unavailable"),
        ("Journal of Machine Learning Research", ("semantic_scholar", "openalex"), "not_found"),
        ("Journal of Gardening", ("semantic_scholar", "openalex"), "unavailable"),
        ("Journal of Gardening", ("semantic_scholar",), "not_found"),
        ("arXiv preprint", ("semantic_scholar", "dblp", "openalex"), "not_found"),
    ],
)
def test_only_a_catalogue_that_lists_such_works_can_say_that_one_is_missing(services, look_up, place, down, outcome):
    services.broken = dict.fromkeys(down, FAILURES["rate limit"])
    lookup = look_up(f"Ada Nobody. Quantum gardening with frozen yoghurt. {place}, 2020.")
    assert lookup.outcome == outcome
    assert "Semantic Scholar: status 429 (set SEMANTIC_SCHOLAR_API_KEY)" in lookup.outages


def test_other_catalogues_stand_in_for_those_that_fail(services, look_up):
    services.broken = dict.fromkeys(SERVICES[:3], FAILURES["rate limit"])
    assert look_up(entry()).work.source == "OpenAlex"


@pytest.mark.parametrize(
    "text",
    [
        "Ada Nobody. Quantum gardening with frozen yoghurt. PhD thesis, Lagoon University, 2020.",
        "Ada Nobody. Quantum gardening with frozen yoghurt. https://example.org/yoghurt, 2020.",
        "Ada Nobody. Frozen yoghurt. Lagoon Books, 2020.",
        "1234",
    ],
)
def test_what_catalogues_do_not_list_is_not_accused(look_up, text):
    assert look_up(text).outcome == "unavailable"


def test_the_web_is_the_last_resort(look_up, monkeypatch):
    hit = Hit(url="https://a.test/", title="Quantum Gardening with Frozen Yoghurt | Notes", snippet="")
    monkeypatch.setattr(Web, "search", lambda self, query: [hit])
    assert look_up(INVENTED).reason == "it is on the web, but in no catalogue"


@pytest.mark.parametrize(("venue", "outcome"), [("ICML", "not_found"), ("Garden Days", "unavailable")])
def test_a_short_title_is_expected_in_the_catalogues_only_at_a_known_venue(look_up, venue, outcome):
    assert look_up(f"Ada Nobody. Quantum gardening. In {venue}, 2020.").outcome == outcome
