"""Settings in tables, whether a row or a column names them."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from paperaudit.modules.checks.code.settings.stated.names import SYMBOL, Names, lowered
from paperaudit.modules.checks.code.settings.stated.places import proper_names
from paperaudit.modules.checks.code.settings.stated.statement import Statement
from paperaudit.modules.checks.code.settings.stated.values import Value, find_values
from paperaudit.modules.checks.code.settings.words import phases
from paperaudit.modules.core.numbers import plain
from paperaudit.modules.core.records.paper import Row, Table

_OF_SETTINGS = re.compile(
    r"hyper-? ?param|\bparameters? (?:used|for|of|values|settings)|settings?\b.{0,20}\b(?:used|for|of)|configuration"
    r"|(?:training|implementation|architecture|model) (?:details|parameters|settings?|setup)|architectures",
    re.IGNORECASE,
)
_OF_RESULTS = re.compile(r"ablat|results?\b|accura|perform|effect|impact|sensitiv|\bvs\b|varying", re.IGNORECASE)
_SYMBOL = re.compile(rf"(?:^|[ (])({SYMBOL})\)?$")
_ASSIGNED = re.compile(rf"({SYMBOL}) ?=")
_SPACED_GRID = re.compile(r"[(\[{]\d\S*(?: \d\S*)+[)\]}]")
_NO_SCOPE = re.compile(r"values?|settings?|default|ours|(?:hyper-?)?parameters?|description|datasets?", re.IGNORECASE)
_PRODUCT = re.compile(r" ?[×x*/] ?[\w√(]")
_HEADING_ROWS = 2
_LONGEST_LABEL = 60


def table_statements(table: Table, names: Names) -> Iterator[Statement]:
    if not table.rows:
        return
    table = _with_headings_spread(table)
    of_settings = bool(_OF_SETTINGS.search(f"{table.caption} {' '.join(_texts(table.rows[0]))}"))
    doubt = "the table may compare variations" if _OF_RESULTS.search(table.caption) and not of_settings else ""
    blank = Statement(Value(""), 0, within=(proper_names(table.caption),), phase=phases(table.caption), doubt=doubt)
    by_row = list(_by_row(table, names, blank))
    by_column = list(_by_column(table, names, blank))
    found = max(by_row, by_column, key=lambda statements: len({item.term for item in statements} - {None}))
    known = len({item.term for item in found} - {None})
    for item in found:
        if (of_settings and (item.term or not _OF_RESULTS.search(table.caption))) or known > 1:
            yield item
        elif item.term:
            yield replace(item, doubt="the table may compare variations")


def _with_headings_spread(table: Table) -> Table:
    """A name that spans rows or columns stands in each. A value that spans columns stays one statement."""
    cells = [list(row.cells) for row in table.rows]
    for (y, x), (top, left) in table.covered().items():
        spanning = table.rows[top].cells[left]
        is_name = not find_values(spanning.text) or spanning.text[:1].isalpha()
        if y < len(cells) and x < len(cells[y]) and (x == left or (is_name and left and top < _HEADING_ROWS)):
            cells[y][x] = spanning
    rows = (row.model_copy(update={"cells": tuple(own)}) for row, own in zip(table.rows, cells, strict=True))
    return table.model_copy(update={"rows": tuple(rows)})


def _texts(row: Row) -> list[str]:
    return [cell.text.strip() for cell in row.cells]


def _value(text: str, names: Names) -> Value | None:
    """The value that fills a cell, if one does."""
    values = find_values(re.sub(",? ", ", ", text) if _SPACED_GRID.fullmatch(text) else text)
    if values and _PRODUCT.match(plain(text), values[0].end):
        return None
    if values and not re.search(r"[^\W\d_]{2}|±", text[: values[0].start]) and "±" not in text:
        return values[0]
    return next((value for _, value in names.choices(text) if value.start == 0), None)


def _statement(label: str, value: Value, row: Row, scope: list[str], names: Names, blank: Statement) -> Statement:
    lower = lowered(re.sub(r" ?\(.*\)$", "", label))
    mentions = names.names(lower)[:1]
    if value.kind == "choice":
        term = next(term for term, _ in names.choices(value.text))
        named = re.search(names.vocabulary.settings[term].cue, lower)
        terms = [term] if named else []
    else:
        terms = [one.term for one in mentions if any(map(names.vocabulary.settings[one.term].allows, value.numbers))]
    rest = next((f"{lower[: item.start]} {lower[item.end :]}" for item in mentions), "")
    is_other = not names.vocabulary.aside_words.isdisjoint(names.vocabulary.words(rest))
    symbol = _SYMBOL.search(label)
    in_cell = next((match[1] for text in _texts(row) if (match := _ASSIGNED.match(text))), "")
    return replace(
        blank,
        value=value,
        passage=row.passage,
        term=terms[0] if terms else None,
        phrase=label[: symbol.start()].strip() if symbol else label,
        symbol=symbol[1] if symbol else in_cell,
        context=label,
        near=label,
        doubt=blank.doubt or ("its label may name another quantity" if is_other else ""),
        scope=" ".join(text for text in scope if text and not _NO_SCOPE.fullmatch(text)),
    )


def _by_row(table: Table, names: Names, blank: Statement) -> Iterator[Statement]:
    """Rows such as "Batch size | 32 | 64". A label in an earlier column holds for its block of rows."""
    heading: list[str] = []
    seen: set[str] = set()
    blocks: list[list[tuple[Row, str, str, dict[int, Value]]]] = [[]]
    for row in table.rows:
        texts = _texts(row)
        values = {at: value for at, text in enumerate(texts) if at and (value := _value(text, names))}
        labels = [text for text in texts[: min(values, default=0)] if text]
        if not labels:
            if blocks[0] and texts[0] and not any(texts[1:]) and not _texts(blocks[0][0][0])[0]:
                blocks[-1].append((row, texts[0], "", {}))  # a block's name, set between two of its rows
            if not blocks[0] and sum(map(bool, texts)) > 1:
                heading = [" ".join(cells).strip() for cells in zip_longest(heading, texts, fillvalue="")]
            continue
        if len(labels) > 1 and re.fullmatch(SYMBOL, labels[-1]):
            labels[-2:] = [f"{labels[-2]} {labels[-1]}"]
        at = next((at for at, text in enumerate(labels) if names.names(lowered(text))), len(labels) - 1)
        if labels[at] in seen:
            blocks.append([])
            seen.clear()
        seen.add(labels[at])
        blocks[-1].append((row, " ".join(labels[:at]), labels[at], values))
    for number, block in enumerate(blocks):
        group = " ".join(dict.fromkeys(group for _, group, _, _ in block if group))
        for row, _, label, values in block:
            for at, value in values.items():
                own = len(values) > 1 and row.cells[at].columns == 1
                column = heading[at] if at < len(heading) and own else ""
                if len(label) <= _LONGEST_LABEL:
                    placed = replace(blank, group=(table.passage, number, at if column else 0))
                    yield _statement(label, value, row, [group, column], names, placed)


def _by_column(table: Table, names: Names, blank: Statement) -> Iterator[Statement]:
    """A heading such as "Model | Layers | Batch size" over one row per model or dataset."""
    first = max(range(min(len(table.rows), 3)), key=lambda at: _named(table.rows[at], names))
    heading, group = _texts(table.rows[first]), ""
    for row in table.rows[first + 1 :]:
        texts = _texts(row)
        values = {at: value for at, text in enumerate(texts[: len(heading)]) if (value := _value(text, names))}
        labels = [text for at, text in enumerate(texts) if text and at < min(values, default=len(texts))]
        if not values:
            group = " ".join(labels)
        for at, value in values.items():
            if 0 < len(heading[at]) <= _LONGEST_LABEL:
                placed = replace(blank, group=(table.passage, row.passage, 0))
                yield _statement(heading[at], value, row, [group, *labels], names, placed)


def _named(row: Row, names: Names) -> int:
    return sum(bool(names.names(lowered(text))) for text in _texts(row))
