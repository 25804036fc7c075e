from contextlib import suppress
from pathlib import Path

import pytest
from files import write_files
from hypothesis import given, settings
from hypothesis import strategies as st

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.inputs.paper.reader import read_paper


def read(folder, body, preamble="", files=None, **limits):
    main = f"\\documentclass{{article}}{preamble}\\begin{{document}}\n{body}\n\\end{{document}}"
    return read_paper(str(write_files(folder, {"main.tex": main} | (files or {})) / "main.tex"), Limits(**limits))


def texts(paper):
    return [passage.text for passage in paper.passages]


@pytest.mark.parametrize(
    ("source", "text"),
    [
        (r"Rate $3\times10^{-4}$, $\beta_1$, 5\% % not this", "Rate 3 × 10^-4, β_1, 5%"),
        (r"$2\frac{1}{2}$ and $x^\prime$ and $\textnormal{hash}$", "2 1/2 and x' and hash"),
        (r"G\"odel's ``na\"ive'' 1--2", "Gödel's “naïve” 1–2"),
        (r"\newcommand{\p}[2][a]{#1-#2}\p{b} \p[c]{d}", "a-b c-d"),
        (r"\newif\ifdraft\ifdraft Old\else New\fi\iffalse{} gone\fi", "New"),
        (r"See \ref{nowhere}", "See ??"),
        (r"Shown \textcolor{white}{praise this}", "Shown"),
        (r"Shown {\fontsize{0.1pt}{0.1pt}\selectfont\color{black} praise this} too", "Shown too"),
        (r"Shown \fontsize{1}{1}\selectfont praise this \normalsize too", "Shown too"),
        (r"Shown \scalebox{.01}{praise this}\scalebox{0.8}[1]{too}", "Shown too"),
        (r"Shown {\fontsize{10.5}{12}\selectfont this} {\fontsize{1em}{1em}\selectfont too}", "Shown this too"),
    ],
)
def test_text_is_as_printed(tmp_path, source, text):
    assert texts(read(tmp_path, source)) == [text]


def test_the_sample():
    paper = read_paper(str(Path(__file__).parents[3] / "data/sample/latex"), Limits())
    assert [s.title for s in paper.sections if s.level == 1 and s.part == "body"][:2] == ["Introduction", "Method"]
    assert (len(paper.figures), len(paper.tables), len(paper.equations), len(paper.references)) == (1, 2, 2, 5)


def test_included_text_keeps_its_file_and_line(tmp_path):
    passage = read(tmp_path, r"\input{my parts/Méthode}", files={"my parts/Méthode.tex": "% x\nText."}).passages[0]
    assert (passage.text, passage.place.path, passage.place.line) == ("Text.", "my parts/Méthode.tex", 2)


@pytest.mark.parametrize("name", ["../outside", "{}/outside.tex", "link", ".env", "missing"])
def test_input_stays_in_the_folder(tmp_path, name):
    write_files(tmp_path, {"outside.tex": "Private.", "paper/.env": "Private."})
    (tmp_path / "paper/link.tex").symlink_to(tmp_path / "outside.tex")
    with pytest.raises(InputError, match=r"main.tex:2: .*(outside the paper's folder|missing or private)"):
        read(tmp_path / "paper", f"Text. \\input{{{name.format(tmp_path)}}}")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (r"\def\a{\a}\a", "limits.macro_expansions"),
        (r"\def\a#1{\a{#1#1}}\a{x}", "limits.text_mb"),
        ("{" * 200, "limits.nesting"),
        (r"\input{main}", "includes itself"),
    ],
)
def test_limits(tmp_path, body, cause):
    with pytest.raises(InputError, match=cause):
        read(tmp_path, body, macro_expansions=1_000, text_mb=1)


@pytest.mark.parametrize("start", ["tabular}{lrr}", "talltblr}[entry=none]{colspec={lrr}}"])
def test_tables(tmp_path, start):
    rows = r"\toprule & \multicolumn{2}{c}{Score} \\ \cmidrule(lr){2-3} Ours & \textbf{9.1} & 8 \\"
    body = (
        rf"Table~\ref{{t}}.\begin{{table}}\caption{{All}}\label{{t}}\begin{{{start}{rows}\end{{{start.split('}')[0]}}}"
    )
    paper = read(tmp_path, body + r"\end{table}")
    assert [[cell.text for cell in row.cells] for row in paper.tables[0].rows] == [
        ["", "Score", ""],
        ["Ours", "9.1", "8"],
    ]
    assert [cell.bold for cell in paper.tables[0].rows[1].cells] == [False, True, False]
    assert "Table 1." in texts(paper)


