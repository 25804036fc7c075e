"""A target's number, read from a run's log or result file."""

import re
from collections.abc import Iterator
from pathlib import Path

from paperaudit.modules.checks.reproduction.comparing.metrics import NUMBER
from paperaudit.modules.checks.shared.matching.outputs import quote_at
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.evidence import LogEvidence
from paperaudit.modules.core.records.plan import Target

_VALUE = re.compile(rf"{NUMBER.pattern}|(?i:\b(?:nan|inf|none|null)\b)")
_ADJACENT = re.compile(r"[\W_]*(?:(?:is|of|tensor|array|np\.float\d+)\W*)?")
_LONGEST_LINE = 100_000


class Reading(Record):
    printed: str
    percent: bool
    evidence: LogEvidence
    sure: bool = True
    """False where it may be another quantity: other words follow the label, or a model chose the place."""


def lines_of(out: Path, path: str) -> list[str]:
    """Nothing for a file that is gone, or that is not in the audit's folder."""
    file = (out / path).resolve()
    inside = file.is_relative_to(out.resolve()) and file.is_file()
    return file.read_text(encoding="utf-8", errors="replace").split("\n") if inside else []


def read_target(target: Target, path: str, lines: list[str]) -> list[Reading]:
    """Every value beside the label, in order."""
    found = list(_by_label(target, path, lines)) if target.label.strip() else []
    return [reading for reading in found if reading.sure] or found


def reading_at(path: str, number: int, line: str, value: re.Match[str], sure: bool) -> Reading:
    quote, percent = quote_at(line, value.start()), line[value.end() :].lstrip().startswith("%")
    return Reading(
        printed=value[0], percent=percent, evidence=LogEvidence(path=path, line=number, quote=quote), sure=sure
    )


def _by_label(target: Target, path: str, lines: list[str]) -> Iterator[Reading]:
    label, needed = _phrase(target.label), [_phrase(word) for word in target.line_has.split()]
    for number, whole in enumerate(lines, 1):
        line = whole[:_LONGEST_LINE]
        if not ((place := label.search(line)) and all(word.search(line) for word in needed)):
            continue
        after = target.position > 0
        values = list(_VALUE.finditer(line, place.end()) if after else _VALUE.finditer(line, 0, place.start()))
        if len(values) >= abs(target.position) > 0:
            gap = (place.end(), values[0].start()) if after else (values[-1].end(), place.start())
            yield reading_at(path, number, line, values[target.position - after], bool(_ADJACENT.fullmatch(line, *gap)))


def _phrase(text: str) -> re.Pattern[str]:
    """Whole words, in any case and spacing, so that `loss` is not found in `val_loss`."""
    text = text.strip()
    before, after = r"(?<!\w)" if text[0].isalnum() else "", r"(?!\w)" if text[-1].isalnum() else ""
    return re.compile(before + r"\s+".join(map(re.escape, text.split())) + after, re.IGNORECASE)
