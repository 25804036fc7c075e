"""Sites in shell commands: `--lr 0.1`, `optim.lr=0.1`, `SOLVER.BASE_LR 0.1`."""

import re
from collections.abc import Iterator
from functools import lru_cache

from paperaudit.modules.checks.code.settings.used.configs import literal
from paperaudit.modules.checks.code.settings.used.site import Site, Source
from paperaudit.modules.core.records.repo import Command, SourceFile

UNKNOWN = "?"
"""The value of a flag that only the person who runs the command knows."""

_NUMBERS = r"[\d.][\w.+-]*(?: +[\d.][\d.e+-]*(?!\S))*"
_VALUE = rf"""(?P<value>"[^"]*"|'[^']*'|\[[^\]]*\]|{_NUMBERS}(?![^\s;\]])|[^\s-]\S*)"""
_FLAG = re.compile(
    rf"(?<![^\s\[\"'])(?:--?(?P<flag>[A-Za-z][\w.-]*+)(?:=| +)|\+{{0,2}}(?P<key>[A-Za-z][\w.]*+)="
    rf"|(?P<dotted>[A-Z]\w*+(?:\.[A-Z]\w*+)++) +)(?={_VALUE})"
)
_VARIABLE = re.compile(r"\$[({]?(\w+)(?::-([^}]*))?(?:\[[^\]]*\])?[)}]?")
_DEFINITION = re.compile(
    r"""\s*(?:(?:export|local) +)?(?:(\w+) *[:?]?= *(\([^)]*\)|"[^"]*"|[^\s;]+)|for +(\w+) +in +([^;#]+))"""
)

_COUNTING = re.compile(
    r"\s*for *(?:\(\( *)?(?P<name>\w+)(?: *= *| +in +(?:\{|\$\(seq +|`seq +))"
    r"(?:(?P<first>\d{1,2})(?:\.\.| +|; *\w+ *(?P<below><=?) *))?(?P<last>\d{1,2}) *[;})`]"
)
"""A loop over `{1..5}`, `$(seq 1 5)` or `((i=0; i<5; i++))`."""


def read_flags(command: Command, file: SourceFile) -> Iterator[Site]:
    text = command.text.partition(" #")[0]
    line = command.line
    for match in _FLAG.finditer(text):
        spelt = match["flag"] or match["key"] or match["dotted"]
        line = next((at for at in range(line, command.end_line + 1) if spelt in file.lines[at - 1]), line)
        owner, _, name = spelt.replace("-", "_").rpartition(".")
        for at, value in _values(match["value"].strip("\"';"), line, file):
            yield Site(name, value, Source.FLAG, file.path, at, at, owner)


def _values(value: str, line: int, file: SourceFile, depth: int = 4) -> list[tuple[int, str]]:
    """What a value can be, each with the line that says so."""
    variable = _VARIABLE.fullmatch(value)
    if variable is None:
        if re.match(r"[$<{]|[A-Z_]{2,}\]?$", value):
            return [(line, UNKNOWN)]
        return [
            (line, literal(f"[{','.join(value.split())}]" if re.fullmatch(r"[\d.e-]+ [\d. e-]+", value) else value))
        ]
    earlier = [(at, text) for at, text in _variables(file.text).get(variable[1], []) if at < line and depth]
    if not earlier:
        return [(line, literal(variable[2]) if variable[2] else UNKNOWN)]
    # An indented definition may stand in a branch, so any of them can be the one that holds.
    certain = max((at for at, _ in earlier if not file.lines[at - 1][:1].isspace()), default=0)
    return [found for at, text in earlier[-20:] if at >= certain for found in _values(text, at, file, depth // 2)]


@lru_cache(maxsize=16)
def _variables(script: str) -> dict[str, list[tuple[int, str]]]:
    found: dict[str, list[tuple[int, str]]] = {}
    for number, line in enumerate(script.split("\n"), 1):
        if counting := _COUNTING.match(line):
            first, last = int(counting["first"] or 1), int(counting["last"]) - (counting["below"] == "<")
            found.setdefault(counting["name"], []).append((number, " ".join(map(str, range(first, last + 1)))))
        elif match := _DEFINITION.match(line):
            value = re.sub("[\"']", "", match[2] or match[4]).strip()
            found.setdefault(match[1] or match[3], []).append((number, value[1:-1] if value[:1] == "(" else value))
    return found