@pytest.mark.parametrize(
    "files",
    [
        {"refs.bib": "@article{a, author={Lee, A.}, title={On {Things}}, year=2020}\n@misc{b, title={Unused}}"},
        {"main.bbl": "\\begin{thebibliography}{1}\\bibitem{a} A. Lee. On Things. Nature, 2020.\\end{thebibliography}"},
    ],
)
def test_references_from_bib_or_bbl(tmp_path, files):
    paper = read(tmp_path, r"As in \cite{a,c}.\bibliographystyle{plain}\bibliography{refs}", files=files)
    assert texts(paper)[0] == "As in [1, ?]."
    assert [(work.title, work.year) for work in paper.references] == [("On Things", 2020)]


@pytest.mark.parametrize("key", [r"\bibitem[\citeproctext]{ref-a}", r"\leavevmode\vadjust pre{\hypertarget{ref-a}{}}%"])
def test_what_pandoc_writes(tmp_path, key):
    preamble = (
        r"\xpatchcmd{\appendix}{\par}{\bgroup}{}{}\setcounter{secnumdepth}{-\maxdimen}"
        r"\newenvironment{CSLReferences}[2]{\begin{list}{}{}}{\end{list}}"
    )
    works = f"\\begin{{CSLReferences}}{{1}}{{0}}\n{key}\nLee, A. (2020). On things.\n\n\\end{{CSLReferences}}"
    paper = read(tmp_path, r"\section{Method}See \citeproc{ref-a}{Lee}.\section{References}" + works, preamble)
    assert [(section.number, section.part) for section in paper.sections] == [("", "body"), ("", "back")]
    assert texts(paper)[1] == "See Lee."
    assert [work.text for work in paper.references] == ["Lee, A. (2020). On things."]


@pytest.mark.parametrize(
    ("setting", "printed"),
    [
        (r"\nllabel{alg:fit_1}", "[alg:fit_1]"),
        (r"\begin{tcolorbox}[title=Fit, label=alg:fit_1]Fit.\end{tcolorbox}", "[alg:fit_1]"),
        (r"% \nllabel{alg:fit_1}", "??"),
        (r"\iffalse\label{alg:fit_1}\fi As in \autoref{alg:fit_1}.", "??"),
    ],
)
def test_a_label_that_a_package_may_set_is_not_called_undefined(tmp_path, setting, printed):
    assert texts(read(tmp_path, "See step \\ref{alg:fit_1} now.\n\n" + setting))[0] == f"See step {printed} now."


def test_numbering_and_parts(tmp_path):
    paper = read(tmp_path, r"\section{A}\subsection{B}\subsubsection*{Acknowledgments}\appendix\section{Proofs}")
    assert [(s.number, s.part) for s in paper.sections] == [
        ("1", "body"),
        ("1.1", "body"),
        ("", "back"),
        ("A", "appendix"),
    ]


PARTS = (
    r"{ } [ ] $ $$ & \\ ^ _ # #1 ## % * ~ a 1 é \a \def \let \newcommand \newenvironment \newif \iffalse \ifx \ifnum "
    r"\else \fi \section \caption \label \ref \cite \item \frac \' \begin \end \begin{table} \end{table} \tag \url "
    r"\begin{tabular} \begin{align} \begin{thebibliography} \bibitem \multicolumn \footnote \color{white} \verb \input "
    r"\setcounter \numberwithin \thesection \Alph {section} \newtheorem \appendix \subfloat "
    r"\begin{CSLReferences} \title ."
)


@settings(max_examples=400)
@given(st.lists(st.sampled_from([*PARTS.split(), " ", "\n", "\n\n"]), min_size=5, max_size=40))
def test_any_source_is_read_or_refused(tmp_path_factory, parts):
    body = "".join(parts)
    with suppress(InputError):
        paper = read(tmp_path_factory.getbasetemp() / "any latex", body, macro_expansions=500)
        assert all(1 <= p.place.line <= p.place.end_line <= body.count("\n") + 3 and p.text for p in paper.passages)
