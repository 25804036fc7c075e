from datetime import date

import pytest
from builders import make_context, make_paper
from hypothesis import given
from hypothesis import strategies as st

from paperaudit.modules.checks import citations
from paperaudit.modules.checks.citations.mentions import numbered
from paperaudit.modules.core.records.paper import Passage
from paperaudit.modules.inputs.paper.references import parse_reference

NAMES = ("Marsh", "Brandt", "Quist", "Møller", "Okafor", "Valdivia")
ENTRIES = [
    f"Ada {name} and Bo Lund. The tides of lagoon number {at}. Coastal Letters, 2019." for at, name in enumerate(NAMES)
]
NUMBERED = [f"[{number}] {entry}" for number, entry in enumerate(ENTRIES, 1)]
ALL_BY_NAME = f"Tides are well studied ({'; '.join(f'{name} and Lund, 2019' for name in NAMES)})."


def checked(sentence, entries):
    references = [parse_reference(text).model_copy(update={"passage": at}) for at, text in enumerate(entries, 1)]
    paper = make_paper(sentence, *(Passage(text=text, kind="reference") for text in entries), references=references)
    return citations.rules(make_context(paper))


def said(sentence, entries):
    return [finding.observation for finding in checked(sentence, entries).findings]


def said_of(ending):
    return said("Tides are well studied [1-7].", [*NUMBERED, f"[7] Cy Vale. Wind and the drift of dunes. {ending}"])


@pytest.mark.parametrize(
    "sentence",
    [
        "Tides are well studied [1, 2, 3, 4, 5, 6].",
        "Tides are well studied [1]–[4], [5; 6, Theorem 2].",
        "Tides [1–6] have heights in [2, 9] and a shape of [8, 8].",
        "Tides [1-6] are indexed as x[9] and were measured by Marsh [2019].",
        "Tides are well studied [1-5] and modelled^6.",
    ],
)
def test_a_numbered_list_that_agrees_with_the_text_has_no_finding(sentence):
    result = checked(sentence, NUMBERED)
    assert (result.status, result.findings) == ("ran", ())


def test_an_organisation_is_cited_by_any_word_of_its_entry():
    entry = "TIDO World Water Assessment Programme. The state of the seas. Coastal Letters, 2020."
    assert said(f"{ALL_BY_NAME} Seas rise (TIDO, 2020).", [*ENTRIES, entry]) == []


@pytest.mark.parametrize(("ending", "count"), [("Coastal Letters, 53:363–366, 1999.", 0), ("arXiv preprint, 1992.", 1)])
def test_a_title_that_recurs_on_other_pages_is_another_work(ending, count):
    entry = "[{}] Cy Vale. The birds of the northern region. {}"
    entries = [*NUMBERED, entry.format(7, "Coastal Letters, 47:1088–1091, 1993."), entry.format(8, ending)]
    assert len(said("Tides are well studied [1-8].", entries)) == count


@pytest.mark.parametrize(("name", "count"), [("Zeller", 0), ("Keller", 1)])
def test_an_alphabetical_list_that_stops_short_of_a_name_accuses_nobody(name, count):
    assert len(said(f"{ALL_BY_NAME} {name} et al. (2001) differ.", sorted(ENTRIES))) == count


def test_an_entry_without_an_author_may_be_cited_by_any_key():
    entry = "Lagoon challenge: A shared frame for rating the gauges of shallow seas. Coastal Letters, 59:1015, 2020."
    assert said(f"{ALL_BY_NAME} Seas rise (ORL, 2020).", [*ENTRIES, entry]) == []


@pytest.mark.parametrize("rule", ["–", "———.", "___"])
def test_a_rule_stands_for_the_authors_above(rule):
    entries = [*ENTRIES, f"{rule} (2021). The drift of dunes. Coastal Letters."]
    assert said(f"{ALL_BY_NAME} Dunes drift (Valdivia and Lund, 2021).", entries) == []


def test_a_link_may_encode_the_slash_of_a_doi():
    assert said_of("Coastal Letters, 2016. https://doi.org/10.1177%2F174569") == []


def test_a_number_past_the_end_is_unlisted():
    assert said("Tides [1-6] shape dunes [8].", NUMBERED) == ["[8] is cited, but the reference list ends at [6]."]


def test_an_entry_that_was_run_into_the_one_before_is_not_called_missing():
    assert said("Tides [1-6] shape dunes [7].", [*NUMBERED[:-1], f"{NUMBERED[-1]} [7] Cy Vale. Dunes. 2001."]) == []


@pytest.mark.parametrize(
    ("sentence", "entries"),
    [("Tides are well studied [1-5].", NUMBERED), (ALL_BY_NAME.replace("; Valdivia and Lund, 2019", ""), ENTRIES)],
)
def test_an_entry_that_nothing_cites_is_quoted(sentence, entries):
    (finding,) = checked(sentence, entries).findings
    assert (finding.rule, finding.severity, finding.evidence[0].quote) == ("uncited_reference", "warning", entries[-1])


