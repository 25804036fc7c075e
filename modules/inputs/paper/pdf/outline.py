"""The title and the headings, told from their type and their numbering."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import NamedTuple

from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.core.records.paper import Section
from paperaudit.modules.inputs.paper.headings import is_references, level_of, named_part, split_number
from paperaudit.modules.inputs.paper.pdf.layout import Layout, words_in
from paperaudit.modules.inputs.paper.pdf.lines import Line

_BREAKS_OFF = re.compile(r"(?i)(?:[:,–—-]|\b(?:an?|and|by|for|from|in|of|on|the|to|under|using|via|with))$")
_USUAL = re.compile(
    r"introduction|background|(?:materials and )?methods?|results(?: and discussion)?|(?:general )?discussion"
    r"|conclusions?|related work|experiments",
    re.IGNORECASE,
)
_NO_HEADING = re.compile(
    r"(?i:theorem|lemma|proposition|corollary|definition|assumption|remark|algorithm|listing|table|figure) [A-Z.]*\d"
    r"|.*(?:(?:\. ?){4}|[@=]|[,;]$)|[(•●]"
    r"|.*[a-z]{2}\^[(\d].*[a-z]{2}\^[(\d]"  # authors, with the numbers of their affiliations
)
_ROMAN = [
    "I",
    "II",
    "III",
    "IV",
    "V",
    "VI",
    "VII",
    "VIII",
    "IX",
    "X",
    "XI",
    "XII",
    "XIII",
    "XIV",
    "XV",
    "XVI",
    "XVII",
    "XVIII",
    "XIX",
    "XX",
]
_LONGEST = 170


class Style(NamedTuple):
    """Ordered by prominence."""

    size: float
    centred: bool
    capitals: bool
    bold: bool
    upright: bool


@dataclass
class Heading:
    lines: list[Line]
    style: Style
    number: str
    title: str
    level: int = 0

    @property
    def section(self) -> Section:
        return Section(title=self.title, number=self.number, level=self.level)


def find_title(lines: list[Line], layout: Layout, stated: str) -> list[Line]:
    """The most prominent block of the first page, unless the file's metadata names another that is printed there."""
    blocks: list[list[Line]] = []
    for line in lines:
        last = blocks[-1][-1] if blocks else None
        reach = max(1.9 * line.size, 1.1 * layout.leading * max(line.size / layout.size, 1))
        if last and line.follows(last, reach) and _same_size(line, last) and _bold(line) == _bold(last):
            blocks[-1].append(line)
        else:
            blocks.append([line])

    def prominence(block: list[Line]) -> tuple[bool, bool, int, bool]:
        text = " ".join(line.text for line in block)
        named = len(stated) > 15 and squash(text) == squash(stated) and block[0].size >= layout.size
        likely = len(text.split()) > 1 and len(block) < 6 and not named_part(text) and not split_number(text)[0]
        return named, likely and block[0].base < 500, round(block[0].size), _bold(block[0])

    title = max(blocks, key=prominence)
    # Its second line may be set smaller or lighter. A first line that breaks off shows that there is one.
    for block in blocks[blocks.index(title) + 1 :][:1]:
        if _BREAKS_OFF.search(title[-1].text) and block[0].follows(title[-1], 2.5 * title[-1].size):
            title = title + block[: 1 if block[0].size <= layout.size else None]
    return title[:5]


def find_headings(lines: list[Line], layout: Layout) -> list[Heading]:
    candidates = _candidates(lines, layout)
    _number_levels(candidates)
    top = _top_style(candidates)
    first = next((h for h in candidates if h.level or named_part(h.title) or _USUAL.fullmatch(h.title)), None)
    numbered = {h.style: h.level for h in reversed(candidates) if h.level}
    lesser = sorted({h.style for h in candidates if top and h.style < top and h.style.bold}, reverse=True)
    for heading in candidates:
        if heading.level:
            continue
        front = first and first.lines[0].page <= 2 and lines.index(heading.lines[0]) < lines.index(first.lines[0])
        style = heading.style
        if heading.number:
            heading.title, heading.number = _text(heading.lines), ""
        if named_part(heading.title):
            heading.level = 1
        elif front or heading.title[0].isdigit() or (heading.title.endswith((".", ":")) and style.size <= layout.size):
            continue
        elif top and (style == top or (style._replace(centred=top.centred) == top and style.size > layout.size + 0.5)):
            heading.level = 1
        elif style in numbered and style.upright:
            heading.level = numbered[style]
        elif style in lesser and style.size > layout.size - 0.5:
            heading.level = 3 if numbered else min(2 + lesser.index(style), 3)
    return [heading for heading in candidates if heading.level]


def _same_size(line: Line, last: Line) -> bool:
    """In small capitals, a line that only ends a word has none of the large letters."""
    sizes = [run.size for run in last.runs] if last.text[-1] == "-" else []
    return any(abs(line.size - size) < 0.3 for size in (last.size, *sizes))


def _bold(line: Line) -> bool:
    return line.share("bold") > 0.9 * (1 - line.share("math")) > 0.3


def _text(lines: list[Line]) -> str:
    return re.sub(r"(?<=\w)- (?=[a-z]|[A-Z]{2})", "", " ".join(line.text for line in lines))


def _style(line: Line, layout: Layout) -> Style:
    size = layout.size if layout.is_body_size(line) else round(line.size * 2) / 2
    capitals = sum(map(str.isupper, line.text)) > 3 + 5 * sum(map(str.islower, line.text))
    return Style(size, layout.is_centred(line), capitals, _bold(line), line.share("italic") < 0.6)


