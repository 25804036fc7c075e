import shutil

import pymupdf
import pytest
from audits import stored_finding
from builders import DATA
from pdfs import Sheets

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.evidence import CodeEvidence, RegionEvidence
from paperaudit.modules.pipeline import run
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.record.folder import draw, publish
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.results.report import comments
from paperaudit.modules.results.triage.decisions import record_note, record_verdict

SLIP = "We dried each of the the leaves for two days."


def checked(paper, *supplements, **config):
    config = load_config(overrides={"checks": ["writing"], **config})
    return run.check(Request(paper=str(paper), supplements=tuple(map(str, supplements)), config=config))


def annotations(file):
    """The page, kind and comment of each, and the words under it."""
    found = []
    with pymupdf.open(file) as document:
        for page in document:
            for item in page.annots():
                under = [w[4] for w in page.get_text("words") if pymupdf.Point(w[0] + 3, w[3] - 5) in item.rect]
                found.append((page.number + 1, item.type[1], item.info["content"], " ".join(under)))
    return found


@pytest.fixture
def paper(tmp_path):
    return Sheets().prose().line(SLIP).prose().save(tmp_path)


def test_a_rejection_leaves_no_trace_and_other_decisions_draw_nothing(paper, tmp_path):
    out, file = tmp_path / "out", tmp_path / "out/annotated.pdf"
    audit = publish(checked(paper), out).audit
    [(page, kind, comment, under)], [finding] = annotations(file), audit.findings
    assert (page, kind, under) == (1, "Highlight", finding.evidence[0].quote)
    assert finding.observation in comment
    assert finding.suggestion in comment

    paper.unlink()
    first = file.stat().st_mtime_ns
    record_note(audit, out, finding.id, "Between us.", "me")
    draw(out)
    assert file.stat().st_mtime_ns == first

    record_verdict(audit, out, finding.id, "reject", "me")
    draw(out)
    with pymupdf.open(file) as document:
        assert not any("Highlight" in document.xref_object(n) for n in range(1, document.xref_length()))
    record_verdict(audit, out, finding.id, "accept", "me")
    draw(out)
    assert [item[2] for item in annotations(file)] == [comment]


def test_a_turned_and_cropped_page(tmp_path):
    sheets = Sheets().prose().line(SLIP).prose()
    with pymupdf.open() as document:
        page = document.new_page(width=792, height=612)
        page.show_pdf_page(page.rect, sheets.document, rotate=90)
        page.set_cropbox(pymupdf.Rect(30, 20, 780, 600))
        page.set_rotation(90)
        document.save(tmp_path / "paper.pdf")
    publish(checked(tmp_path / "paper.pdf"), tmp_path / "out")
    with pymupdf.open(tmp_path / "out/annotated.pdf") as document:
        page = document[0]
        [mark], [words] = page.annots(), page.search_for("the the")
        assert (words.tl + words.br) / 2 in mark.rect
        assert mark.rect.width < 25


def test_supplements_follow_the_paper_or_become_notes(paper, tmp_path):
    (tmp_path / "si").mkdir()
    more = Sheets().line("Leaves were picked at dawn.").turn().line("Then we weighed all all of the the stems.")
    (tmp_path / "extra.md").write_text("# Roots\n\nWe washed the the roots.\n")
    publish(checked(paper, more.save(tmp_path / "si"), tmp_path / "extra.md"), tmp_path / "out")
    found = annotations(tmp_path / "out/annotated.pdf")
    assert any(page == 3 and "the the stems" in under for page, _, _, under in found)
    assert any(page == 1 and "extra.md:3" in comment for page, _, comment, _ in found)
    assert "We washed" in (tmp_path / "out/report.html").read_text()


def test_regions_are_framed_and_findings_in_the_code_alone_are_notes(paper, tmp_path):
    bundle = checked(paper)
    places = RegionEvidence(page=1, bbox=(70, 70, 200, 200)), CodeEvidence(path="a.py", line=4, end_line=4, quote="x=1")
    findings = tuple(stored_finding(id=item.kind, evidence=(item,)) for item in places)
    publish(bundle.model_copy(update={"audit": bundle.audit.model_copy(update={"findings": findings})}), tmp_path / "o")
    frame, note = annotations(tmp_path / "o/annotated.pdf")
    assert (frame[1], note[1]) == ("Square", "Text")
    assert "a.py:4: x=1" in note[2]


def test_a_readers_own_comments_are_neither_handed_on_nor_overwritten(tmp_path):
    sheets, out = Sheets().prose().line(SLIP).prose(), tmp_path / "out"
    sheets.page.add_text_annot((20, 20), "Reject this.")
    audit = publish(checked(sheets.save(tmp_path)), out).audit
    assert [item[1] for item in annotations(out / "annotated.pdf")] == ["Highlight"]
    with pymupdf.open(out / "annotated.pdf") as document:
        document[0].add_text_annot((20, 20), "My reply.")
        document.saveIncr()
    record_verdict(audit, out, audit.findings[0].id, "reject", "me")
    draw(out)
    assert annotations(out / "annotated.pdf") == []
    assert annotations(out / "annotated-edited-1.pdf")[-1][2] == "My reply."


def test_a_pdf_that_names_an_object_that_it_lacks(paper, tmp_path):
    with pymupdf.open(paper) as document:
        lost = document.get_new_xref()
        document.update_object(document.get_new_xref(), "<<>>")
        document.xref_set_key(document.pdf_catalog(), "Outlines", f"{lost} 0 R")
        document.save(tmp_path / "odd.pdf")
    publish(checked(tmp_path / "odd.pdf"), tmp_path / "out")
    assert len(annotations(tmp_path / "out/annotated.pdf")) == 1


def test_a_pdf_that_cannot_be_copied_still_has_its_report(paper, tmp_path, monkeypatch):
    tries = []

    def refuse(*_):
        tries.append(1)
        raise InputError("damaged")

    monkeypatch.setattr(comments, "joined", refuse)
    publish(checked(paper), tmp_path / "out")
    draw(tmp_path / "out")
    assert (tmp_path / "out/report.html").exists()
    assert (list((tmp_path / "out").glob("*.pdf")), tries) == ([], [1])


def test_no_pages_takes_it_away(paper, tmp_path):
    publish(checked(paper), tmp_path / "out")
    publish(checked(paper, report={"pages": False}), tmp_path / "out")
    assert list((tmp_path / "out").glob("*.pdf")) == []


def test_a_paper_of_that_name_in_the_folder_is_left_alone(tmp_path):
    paper = shutil.copy(DATA / "sample/paper.pdf", tmp_path / "annotated.pdf")
    publish(checked(paper), tmp_path)
    assert paper.read_bytes() == (DATA / "sample/paper.pdf").read_bytes()
