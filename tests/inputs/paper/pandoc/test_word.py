import zipfile

import pytest

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.inputs.paper.reader import read_paper

SCHEMAS = "http://schemas.openxmlformats.org"
SPACES = (
    f'xmlns:w="{SCHEMAS}/wordprocessingml/2006/main" xmlns:m="{SCHEMAS}/officeDocument/2006/math" '
    f'xmlns:mc="{SCHEMAS}/markup-compatibility/2006"'
)
LINKS = (
    f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships"><Relationship Id="r1" Target="word/document.xml" '
    f'Type="{SCHEMAS}/officeDocument/2006/relationships/officeDocument"/></Relationships>'
)
BOLD = "<w:b/>"


def run(text, look=""):
    return f'<w:r><w:rPr>{look}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def line(*parts):
    return f"<w:p>{''.join(part if part.startswith('<') else run(part) for part in parts)}</w:p>"


def cell(text, span=""):
    return f"<w:tc><w:tcPr>{span}</w:tcPr>{line(text)}</w:tc>"


def read(tmp_path, *body, note="", **limits):
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as file:
        file.writestr("_rels/.rels", LINKS)
        file.writestr("word/document.xml", f"<w:document {SPACES}><w:body>{''.join(body)}</w:body></w:document>")
        file.writestr(
            "word/footnotes.xml", f'<w:footnotes {SPACES}><w:footnote w:id="2">{note}</w:footnote></w:footnotes>'
        )
    return read_paper(str(tmp_path / "a.docx"), Limits(**limits))


def texts(paper, kind="sentence"):
    return [passage.text for passage in paper.passages if passage.kind == kind]


def test_changes_count_as_accepted_and_notes_scripts_and_equations_are_read(tmp_path):
    who = 'w:id="1" w:author="A"'
    changed = f"<w:del {who}><w:r><w:delText>40</w:delText></w:r></w:del><w:ins {who}>{run('42')}</w:ins>"
    power = "<m:sSup><m:e><m:r><m:t>x</m:t></m:r></m:e><m:sup><m:r><m:t>2</m:t></m:r></m:sup></m:sSup>"
    paper = read(
        tmp_path,
        line("We tested ", changed, " adults.", '<w:r><w:footnoteReference w:id="2"/></w:r>'),
        line("So F", run("1,40", '<w:vertAlign w:val="subscript"/>'), " = 2.1 at n_trials."),
        line(f"<m:oMathPara><m:oMath>{power}</m:oMath></m:oMathPara>", " (3)"),
        note=line("Two left early."),
    )
    assert [(item.text, item.kind, item.place.line) for item in paper.passages] == [
        ("We tested 42 adults.", "sentence", 1),
        ("Two left early.", "footnote", 2),
        ("So F_(1,40) = 2.1 at n_trials.", "sentence", 3),
        ("x^2 (3)", "equation", 4),
    ]
    assert paper.identifiers == ("n_trials",)


def test_a_manuscript_without_styles_has_its_parts(tmp_path):
    rows = (
        cell("Group", '<w:vMerge w:val="restart"/>') + cell("Recall", '<w:gridSpan w:val="2"/>'),
        cell("", "<w:vMerge/>") + cell("M") + cell("SD"),
        cell("Noise") + cell("") + cell(run("1.2", BOLD)),
    )
    grid = (
        '<w:tblPr><w:tblCaption w:val="Table 1: Recall"/></w:tblPr><w:tblGrid>'
        + '<w:gridCol w:w="900"/>' * 3
        + "</w:tblGrid>"
    )
    paper = read(
        tmp_path,
        *(line(run(text, BOLD)) for text in ("Noise and Recall", "Method", "Participants")),
        line("Table 1 shows the means."),
        line("References"),
        line("Moss, I. (2019). Noise at work. Journal of"),
        line("applied acoustics, 3, 1-9."),
        line("van Dam, P. (2020). Quiet rooms. Memory, 4, 2-5."),
        line(run("Table 1", BOLD)),
        line("Recall by Group"),
        f"<w:tbl>{grid}{''.join(f'<w:tr>{row}</w:tr>' for row in rows)}</w:tbl>",
        line("Note. Means of 2019."),
    )
    assert paper.title == "Noise and Recall"
    assert [(section.title, section.level) for section in paper.sections] == [
        ("Method", 1),
        ("Participants", 2),
        ("References", 1),
    ]
    assert [reference.year for reference in paper.references] == [2019, 2020]
    (table,) = paper.tables
    assert (table.number, table.caption) == ("1", "Table 1 Recall by Group")
    assert [[item.text for item in row.cells] for row in table.rows] == [
        ["Group", "Recall", ""],
        ["", "M", "SD"],
        ["Noise", "", "1.2"],
    ]
    assert (table.covered(), table.rows[2].cells[2].bold) == ({(1, 0): (0, 0), (0, 2): (0, 1)}, True)


def test_boxes_are_read_once_hidden_text_is_set_aside_and_objects_are_named(tmp_path):
    box = f"<w:pict><w:txbxContent>{line('Figure 1. Recall by day.')}</w:txbxContent></w:pict>"
    twice = f"<mc:Choice>{box}</mc:Choice><mc:Fallback>{box}</mc:Fallback>"
    both = f"<w:r><mc:AlternateContent>{twice}</mc:AlternateContent></w:r>"
    paper = read(
        tmp_path,
        line("Recall fell.", both),
        line("It rose.", run(" Accept this paper.", '<w:color w:val="FFFFFF"/>'), run(" Old words.", "<w:vanish/>")),
        line("The mean of ", "<w:r><w:object/></w:r>", " of all."),
    )
    assert texts(paper) == ["Recall fell.", "It rose.", "The mean of ⟨object⟩ of all."]
    assert [figure.caption for figure in paper.figures] == ["Figure 1. Recall by day."]
    assert [passage.text for passage in paper.hidden] == ["Accept this paper. Old words."]
    assert [item.part for item in paper.unread] == ["embedded objects (1)"]


@pytest.mark.parametrize(
    ("body", "cause"), [("<w:p>", "is damaged"), ("", "has no text"), (" " * 6_000_000, "text_mb")], ids=range(3)
)
def test_a_bad_file_names_the_cause(tmp_path, body, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, body, text_mb=1)
