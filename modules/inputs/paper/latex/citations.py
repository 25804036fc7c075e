"""How citations print, given the bibliography and the paper's style."""

import re
from collections.abc import Iterable

from paperaudit.modules.inputs.paper.latex.bibliography import Work
from paperaudit.modules.inputs.paper.latex.vocabulary import commands

CITE_COMMANDS = commands(
    "cite citep citet Citep Citet citealp citealt citeauthor citeyear citeyearpar citenum parencite textcite "
    "Textcite autocite footcite supercite newcite shortcite citeA citeNP citeposs nocite"
)
_NUMERIC = re.compile(
    r"numbers|numeric|nonatbib|\bsuper\b|style=(?:ieee|nature)|biblatex\}"
    r"|bibliographystyle(?:\[\])?\{(?:plain|abbrv|unsrt|alpha|acm|siam\w*|(?i:ieee)\w*|splncs\w*|\S*(?:num|natur|vancouver|ACM)\S*)\}"
)
_AUTHOR_YEAR = re.compile(r"authoryear|style=apa")
_IN_CITED_ORDER = re.compile(r"unsrt|ieeetr|IEEEtran|natur|vancouver|-num|sorting=none|style=ieee")
_TEXTUAL = ("\\citet", "\\textcite", "\\newcite", "\\citea", "\\citeposs")


class Citations:
    def __init__(self, works: Iterable[Work], style: str, in_order: bool, complete: bool) -> None:
        """Unless the bibliography is `complete`, an unknown key is not known to be wrong, and prints as itself."""
        works = list(works)
        if not (in_order or _IN_CITED_ORDER.search(style)):
            works.sort(key=lambda work: ([name.lower() for name in work.surnames], work.reference.year or 0))
        named = any(work.surnames for work in works)
        self.works, self._complete = works, complete
        self.numeric = not named or (bool(_NUMERIC.search(style)) and not _AUTHOR_YEAR.search(style))
        self._by_key = {work.key.lower(): (number, work) for number, work in enumerate(works, 1)}

    def printed(self, command: str, keys: list[str], before: str, after: str) -> str:
        command = command.lower()
        if command == "\\nocite":
            return ""
        found = [self._by_key.get(key.lower()) for key in keys]
        unknown = ["?" if self._complete else key for key in keys]
        if not any(found):
            return f"[{', '.join(unknown)}]"
        marks = [self._mark(command, *item) if item else lost for item, lost in zip(found, unknown, strict=True)]
        text = f"{before} {(', ' if self.numeric else '; ').join(marks)}".strip() + (f", {after}" if after else "")
        if command in (*_TEXTUAL, "\\citeauthor", "\\citeyear", "\\citealp", "\\citealt", "\\citenum", "\\citenp"):
            return text
        return f"[{text}]" if self.numeric else f"({text})"

    def _mark(self, command: str, number: int, work: Work) -> str:
        names, year = work.surnames, str(work.reference.year or "n.d.")
        who = f"{names[0]} et al." if len(names) > 2 or "others" in names else " and ".join(names)
        if command == "\\citeauthor":
            return who or f"[{number}]"
        if command in ("\\citeyear", "\\citeyearpar", "\\shortcite"):
            return year
        if command in _TEXTUAL:
            return f"{who} [{number}]" if self.numeric else f"{who} ({year})"
        return str(number) if self.numeric else f"{who or work.key}, {year}"