def _candidates(lines: list[Line], layout: Layout) -> list[Heading]:
    found: list[Heading] = []
    for at, line in enumerate(lines):
        if len(line.text) > 110 or line.text[0].islower() or (found and line in found[-1].lines):
            continue
        close = at and line.follows(lines[at - 1], 1.1 * min(layout.leading, 1.3 * line.size))
        if (close and not (found and lines[at - 1] in found[-1].lines)) or not words_in(line.text):
            continue
        style = _style(line, layout)
        marked = style.bold or style.capitals or style.size > 1.08 * layout.size
        number, title = split_number(line.text, bare_letter=line.gap > 0.6 and len(line.runs[0].text) == 1)
        if not (marked or is_references(title) or (number and (not style.upright or _is_bare(line, number, layout)))):
            continue
        own = _with_continuation(lines, at, style, layout)
        text = _text(own)
        title = text[len(line.text) - len(title) :] if number else text
        spread = any(b.left - a.right > 2 * line.size for a, b in zip(line.runs[1:], line.runs[2:], strict=False))
        small = line.size < 0.85 * layout.size and not named_part(title)
        after = lines[at + len(own) : at + len(own) + 1]
        runs_in = (not number or "." in number) and any(
            n.text[0].islower() and n.follows(own[-1], 1.1 * layout.leading) for n in after
        )
        in_contents = line.gap > 4 and (number or text[-1].isdigit())
        unlikely = spread or small or runs_in or in_contents or line.share("math") > 0.4
        if len(text) < _LONGEST and not (unlikely or _NO_HEADING.match(title)):
            found.append(Heading(own, style, number, title.rstrip(":") if number else title))
    return found


def _is_bare(line: Line, number: str, layout: Layout) -> bool:
    """Some styles set a heading in the type of the text, or centre it in small capitals."""
    return (("." in number and line.gap > 0.7) or layout.is_centred(line)) and not layout.is_full(line)


def _with_continuation(lines: list[Line], at: int, style: Style, layout: Layout) -> list[Line]:
    own = [lines[at]]
    for line in lines[at + 1 : at + 3]:
        left, right = layout.column(own[-1])
        fitted = own[-1].width + 0.55 * line.size * len(line.text.split()[0]) < 0.8 * (right - left)
        same = (
            _style(line, layout)._replace(centred=style.centred) == style and style[2:] != (False, False, True)
        ) or (style.size > 1.08 * layout.size and abs(line.size - style.size) < 0.5)
        if fitted or not same or split_number(line.text)[0] or not line.follows(own[-1], 1.45 * line.size):
            break
        own.append(line)
    return own


def _number_levels(candidates: list[Heading]) -> None:
    """Give a level to the headings whose numbers run in sequence. Lists and years do not."""
    roman = _sequence([(h, _ROMAN.index(h.number) + 1) for h in candidates if h.number in _ROMAN])
    arabic = _sequence([(h, int(h.number)) for h in candidates if h.number.isdecimal()])
    tops = max(arabic, roman, key=lambda chain: (len(chain) > 2, chain[0].style if chain else ()))
    for heading in tops:
        heading.level = 1
    in_appendix, in_list, current = False, False, ""
    for heading in candidates:
        number, style = heading.number, heading.style
        in_appendix = in_appendix or is_references(heading.title) or named_part(heading.title) == "appendix"
        like_top = not tops or (style.size >= tops[0].style.size - 0.5 and style[2:] == tops[0].style[2:])
        initial = number.isalpha() and not current and not in_appendix and heading.lines[0].page == 1
        if heading.level or not number or initial:
            pass
        elif "." in number:
            heading.level = level_of(number) if number.partition(".")[0] == current or in_appendix or not tops else 0
        elif heading.lines[0].text.lower().startswith("appendix") or (like_top and (in_appendix or number.isalpha())):
            heading.level = 1
        elif number.isalpha() and (tops is roman or in_appendix):
            # Among the references, a letter before light type is an author's initial, unless it starts the alphabet.
            heading.level = 0 if in_list and not style.bold and number != "A" else 2
        in_list = is_references(heading.title) or (in_list and not heading.level)
        if heading.level == 1:
            current = str(_ROMAN.index(number) + 1) if heading in roman else number


def _sequence(numbered: list[tuple[Heading, int]]) -> list[Heading]:
    """The best rising chain in one style: prominent first, then long. A number may be missing or repeated."""
    chains: dict[tuple[float, bool, bool], list[tuple[Heading, int]]] = {}
    for heading, value in numbered:
        chain = chains.setdefault((heading.style.size, heading.style.bold, heading.style.upright), [])
        if len(chain) == 1 and value == chain[0][1] == 1:
            chain.clear()
        if 0 <= value - (chain[-1][1] if chain else 0) <= 3:
            chain.append((heading, value))
    best = max(chains.items(), key=lambda item: (min(len(item[1]), 3), item[0]), default=((), []))[1]
    return [heading for heading, _ in best]


def _top_style(candidates: list[Heading]) -> Style | None:
    for sure in (
        [h for h in candidates if h.level == 1],
        [h for h in candidates if _USUAL.fullmatch(h.title)],
        [h for h in candidates if is_references(h.title)],
    ):
        if sure:
            counts = Counter(h.style for h in sure)
            return counts.most_common(1)[0][0] if sure[0].level else max(counts)
    return max((h.style for h in candidates if h.lines[0].page > 1), default=None) or max(
        (h.style for h in candidates), default=None
    )
