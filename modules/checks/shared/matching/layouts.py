"""Any output as rows of fields, each field with the line of the file that holds it."""

import csv
import json
import re
from collections.abc import Iterator
from html.parser import HTMLParser
from typing import NamedTuple

_JSON_TOKEN = re.compile(r'("[^"\\]*+(?:\\.[^"\\]*+)*+")(\s*:)?|[\[\]{}]|[-\w.+]+')
_TERMINAL_CODES = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_MARGIN = re.compile(r"^\s*(?:#[#>] ?|\[\d+\](?= ))")
"""What knitr and R put before a line of output."""
_RULE = re.compile(r"[\s|+:=_─━│┼├┤-]*[-=_─━]{2}[\s|+:=_─━│┼├┤-]*")
_LATEX_SPAN = re.compile(r"\\multicolumn\{(\d)\}\{[^{}]*\}")
_LATEX_MARKUP = re.compile(
    r"\\(?:begin|end|c(?:mid)?(?:rule|line)|multirow|cellcolor)(?:\(\w*\)|\[\w*\]|\{[^{}]*\}){1,2}|\\[A-Za-z]+|[\\${}~]"
)
_BLOCKS = frozenset({"p", "div", "pre", "br", "li", "table", "caption", "h1", "h2", "h3", "h4", "h5", "h6"})
_SOURCE = re.compile(r"\b(?:r|python|sourceCode)\b")
"""The class of a block in which a report repeats its code."""
_LONGEST_LINE = 5_000
_DEEPEST = 12


class Field(NamedTuple):
    text: str
    line: int


Row = list[Field]
"""One field for a line of free text, and none between two blocks."""


def rows_of(name: str, text: str) -> Iterator[Row]:
    """The name gives the format."""
    suffix = name.lower().rpartition(".")[2]
    if suffix == "ipynb" and text.lstrip().startswith("{"):
        return _notebook(text)
    if suffix in ("json", "jsonl"):
        return _json(text)
    if suffix in ("html", "htm"):
        return iter(_Page.read(list(enumerate(text.splitlines(keepends=True), 1))))
    lines = enumerate(text.split("\n"), 1)
    if suffix == "csv":
        mark = max(",;\t", key=text.partition("\n")[0].count)
        return ([Field(cell, number) for cell in _cells(line, mark)] for number, line in lines)
    return _plain(list(lines))


def _cells(line: str, mark: str) -> list[str]:
    return next(csv.reader([line[:_LONGEST_LINE].replace("\r", "")], delimiter=mark))


def _plain(lines: list[tuple[int, str]]) -> Iterator[Row]:
    start = None
    for index, (number, whole) in enumerate(lines):
        line = _TERMINAL_CODES.sub("", whole[:_LONGEST_LINE]).rstrip().rpartition("\r")[2]
        line = _MARGIN.sub(lambda match: " " * len(match[0]), line)
        if start is not None or line.lstrip().startswith("<table"):
            start = index if start is None else start
            if "</table>" in line:
                yield from _Page.read(lines[start : index + 1])
                start = None
        elif line.count("&") and (line.count(" & ") or line.endswith("\\\\")):
            yield [Field(text, number) for cell in line.split("&") for text in _latex(cell)]
        elif not (_RULE.fullmatch(line) or re.match(r"\s*\\\w*(?:rule|line)\b", line)):
            cells = re.split("[|│]", line.strip().strip("|│")) if re.search("[|│].*[|│]", line) else line.split("\t")
            yield [Field(cell, number) for cell in cells] if line.strip() else []


def _latex(cell: str) -> list[str]:
    span = _LATEX_SPAN.search(cell)
    text = _LATEX_MARKUP.sub("", _LATEX_SPAN.sub("", cell).replace("\\pm", "±"))
    return [text] * (int(span[1]) if span else 1)


def _leaves(text: str) -> Iterator[tuple[tuple[str | int, ...], str, int]]:
    """Each value of a JSON text as it is written, with its keys and its line. Several documents count as a list."""
    path: list[str | int] = [0]
    line, counted = 1, 0
    for token in _JSON_TOKEN.finditer(text):
        if token[2]:
            path[-1] = token[1][1:-1]
            continue
        if token[0] in "[{":
            path.append(0 if token[0] == "[" else "")
            continue
        if token[0] in "]}":
            del path[max(len(path) - 1, 1) :]
        elif len(path) <= _DEEPEST:
            line, counted = line + text.count("\n", counted, token.start()), token.start()
            yield tuple(path), token[0], line
        if isinstance(path[-1], int):
            path[-1] += 1