@pytest.mark.parametrize(
    ("more", "observations"),
    [
        ("Marsh et al. (2019a) use ImageNet (2012) and a survey (March, 2020).", []),
        ("Vale et al. (2001) differ.", ["Vale et al. (2001) is cited, but no entry names Vale."]),
        ("So does TideNetValdivia et al. (2019).", []),
        ("So do (Quist, 2011).", ["Quist (2011) is cited, but no entry that names Quist is from 2011."]),
    ],
)
def test_citations_by_author_and_year(more, observations):
    assert said(f"{ALL_BY_NAME} {more}", ENTRIES) == observations


@pytest.mark.parametrize(
    ("sentence", "entries"),
    [
        ("Tides are well studied (1, 2, 3, 4, 5, 6).", NUMBERED),
        ("Tides are well studied [1, 2].", NUMBERED),
        ("Tides are well studied [1-6].", ENTRIES),
        ("Tides are well studied [1-6].", NUMBERED[:2] + NUMBERED[3:]),
    ],
)
def test_a_style_that_was_not_understood_accuses_nothing_and_says_so(sentence, entries):
    result = checked(sentence, entries)
    assert (result.status, result.findings) == ("partial", ())


def test_a_list_that_was_read_badly_is_skipped():
    result = checked(ALL_BY_NAME, [*ENTRIES[:3], ENTRIES[0], "The tides of lagoons Ada Okafor", "Coastal Letters 12"])
    assert (result.status, result.findings) == ("skipped", ())


def test_a_work_that_is_listed_twice_quotes_both_entries():
    again = "[7] A. Marsh and B. Lund. The Tides of Lagoon Number 0. arXiv preprint, 2018."
    (finding,) = checked("Tides are well studied [1-7].", [*NUMBERED, again]).findings
    assert [item.quote for item in finding.evidence] == [again, NUMBERED[0]]


def test_a_duplicate_is_found_though_its_authors_were_cut_short():
    again = "[7] Ada Marsh, B. Lund, and Cy Vale. The tides of lagoon number 0. ArXiv, 2018."
    assert said("Tides are well studied [1-7].", [*NUMBERED, again]) == [
        "“The tides of lagoon number 0” is listed twice."
    ]


def test_an_author_may_be_cited_by_a_last_initial():
    entries = [*ENTRIES, "Anuradha P S, Bo Lund, and Cy Vale. Wind and the drift of dunes. Desert Letters, 2020."]
    assert said(f"{ALL_BY_NAME} So say S et al. [2020].", entries) == []
    assert said(ALL_BY_NAME, entries) == ["No citation of this entry was found."]


def test_a_list_that_is_printed_twice_is_one_finding():
    (finding,) = checked(ALL_BY_NAME, ENTRIES * 2).findings
    assert (finding.observation, len(finding.evidence)) == ("6 entries repeat an earlier one.", 6)


def test_volumes_of_one_book_are_no_duplicates():
    volumes = [f"[{6 + n}] Cy Vale. Wind and the drift of dunes. Volume {n}, Lagoon Books, 2001." for n in (1, 2)]
    assert said("Tides are well studied [1-8].", NUMBERED + volumes) == []


@pytest.mark.parametrize(
    "ending",
    [
        f"To appear, {date.today().year + 1}.",
        "Desert Letters, 12:2131, 2001.",
        "arXiv:1412.6980, 2014.",
        "arXiv:1901.012 34, 2019.",
        "2001. doi: 10.5555/ dunes.12",
        "2001. https://doi.org/10. 5555/dunes",
    ],
)
def test_a_sound_entry_has_no_finding_wherever_its_lines_break(ending):
    assert said_of(ending) == []


@pytest.mark.parametrize(
    ("ending", "fault"),
    [
        ("Desert Letters, 2119.", "The year 2119 lies in the future."),
        ("arXiv:1913.01234, 2019.", "not a year and month"),
        ("arXiv:1901.0123, 2019.", "have 5 digits"),
        ("arXiv:2305.XXXXX, 2023.", "have 5 digits"),
        ("2001. doi:10.55/dunes", "is not a DOI"),
    ],
)
def test_an_impossible_year_or_identifier_is_reported(ending, fault):
    (observation,) = said_of(ending)
    assert fault in observation


@given(st.lists(st.tuples(st.integers(1, 900), st.integers(0, 9)), min_size=1, max_size=8), st.sampled_from("-–"))
def test_any_run_of_numbers_and_ranges_is_read_back(spans, dash):
    printed = ", ".join(f"{low}{dash}{low + more}" if more else str(low) for low, more in spans)
    (mention,) = numbered(make_paper(f"Tides are well studied [{printed}]."))
    assert mention.numbers == tuple(number for low, more in spans for number in range(low, low + more + 1))


def test_a_year_inside_a_doi_does_not_excuse_a_future_one():
    year = date.today().year + 2
    entry = f"[7] Vale, C. ({year}). Wind and the drift of dunes. Desert Letters. doi:10.5555/dunes.2001.12"
    assert said("Tides are well studied [1-7].", [*NUMBERED, entry]) == [f"The year {year} lies in the future."]
