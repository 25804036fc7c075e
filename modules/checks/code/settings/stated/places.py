"""What a sentence is about, from its own names, its paragraph and the headings above it."""

import re
from dataclasses import replace

from paperaudit.modules.checks.code.settings.stated.statement import Statement
from paperaudit.modules.checks.code.settings.words import STAGE, phases, scope_words
from paperaudit.modules.core.records.paper import Paper, Passage

_PROPER = r"[A-Z][\w+]*(?:[-/.][\w+]+)*"
_NAMES = rf"(?:(?i:{STAGE.pattern})|{_PROPER}(?:(?:,? and |, | ){_PROPER})*)"
SCOPE = re.compile(rf"\b(?:[Ff]or|[Oo]n|[Ii]n(?= (?:the )?(?i:{STAGE.pattern}))) (?:the )?(?P<names>{_NAMES})")
_LEAD = re.compile(rf"(?:• )?(?:For|On|In) (?:the |all |our )?(?P<names>{_NAMES})")
_NAME = re.compile(rf"(?<=\s){_PROPER}|^\w+[A-Z\d][\w-]*|(?i:{STAGE.pattern})")
_RUN_IN = re.compile(r"(?:• )?(?P<names>[A-Z][\w-]*(?: [\w-]+){0,3})(?::|\.$)")
_SHORT_LINE = 20
"""Points by which a paragraph's last line ends before the margin."""


def proper_names(text: str) -> str:
    return ", ".join(match[0] for match in _NAME.finditer(text))


class Places:
    """Follows the paper sentence by sentence."""

    def __init__(self, paper: Paper) -> None:
        self._headings: list[tuple[str, ...]] = []
        above: dict[int, str] = {}
        for section in paper.sections:
            above = {level: title for level, title in above.items() if level < section.level}
            above[section.level] = section.title
            self._headings.append(tuple(reversed(above.values())))
        self._last: Passage | None = None
        self._paragraph, self._lead, self._opening, self._text = 0, "", "", ""
        self._above: tuple[str, ...] = ()
        self._phase: frozenset[str] = frozenset()

    def advance(self, passage: Passage, text: str) -> None:
        last, self._last, self._text = self._last, passage, text
        if last is None or last.section != passage.section:
            self._above = () if passage.section is None else self._headings[passage.section]
            self._phase = phases(" ".join(self._above))
        if last is None or _starts_paragraph(last, passage):
            run_in = _RUN_IN.match(text)
            self._paragraph, self._lead, self._opening = self._paragraph + 1, "", run_in["names"] if run_in else text
        if text.startswith(("For ", "On ", "In ")):
            lead = _LEAD.match(text)
            self._lead = lead["names"] if lead and scope_words(lead["names"]) else ""
        self._phase = phases(text) or self._phase

    def placed(self, statement: Statement) -> Statement:
        opening = self._opening if _RUN_IN.fullmatch(f"{self._opening}:") else proper_names(self._opening)
        return replace(
            statement,
            scope=statement.scope if scope_words(statement.scope) else self._lead,
            within=(proper_names(self._text), opening, *self._above),
            paragraph=self._paragraph,
            phase=self._phase,
        )


def _starts_paragraph(last: Passage, passage: Passage) -> bool:
    before, here = last.place, passage.place
    if (last.section, last.kind, before.path) != (passage.section, passage.kind, here.path):
        return True
    if before.boxes and here.boxes:
        end, start = before.boxes[-1], here.boxes[0]
        margin = max(box[2] for box in (*before.boxes[-2:], start) if abs(box[2] - end[2]) < 10 * _SHORT_LINE)
        return start[0] < end[2] and end[2] < margin - _SHORT_LINE
    return (here.line or 0) > (before.end_line or before.line or 0) + 1