def _json(text: str) -> Iterator[Row]:
    """The values of one object or list make a row, under a row of their keys."""
    records: dict[tuple[str | int, ...], dict[str, Field]] = {}
    for path, value, line in _leaves(text):
        records.setdefault(path[:-1], {})[str(path[-1])] = Field(value.strip('"'), line)
    keys: list[str] = []
    for parent, record in records.items():
        line = next(iter(record.values())).line
        names = [name for name in parent if isinstance(name, str)]
        stub = [" ".join(names[:-1]), " ".join(names[-1:])]
        if list(record) != keys:
            keys = list(record)
            yield []
            yield [Field(key, line) for key in ("", "", *keys)]
        yield [*(Field(name, line) for name in stub), *record.values()]


def _notebook(text: str) -> Iterator[Row]:
    outputs: dict[tuple[str | int, ...], dict[str, list[tuple[int, str]]]] = {}
    for path, value, line in _leaves(text):
        if "outputs" in path[:-2]:
            end = path.index("outputs") + 2
            kind = next((key for key in path[end:] if key != "data"), "")
            if kind in ("text", "text/plain", "text/html", "html", "text/latex", "text/markdown"):
                pieces = _string(value).splitlines(keepends=True)
                outputs.setdefault(path[:end], {}).setdefault(str(kind), []).extend((line, item) for item in pieces)
    for output in outputs.values():
        page = output.get("text/html") or output.get("html") or []
        if any("<table" in piece for _, piece in page):
            yield from _Page.read(page)
        else:
            yield from _plain(output.get("text/markdown") or output.get("text/plain") or output.get("text") or [])
        yield []


def _string(token: str) -> str:
    try:
        return str(json.loads(token)).encode(errors="replace").decode()
    except ValueError:
        return ""


class _Page(HTMLParser):
    """A page's tables as rows, and its other text as lines."""

    def __init__(self, numbers: list[int]) -> None:
        super().__init__()
        self._numbers, self._hidden, self._copies = numbers, "", 1
        self._rows: list[Row] = []
        self._row: Row | None = None
        self._lines: list[tuple[int, str]] = [(0, "")]

    @classmethod
    def read(cls, lines: list[tuple[int, str]]) -> list[Row]:
        page = cls([number for number, _ in lines])
        page.feed("".join(text.rstrip("\n") + "\n" for _, text in lines).replace("<![", "<!-["))
        page._flush()
        return page._rows

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in ("script", "style") or (tag == "pre" and _SOURCE.search(dict(attrs).get("class") or "")):
            self._hidden = tag
        if tag == "tr":
            if self._row is None:
                self._flush()
            self._row = []
            self._rows.append(self._row)
        elif tag in ("td", "th") and self._row is not None:
            span = dict(attrs).get("colspan") or ""
            self._copies = int(span) if span in tuple("23456789") else 1
            self._row += [Field("", self._line())] * self._copies
        elif tag in _BLOCKS and self._row is None:
            self._lines.append((0, ""))

    def handle_endtag(self, tag: str) -> None:
        self._hidden = "" if tag == self._hidden else self._hidden
        if tag == "table":
            self._row = None
            self._rows.append([])

    def handle_data(self, data: str) -> None:
        for offset, piece in enumerate(() if self._hidden else data.split("\n")):
            if self._row and piece.strip():
                cell = Field(self._row[-1].text + piece, self._line(offset))
                self._row[-self._copies :] = [cell] * self._copies
            elif self._row is None:
                before = "" if offset else self._lines.pop()[1]
                self._lines.append((self._line(offset), (before + piece)[:_LONGEST_LINE]))

    def _line(self, offset: int = 0) -> int:
        return self._numbers[min(self.getpos()[0] - 1 + offset, len(self._numbers) - 1)]

    def _flush(self) -> None:
        self._rows += _plain([(number, text.replace("<table", "")) for number, text in self._lines])
        self._lines = [(0, "")]
