import shutil

import pymupdf
import pytest
from audits import stored_finding
from builders import DATA, make_paper, make_repo
from pdfs import Sheets

from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.records.evidence import CodeEvidence
from paperaudit.modules.inputs.paper.reader import read_paper
from paperaudit.modules.results.report.html.listings import listings
from paperaudit.modules.results.report.html.marks import highlights, segments
from paperaudit.modules.results.report.html.maths import listed, prose, scripts
from paperaudit.modules.results.report.html.sheets import kept_sheets

PDF = DATA / "sample" / "paper.pdf"


def test_every_highlight_lies_on_its_quote(tmp_path):
    paper = read_paper(str(PDF), Limits())
    anchors = PaperAnchors(paper)
    plain = [item.text.split() for item in paper.passages if item.kind == "sentence" and item.text.isascii()]
    quotes = [anchors.find(" ".join(words[2:-2])) for words in plain if len(words) > 9]
    findings = [stored_finding(id=str(number), evidence=(quote,)) for number, quote in enumerate(quotes)]
    under = dict.fromkeys(findings, "")
    with pymupdf.open(PDF) as document:
        for page, lights in sorted(highlights(paper, kept_sheets(paper, tmp_path), findings).items()):
            words = document[page - 1].get_text("words")
            centres = [(pymupdf.Point((w[0] + w[2]) / 2, (w[1] + w[3]) / 2), w[4]) for w in words]
            for light in lights:
                covered = (text for box in light.boxes for at, text in centres if at in pymupdf.Rect(box))
                under[light.mark.finding] += squash("".join(covered))
    assert len(under) > 15
    assert list(under.values()) == [squash(quote.quote) for quote in quotes]


def test_a_pdf_that_changed_is_not_shown_under_old_highlights(tmp_path):
    copy = shutil.copy(PDF, tmp_path)
    paper = read_paper(copy, Limits())
    shutil.copy(DATA / "sample-corrected" / "paper.pdf", copy)
    assert kept_sheets(paper, tmp_path) == []


def test_overlapping_quotes_share_their_words():
    paper = make_paper("We train for 20 epochs.", "Then we stop.")
    quotes = map(PaperAnchors(paper).find, ("train for 20", "20 epochs. Then we"))
    findings = [stored_finding(id=name, evidence=(quote,)) for name, quote in zip("ab", quotes, strict=True)]
    cut = [
        (part.text, [mark.finding.id for mark in part.marks]) for parts in segments(paper, findings) for part in parts
    ]
    assert [part for part in cut if part[1]] == [
        ("train for ", ["a"]),
        ("20", ["a", "b"]),
        (" epochs.", ["b"]),
        ("Then we", ["b"]),
    ]


def test_a_long_file_is_cut_to_the_lines_around_the_citation():
    cited = CodeEvidence(path="a.py", line=20_000, end_line=20_001, quote="x\nx")
    lines = listings(make_repo({"a.py": "x\n" * 50_000}), [stored_finding(evidence=(cited,))])["a.py"]
    assert len(lines) < 10_000
    assert lines[0].after_gap
    assert [line.number for line in lines if line.accused] == [20_000, 20_001]


@pytest.mark.parametrize(
    ("text", "html"),
    [
        ("3×10^-4 and β_1", "3×10<sup>-4</sup> and β<sub>1</sub>"),
        ("x_i^(n+1).", "x<sub>i</sub><sup>n+1</sup>."),
        ("batch_size, n_hidden_units, n_estimators, add_(x)", "batch_size, n_hidden_units, n_estimators, add_(x)"),
        ("arg min _(x ∈ X) {s}_K, log_2, max_len", "arg min<sub>x ∈ X</sub> {s}<sub>K</sub>, log<sub>2</sub>, max_len"),
        ("`a_b < c`", "<code>a_b &lt; c</code>"),
        (r"$\alpha_t$ costs $5 or $6", "α<sub>t</sub> costs $5 or $6"),
        ("\x1b[2J", r"\x1b[2J"),
    ],
)
def test_maths_is_readable_and_names_are_left_alone(text, html):
    assert prose(text) == html


def test_the_papers_own_text_knows_its_identifiers_and_its_displays():
    assert scripts("d_model, n_estimators", ["n_estimators"]) == "d<sub>model</sub>, n_estimators"
    shown = scripts("PC_(t+1) = n_jobs ; + f(x; θ)^2", ["n_jobs"], displayed=True)
    assert shown == "PC<sub>t+1</sub> = n_jobs\n+ f(x; θ)<sup>2</sup>"


def test_the_items_of_a_joined_finding_get_a_line_each():
    assert listed("2 errors: (1) Eq. (2) Has a slip. (2) “Teh” is wrong.").splitlines() == [
        "2 errors:",
        "(1) Eq. (2) Has a slip.",
        "(2) “Teh” is wrong.",
    ]


def test_a_watermark_does_not_stretch_a_highlight(tmp_path):
    sheets = Sheets().prose().line("The gauges were read at noon by two of us.").prose()
    middle = pymupdf.Point(120, sheets.y - 88)
    sheets.put(middle.x - 60, middle.y + 12, "DRAFT", size=40, morph=(middle, pymupdf.Matrix(45)), fill_opacity=0.2)
    paper = sheets.read(tmp_path)
    finding = stored_finding(evidence=(PaperAnchors(paper).find("The gauges were read at noon by two of us."),))
    [[light]] = highlights(paper, kept_sheets(paper, tmp_path), [finding]).values()
    assert [round(bottom - top) for _, top, _, bottom in light.boxes] == [10]
