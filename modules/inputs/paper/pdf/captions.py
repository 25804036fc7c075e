"""The captions of figures and tables."""

import re
from dataclasses import dataclass

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.inputs.paper.pdf.boxes import shared_width
from paperaudit.modules.inputs.paper.pdf.layout import Layout
from paperaudit.modules.inputs.paper.pdf.lines import Line
from paperaudit.modules.inputs.paper.pdf.sheets import Sheet

_LABEL = re.compile(
    r"(?P<series>(?i:supplementa(?:ry|l)|extended data|appendix) )?"
    r"(?P<kind>Fig(?:ure|\.)?|FIG(?:URE|\.)?|Table|TABLE|Tab\.)"
    r" ?(?P<number>(?:[A-Z][.-]?)?\d{1,3}(?:[.-]\d{1,2})?|[IVXL]+(?![a-z]))"
    r"(?P<mark> ?[:.|—–](?!\d)| -)?(?: |$|(?<=[:—]))"
)
_NO_TITLE = re.compile(r"[(&]|[\d.]+(?: |$)")
_LEADERS = re.compile(r"(?:\. ?){5}")
_ONE_LINE = 1.45


@dataclass(frozen=True)
class Caption:
    is_table: bool
    number: str
    mark: str
    """What follows the number."""
    start: int
    end: int
    """Its lines, as a range of the page's."""


def find_captions(pages: list[list[Line]], sheets: list[Sheet], layout: Layout) -> list[list[Caption]]:
    """For each page. Where captions have a colon, "Table 2." is the end of a sentence."""
    found = [_on_page(lines, sheet.rules, layout) for lines, sheet in zip(pages, sheets, strict=True)]
    usual = {(c.is_table, c.number) for captions in found for c in captions if c.mark == ":"}
    return [[c for c in captions if c.mark == ":" or (c.is_table, c.number) not in usual] for captions in found]


def _on_page(lines: list[Line], rules: list[Box], layout: Layout) -> list[Caption]:
    captions: list[Caption] = []
    for at, line in enumerate(lines):
        label = _LABEL.match(line.text)
        if label and (not captions or captions[-1].end <= at) and _opens_caption(label, lines, at, layout):
            number = (label["series"] or "") + label["number"]
            end = _end(lines, at, rules, layout, alone=label.end() == len(line.text))
            captions.append(Caption(label["kind"][0] == "T", number, (label["mark"] or "").strip(), at, end))
    return captions


def _opens_caption(label: re.Match[str], lines: list[Line], at: int, layout: Layout) -> bool:
    """A sentence can bring "Table 2." or "Figure 3 shows" to the start of a line, too."""
    line, before = lines[at], lines[at - 1]
    rest = line.text[label.end() :]
    if _LEADERS.search(rest):
        return False
    distinct = line.runs[0].face.bold or label["kind"].isupper() or not layout.is_body_size(line)
    alike = at > 0 and abs(before.size - line.size) < 0.3 and layout.is_full(before)
    if alike and line.follows(before, 1.15 * layout.leading * line.size / layout.size):
        return bool(line.runs[0].face.bold and before.text.endswith(".") and (label["mark"] or not rest))
    if not label["mark"]:
        return not rest[:1].islower() and not _NO_TITLE.match(rest) and (distinct or not rest)
    if alike and not distinct and label["mark"] == "." and before.base > line.base + 100:
        return before.text.endswith(".")
    return bool(rest) or distinct or label["mark"] != "."


def _end(lines: list[Line], start: int, rules: list[Box], layout: Layout, *, alone: bool) -> int:
    """A label that is alone on its line has its title below, perhaps in another style."""
    end = start + 1
    while end < len(lines):
        before, line = lines[end - 1], lines[end]
        first = alone and end == start + 1
        spacing = max(_ONE_LINE * before.size, 1.08 * layout.leading * before.size / layout.size)
        if not line.follows(before, 1.6 * spacing if first else spacing) or (
            _LABEL.match(line.text) and before.text[-1] == "."
        ):
            break
        resized = abs(line.size - before.size) > 0.06 * before.size and not line.text.isupper()
        resized = resized and not (line.share("math") > 0.2 and line.gap < 0.6 and before.text[-1] != ".")
        ruled = any(
            before.base + 1 < rule[1] < line.base - 0.6 * line.size and shared_width(rule, line.box) > 0.9 * line.width
            for rule in rules
        )
        justified = abs(line.right - before.right) < 1 and before.text[-1] != "."
        if line.gap > (2.5 if justified else 1.6) or ruled or (resized and not first):
            break
        if not first and before.text[-1] == "." and before.right < line.right - 4 * line.size:
            break
        end += 1
    return end
