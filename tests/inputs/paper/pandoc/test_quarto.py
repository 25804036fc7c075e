import json
import random

import pytest
from files import write_files

import paperaudit
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.inputs.paper.reader import read_paper

HEAD = "---\ntitle: Bees\nbibliography: refs.bib\n---\n\n"
BIB = """@article{moss19, author = {Moss, Ida and Reed, Tom}, title = {Hedges}, journal = {Ecology}, year = {2019}}
@book{unused, author = {Park, Min}, title = {Counts}, year = {2015}}"""


def read(tmp_path, text, name="a.qmd", **files):
    write_files(tmp_path, {name: text, "refs.bib": BIB, **files})
    return read_paper(str(tmp_path / name), Limits())


def texts(paper, kind="sentence"):
    return [passage.text for passage in paper.passages if passage.kind == kind]


def test_quarto(tmp_path):
    body = """# Counts {#sec-counts}

As @moss19 found [see @moss19, p. 3], CO~2~ rose by 10^3^.^[In spring.]
@fig-days, @tbl-sum and @eq-mean are in @sec-counts, with `r n` bees.

```{r}
#| label: fig-days
#| fig-cap: "Bees by day."
plot(the, the)
```

+-------+-------------+
| Site  | Bees        |
|       +------+------+
|       | May  | June |
+=======+======+======+
| Hedge |      | 12   |
+-------+------+------+

: All counts. {#tbl-sum}

$$ m = s / n $$ {#eq-mean}

{{< include _more.qmd >}}
"""
    paper = read(tmp_path, HEAD + body, **{"_more.qmd": "\n1. Hedges help.\n2. Grass does not."})
    assert [(item.text, item.place.path, item.place.line) for item in paper.passages] == [
        ("Bees", "a.qmd", 2),
        ("Counts", "a.qmd", 6),
        ("As Moss and Reed (2019) found (see Moss and Reed, 2019, p. 3), CO_2 rose by 10^3.", "a.qmd", 8),
        ("Figure 1, Table 1 and Equation 1 are in Section 1, with ⟨computed⟩ bees.", "a.qmd", 9),
        ("In spring.", "a.qmd", 8),
        ("Figure 1: Bees by day.", "a.qmd", 13),
        ("Table 1: All counts.", "a.qmd", 25),
        ("Site | Bees |", "a.qmd", 18),
        ("| May | June", "a.qmd", 20),
        ("Hedge | | 12", "a.qmd", 22),
        ("m = s / n (1)", "a.qmd", 27),
        ("Hedges help.", "_more.qmd", 2),
        ("Grass does not.", "_more.qmd", 3),
        ("References", "refs.bib", 1),
        ("Ida Moss, Tom Reed. Hedges. Ecology. 2019.", "refs.bib", 1),
    ]
    assert paper.tables[0].covered() == {(1, 0): (0, 0), (0, 2): (0, 1)}
    assert [passage.marker for passage in paper.passages if passage.marker] == ["1.", "2."]
    assert not paper.is_whole


def test_bookdown_and_raw_latex(tmp_path):
    body = r"""(ref:days) Bees by *day*.

```{r days, fig.cap="(ref:days)"}
plot(x)
```

```{r sums}
knitr::kable(x, caption = "All counts.")
```

\begin{table}
\caption{Sites.}\label{sites}
\begin{tabular}{ll} Hedge & 12 \\ Grass & 7 \end{tabular}
\end{table}

See Figure \@ref(fig:days), Table \@ref(tab:sums), Table \ref{sites} and Figure \@ref(fig:lost).
"""
    paper = read(tmp_path, HEAD + body, "a.Rmd")
    assert texts(paper, "caption") == ["Figure 1: Bees by day.", "Table 1: All counts.", "Table 2: Sites."]
    assert texts(paper, "row") == ["Hedge | 12", "Grass | 7"]
    assert texts(paper) == ["See Figure 1, Table 1, Table 2 and Figure ?@fig:lost."]


