"""Numbers that the text copies from a table, and the values that a table marks as best."""

import re
from collections.abc import Iterator, Sequence

from paperaudit.modules.checks.consistency.grid import Entry, Line, both_ways, label_of, rows_of
from paperaudit.modules.checks.shared.mentions import mentions, plain
from paperaudit.modules.checks.shared.prose import Rule, around
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.numbers import Printed
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper, Table

MISCOPIED = Rule("consistency", "text-against-table", "warning", 0.45)
BOLD = Rule("consistency", "bold-not-best", "warning", 0.35)

_DECIMAL = re.compile(r"(?<![\w.,])\d{1,6}\.\d{1,6}(?![.,]?\d)")
_DERIVED = re.compile(
    r"\b(?:average[sd]?|mean|median|about|around|roughly|approximately|nearly|almost|over|above|below|under|than"
    r"|least|most|without|while|whereas|if|when)\b|[~∼≈<>≤≥]",
    re.IGNORECASE,
)
_OTHER_USE_OF_BOLD = re.compile(
    r"significan|within|second|\bours?\b|default|selected|top.(?:two|three|\d)", re.IGNORECASE
)
_LEAST_DIGITS = 3
_NEAR = 0.05
_LEAST_RIVALS = 3
_AGREEING_PER_EXCEPTION = 2


def miscopied_numbers(paper: Paper, anchors: PaperAnchors) -> Iterator[Finding]:
    """A sentence cites a table, names a row, and gives a number that is close to that row's but in no table."""
    tables = {plain(table.number): table for table in paper.tables}
    shown = " ".join(passage.text for passage in paper.passages if passage.kind in ("row", "other"))
    tabulated = [float(text) for text in set(_DECIMAL.findall(shown))]
    for index, passage in enumerate(paper.passages):
        numbers = list(_DECIMAL.finditer(passage.text)) if passage.kind == "sentence" else []
        cited = list(mentions(index, passage.text)) if numbers else []
        if len(cited) != 1 or cited[0].kind != "Table" or not (table := tables.get(cited[0].certain[0])):
            continue
        named = [row for row in rows_of(table) if _names(passage.text, label_of(row))]
        for match in numbers:
            stated = Printed.read(match[0])
            if _DERIVED.search(passage.text, 0, match.start()) or not (entry := _near(stated, named)):
                continue
            if not any(stated.fits(value * scale) for value in tabulated for scale in (1, 100, 0.01)):
                yield MISCOPIED.finding(
                    stated.text,
                    f"The text gives {stated.text} and cites Table {table.number}, which has no such value. "
                    f"The row that it names has {entry.text}.",
                    "Make the text and the table agree, or say how the number was obtained.",
                    around(anchors, index, match),
                    anchors.cite(entry.passage),
                )


def _names(sentence: str, label: str) -> bool:
    name = re.sub(r" ?[(\[].*", "", label)
    return len(name) > 1 and bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-])", sentence, re.IGNORECASE))


def _near(stated: Printed, rows: Sequence[Line]) -> Entry | None:
    if len(stated.text.replace(".", "").lstrip("0")) < _LEAST_DIGITS:
        return None
    close = [
        (distance, entry)
        for row in rows
        for entry in row
        if entry.number and entry.number.decimals == stated.decimals
        if (distance := abs(abs(entry.number.value) - stated.value)) <= _NEAR * stated.value
    ]
    return min(close, key=lambda pair: pair[0])[1] if close else None


def misplaced_bold(paper: Paper, anchors: PaperAnchors) -> Iterator[Finding]:
    for table in paper.tables:
        if _OTHER_USE_OF_BOLD.search(table.caption):
            continue
        rows, columns = both_ways(table)
        # Values are compared along whichever direction explains more of the bold print.
        contests = max((_contests(columns), _contests(rows)), key=lambda lines: sum(map(_is_extreme, lines)))
        sound = [line for line in contests if _is_extreme(line)]
        chosen = {row[0].passage for row in rows if row and _is_highlighted(row)}
        odd = [line for line in contests if not _is_extreme(line) and line[_bold_at(line)[0]].passage not in chosen]
        if odd and len(sound) >= _AGREEING_PER_EXCEPTION * len(odd):
            yield from filter(None, (_beaten(table, line, sound, anchors) for line in odd))


def _values(line: Line) -> dict[int, float]:
    return {at: entry.number.value for at, entry in enumerate(line) if entry.number}


def _bold_at(line: Line) -> list[int]:
    return [at for at, entry in enumerate(line) if entry.number and entry.bold]


def _contests(lines: Sequence[Line]) -> list[Line]:
    """Lines with one winner. Several bold values mean groups or ties, which cannot be told apart."""
    return [line for line in lines if len(_values(line)) >= _LEAST_RIVALS and len(_bold_at(line)) == 1]


def _is_highlighted(row: Line) -> bool:
    """A row that is bold throughout is the one that the authors chose, and may lose in a column."""
    return all(entry.bold for entry in row if entry.number)


def _is_extreme(line: Line) -> bool:
    values = _values(line)
    return values[_bold_at(line)[0]] in (min(values.values()), max(values.values()))


def _beaten(table: Table, line: Line, sound: Sequence[Line], anchors: PaperAnchors) -> Finding | None:
    """Neither the greatest nor the least, so it is not the best whichever way the metric runs."""
    bold = _bold_at(line)[0]
    # A row that no sound line has a number for, such as an upper bound, may be out of the contest.
    values = {at: value for at, value in _values(line).items() if all(at in _values(other) for other in sound)}
    if bold not in values or values[bold] in (min(values.values()), max(values.values())):
        return None
    low, high = line[min(values, key=values.__getitem__)], line[max(values, key=values.__getitem__)]
    name = f" for {label}" if (label := label_of(line)) else ""
    return BOLD.finding(
        line[bold].text,
        f"Table {table.number} sets {line[bold].text} in bold{name}, where the values run from {low.text} to "
        f"{high.text}. Elsewhere in the table bold marks the best.",
        "Set the best value in bold, or say in the caption what bold means.",
        *map(anchors.cite, dict.fromkeys((line[bold].passage, high.passage))),
    )
