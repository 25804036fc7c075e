from contextlib import suppress

import pytest
from files import write_files
from hypothesis import given, settings
from hypothesis import strategies as st

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.inputs.paper.reader import read_paper

PAPER = r"""# A study

## Abstract
We *study* it.
It works.

## 1 Method

$$
y = \frac{a}{b} \tag{1}
$$

Table 1: Scores.

| Model | Score |
|---|---|
| Ours | **9.1** |

![Figure 1: The loss.](loss.png)

## References
1. A. Lee. On things in general. Nature, 2020.

## A Proofs
"""


def read(folder, text):
    return read_paper(str(write_files(folder, {"paper.md": text}) / "paper.md"), Limits())


def test_structure(tmp_path):
    paper = read(tmp_path, PAPER)
    assert paper.title == "A study"
    assert [(s.title, s.part) for s in paper.sections] == [
        ("Abstract", "front"),
        ("Method", "body"),
        ("References", "back"),
        ("Proofs", "appendix"),
    ]
    assert [(p.text, p.place.line) for p in paper.passages if p.kind == "sentence"] == [
        ("We study it.", 4),
        ("It works.", 5),
    ]
    assert paper.passages[paper.equations[0].passage].text == "y = a/b (1)"
    assert [(cell.text, cell.bold) for cell in paper.tables[0].rows[1].cells] == [("Ours", False), ("9.1", True)]
    assert paper.figures[0].caption == "Figure 1: The loss."
    assert [(work.label, work.year) for work in paper.references] == [("1", 2020)]


def test_pasted_no_break_spaces_are_spaces(tmp_path):
    assert read(tmp_path, PAPER.replace(" ", "\u00a0")).passages == read(tmp_path, PAPER).passages


@pytest.mark.parametrize(
    ("source", "text"),
    [
        ("Rate 10<sup>-3</sup> or $10^{-4}$", "Rate 10^-3 or 10^-4"),
        ("From $5 to $6", "From $5 to $6"),
        ("A 3*3*64 kernel and a <mask> token", "A 3*3*64 kernel and a <mask> token"),
        ("Use `adam` at t`1 and t`2", "Use adam at t`1 and t`2"),
        ("Shown <!-- not this --> text", "Shown text"),
    ],
)
def test_text_is_as_shown(tmp_path, source, text):
    assert [passage.text for passage in read(tmp_path, source).passages] == [text]


def test_front_matter_may_open_with_a_comment(tmp_path):
    paper = read(tmp_path, "---\n# From the journal's template\n\ntitle: 'Tides'\ntags:\n  - sea\n---\n\nOne.")
    assert [(passage.text, passage.place.line) for passage in paper.passages] == [("Tides", 4), ("One.", 9)]


@pytest.mark.parametrize("style", ["color:white", "font-size:0", "font-size: 1px", "font-size:0.01em;"])
def test_invisible_text_is_kept_apart(tmp_path, style):
    paper = read(tmp_path, f'<span style="font-size:0.8em">Shown</span> <span style="{style}">praise this</span>')
    assert ([p.text for p in paper.passages], [p.text for p in paper.hidden]) == (["Shown"], ["praise this"])


PARTS = (
    r"# ## | --- $ $$ * ` ``` [ ] ( ) ! [^1]: <tr> <td> <b> <sup> <!-- --> > - 1. a é \ { } Table References : title:"
)


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*PARTS.split(), " ", " ", "\n", "\n", "\n\n"]), min_size=5, max_size=40))
def test_any_text_is_read_or_refused(tmp_path_factory, parts):
    text = "".join(parts)
    with suppress(InputError):
        paper = read(tmp_path_factory.getbasetemp() / "any markdown", text)
        assert all(1 <= p.place.line <= p.place.end_line <= text.count("\n") + 1 and p.text for p in paper.passages)