@pytest.mark.parametrize(
    ("head", "text", "files", "accused"),
    [
        (HEAD, "Bees hide [@moss19; @mos19].", {}, "?@mos19"),
        (HEAD, "It is in @fig-lost.", {}, "?@fig-lost"),
        (HEAD, "It is in @tbl-far.\n\n```{r}\ncat(readLines('tables/sites.tex'))\n```", {}, None),
        ("", "Bees hide [@mos19].", {"_quarto.yml": "bibliography: refs.bib"}, "?@mos19"),
        ("", "Bees hide [@mos19].", {}, None),
        (HEAD.replace("refs.bib", "[refs.bib, lost.bib]"), "Bees hide [@mos19].", {}, None),
        (HEAD, "It is in @fig-far.", {"_quarto.yml": "book: {chapters: [a.qmd, b.qmd]}"}, None),
        (HEAD, "It is in @fig-far.\n\n{{< include lost.qmd >}}", {}, None),
        (HEAD, "It is in @tbl-made.\n\n```{r}\ncat('{#tbl-made}')\n```", {}, None),
        (HEAD, "Bees hide [@lund].", {"_metadata.yml": "bibliography: more.bib"}, None),
        (HEAD, "Bees hide [@doi:10.1234/bees].", {}, None),
        (HEAD, "Write to ida@moss.org. <!-- @lost --> `@lost`", {}, None),
        (HEAD, "It is in @fig-far.\n\n```{r}\nrender_appendix('appendix.Rmd')\n```", {}, None),
    ],
    ids=range(13),
)
def test_a_key_is_accused_only_if_it_is_surely_unset(tmp_path, head, text, files, accused):
    write_files(tmp_path, {"a.qmd": head + text, "refs.bib": BIB, **files})
    findings = paperaudit.check(tmp_path / "a.qmd", checks=["writing"]).findings
    assert [finding.observation.split("”")[0][1:] for finding in findings] == ([accused] if accused else [])


def test_a_bibliography_may_be_csl_and_lie_in_the_project(tmp_path):
    work = {
        "id": "lund",
        "type": "book",
        "title": "Ovens",
        "author": [{"family": "Lund"}],
        "issued": {"date-parts": [[2021]]},
    }
    text = "---\nbibliography: ../refs.json\n---\nDry them [@lund]."
    outside = read(tmp_path, text, "paper/a.md", **{"refs.json": json.dumps([work])})
    assert (texts(outside), [item.part for item in outside.unread]) == (["Dry them [@lund]."], ["../refs.json"])
    assert texts(read(tmp_path, text, "paper/a.md", **{"bees.Rproj": ""})) == ["Dry them (Lund, 2021)."]


@pytest.mark.parametrize(
    ("text", "cause"), [("{{< include a.qmd >}}", "includes itself"), ("---\na: b: [\n---\nText.", "YAML")]
)
def test_a_bad_file_names_the_cause(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, text)


def test_a_project_as_a_folder(tmp_path):
    write_files(tmp_path, {"a.qmd": "{{< include _b.qmd >}}", "_b.qmd": "Bees hide.", "README.qmd": "Run it."})
    assert texts(read_paper(str(tmp_path), Limits())) == ["Bees hide."]


def test_every_sentence_is_found_on_its_line_among_any_markup(tmp_path):
    chance = random.Random(3)
    words = ["the", "bees", "of", "a", "hedge", "were", "counted", "in", "each", "season", "by", "two", "people"]
    markup = ["<!-- the bees were counted -->", "```{r}\nthe(bees)\n```", "$$x$$", "| the | bees |\n|-|-|\n| of | a |"]
    frames = ["{}", "- {}", "> {}", "**{}**", "[{}](http://the.bees/of)", "::: note\n{}\n:::", "{} [@moss19]"]
    sentences = [f"Then {' '.join(chance.choices(words, k=6))} on day {day}" for day in range(150)]
    blocks = (f"{chance.choice(frames).format(sentence)}\n\n{chance.choice(markup)}" for sentence in sentences)
    source = HEAD + "\n\n".join(blocks)
    found = [passage for passage in read(tmp_path, source).passages if passage.kind == "sentence"]
    lines = source.split("\n")
    assert all(sentence in lines[item.place.line - 1] for sentence, item in zip(sentences, found, strict=True))
