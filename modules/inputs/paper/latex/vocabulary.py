"""What the commands and environments of LaTeX and its usual packages take and print."""

from functools import cache


def _table(groups: dict[str, str], lead: str = "\\") -> dict[str, str]:
    return {lead + name: value for value, names in groups.items() for name in names.split()}


def commands(names: str) -> frozenset[str]:
    return frozenset(f"\\{name}" for name in names.split())


SIGNATURES = _table(
    {
        "d": "vspace hspace pagestyle thispagestyle pagenumbering graphicspath hypersetup phantom hphantom vphantom "
        "index cline hhline noalign usetikzlibrary tikzset pgfplotsset lstset geometry urlstyle linespread setstretch "
        "theoremstyle hyphenation date icmltitlerunning titlerunning authorrunning shorttitle shortauthors "
        "icmlkeywords newlength arrayrulecolor sisetup selectlanguage fontfamily fontseries fontshape enlargethispage "
        "printAffiliationsAndNotice citestyle bibliographystyle acmConference acmYear acmDOI acmISBN setcopyright "
        "copyrightyear journal noopsort Description rowfont orcidlink orcid captionfont stepcounter",
        "od": "includegraphics includesvg includepdf captionsetup rowcolor cellcolor columncolor todo marginpar "
        "setlist ccsdesc lstinputlisting usepackage documentclass fancyhead fancyfoot pagecolor",
        "o": "toprule midrule bottomrule addlinespace linebreak pagebreak nopagebreak footnotemark hdashline",
        "dd": "setlength addtolength markboth colorlet icmlsetsymbol numberwithin counterwithin "
        "pdfbookmark lstdefinestyle addtocontents",
        "odd": "rule",
        "ddd": "definecolor addcontentsline crefname Crefname specialrule",
        "dod": "newcolumntype",
        "dk": "adjustbox hyperlink hypertarget foreignlanguage bibinfo bibfield",
        "odk": "colorbox rotatebox multirowcell",
        "ooodk": "parbox",
        "dok": "raisebox",
        "ddk": "resizebox fcolorbox",
        "ododok": "multirow",
        "ook": "makebox framebox",
        "ok": "hyperref makecell thead shortstack twocolumn smash",
        "kd": "texorpdfstring",
        "dkd": "ifthenelse iftoggle ifbool IfFileExists",
    }
)

ENVIRONMENT_SIGNATURES = _table(
    {
        "o": "figure table algorithm algorithmic itemize enumerate description compactitem compactenum "
        "tcolorbox mdframed sidewaystable sidewaysfigure threeparttable tablenotes",
        "od": "tabular longtable array subfigure subtable tabu NiceTabular tblr talltblr longtblr",
        "dod": "tabularx tabulary tabular*",
        "oood": "minipage",
        "odod": "wrapfigure wraptable",
        "d": "multicols adjustbox spacing thebibliography alignat otherlanguage",
        "dd": "list adjustwidth CSLReferences",
    },
    lead="",
)
LENGTHS = commands(
    "vskip hskip kern mkern penalty looseness tabcolsep itemsep parskip parindent arraycolsep baselineskip"
)
BOLD_COMMANDS = commands("textbf mathbf bm boldsymbol pmb")
BOLD_SWITCHES = commands("bf bfseries boldmath")
ACCENTS = {
    f"\\{name}": mark
    for name, mark in zip(
        [*"'`^\"~=.uvHckrdb", "hat", "widehat", "tilde", "widetilde", "bar", "overline", "dot", "ddot", "check"],
        "\u0301\u0300\u0302\u0308\u0303\u0304\u0307\u0306\u030c\u030b\u0327\u0328\u030a\u0323\u0331"
        "\u0302\u0302\u0303\u0303\u0304\u0304\u0307\u0308\u030c",
        strict=True,
    )
}
SILENT_IN_MATHS = commands(
    "left right middle underbrace overbrace big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr Biggl Biggr limits "
    "nolimits nonumber notag displaystyle textstyle scriptstyle scriptscriptstyle rm it sf tt cal small "
    "footnotesize scriptsize tiny normalsize large relax xspace protect allowbreak hline qedhere hfill centering "
    "unboldmath"
)
_SYMBOLS = {
    "bmod": "mod",
    "lbrack": "[",
    "rbrack": "]",
    **{character: character for character in "%&#_${}"},
    **dict.fromkeys(
        [" ", ",", ";", ":", "quad", "qquad", "newline", "newblock", "hfill", "space", "enspace", "thinspace"], " "
    ),
    **dict.fromkeys(["!", "-", "/", "@"], ""),
    **dict.fromkeys(["and", "And", "AND"], ", "),
    **{"|": "‖", "LaTeX": "LaTeX", "TeX": "TeX", "BibTeX": "BibTeX", "i": "i", "j": "j", "epsilon": "ε", "dots": "…"},
    **{
        "le": "≤",
        "ge": "≥",
        "ne": "≠",
        "gets": "←",
        "lVert": "‖",
        "rVert": "‖",
        "lvert": "|",
        "rvert": "|",
        "sim": "∼",
    },
    **{"textbackslash": "\\", "textless": "<", "textgreater": ">", "textbar": "|", "textunderscore": "_", "slash": "/"},
    **{
        "checkmark": "✓",
        "coloneqq": ":=",
        "percent": "%",
        "textquotesingle": "'",
        "bibinitperiod": ".",
        "bibrangedash": "–",
    },
    **dict.fromkeys(["bibnamedelima", "bibnamedelimb", "bibnamedelimi"], " "),
    **{"eg": "e.g. ", "ie": "i.e. ", "etal": "et al. "},
}


@cache
def symbols() -> dict[str, str]:
    from pylatexenc.latex2text import get_default_latex_context_db

    known = {spec.macroname: spec.simplify_repl for spec in get_default_latex_context_db().iter_macro_specs()}
    plain = {
        name: text for name, text in known.items() if isinstance(text, str) and "%" not in text and name != "today"
    }
    return {f"\\{name}": text for name, text in (plain | _SYMBOLS).items()}
