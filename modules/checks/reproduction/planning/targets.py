"""The paper's numbers that a script prints, matched by their words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from paperaudit.modules.checks.reproduction.comparing.metrics import METRICS, NUMBER, SPLITS, states, value_of, words
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.paper import Paper, Table
from paperaudit.modules.core.records.plan import Target
from paperaudit.modules.core.records.repo import SourceFile

_PRINTS = re.compile(r"\b(print\w*|info|log|write|cat|echo|message|disp|s?f?printf)\b")
_LITERAL = re.compile(r"\"([^\"\n]{2,300})(?:\"|\\$)|'([^'\n]{2,300})(?:'|\\$)")
_SLOT = re.compile(r"\{[^{}]*\}|%[-\d.]*[dfegs]|\$\w+")
_SPREAD = re.compile(rf"\s*%?\s*(?:±|\+/-)\s*({NUMBER.pattern})")
_NOT_A_LEVEL = re.compile(r"\b(by|than|over|above|below|under|within|least|most|from|to|about|around)\W*$|[<>≈~=]\s*$")
_SETTING = re.compile(
    r"\b(learning rate|decay|dropout|momentum|temperature|threshold|weight|margin|coefficient)( of| is)?\W*$"
)
_FACTOR = re.compile(r"(?:multiplied by|scaled by|×)\s*10\^\{?[-−]?(\d)\b")
_CLAUSE = re.compile(r"[,;]\s|\s(?:and|while|whereas|but|against|versus|compared)\s")
_OTHERS = frozenset({"baseline", "prior", "previou", "ablation", "without"})
_LABEL_WORDS = 4
_NEAR = 6


@dataclass(frozen=True)
class Reported:
    """A number of the paper with the words that say what it is."""

    value: str
    spread: float | None
    passage: int
    near: frozenset[str]
    """Its clause, or its row and column."""
    around: frozenset[str]
    """Its sentence, or its table's caption."""
    row: str = ""
    column: str = ""
    scale: float | None = None


@dataclass(frozen=True)
class Match:
    target: Target
    score: int
    front: bool
    """Whether the abstract gives the number too."""


def printed_labels(files: Sequence[SourceFile]) -> list[str]:
    """The text before each metric that these files print."""
    labels: list[str] = []
    for file in files:
        for index, line in enumerate(file.lines):
            if not line.lstrip().startswith("#") and _PRINTS.search(
                " ".join(file.lines[max(index - 1, 0) : index + 1])
            ):
                for double, single in _LITERAL.findall(line[:1_000]):
                    labels += _labels(double or single)
    return list(dict.fromkeys(labels))


def _labels(literal: str) -> Iterator[str]:
    pieces = _SLOT.split(literal)
    for piece in pieces[:-1] or pieces:
        tail = re.split(r"\\[nt]|[,;|]", piece)[-1].strip(" :=-(")
        label = " ".join(tail.split()[-_LABEL_WORDS:])
        telling = words(label) & METRICS and words(label) != {"error"}  # alone, that word starts a complaint
        if telling and (len(pieces) > 1 or re.search(r"[:=]\s*$", piece) or label == piece.strip()):
            yield label


def reported_numbers(paper: Paper) -> list[Reported]:
    results = (table for table in paper.tables if not re.search(r"(?i)hyper-? ?param|configuration", table.caption))
    found = [number for table in results for number in _in_table(table)]
    for index, passage in enumerate(paper.passages):
        if passage.kind == "sentence" and paper.part_of(passage) != "back" and words(passage.text) & METRICS:
            found += _in_sentence(passage.text, index)
    return found


def _spread_after(text: str, end: int) -> float | None:
    match = _SPREAD.match(text, end)
    return value_of(match[1]) if match else None


def _in_sentence(text: str, passage: int) -> Iterator[Reported]:
    for clause in _CLAUSE.split(text):
        for match in NUMBER.finditer(clause):
            before, after = clause[: match.start()], clause[match.end() :]
            measured = "." in match[0] or after.lstrip().startswith("%")
            close = words(" ".join([*before.split()[-_NEAR:], *after.split()[:4]]))
            pointer = re.search(r"(±|\+/-|Section|Table|Figure|Fig\.|Eq\.)\s*$", before)
            if measured and close & METRICS and not (pointer or _NOT_A_LEVEL.search(before) or _SETTING.search(before)):
                yield Reported(match[0], _spread_after(clause, match.end()), passage, words(clause), words(text))


def _in_table(table: Table) -> Iterator[Reported]:
    headers: dict[int, str] = {}
    for row in table.rows:
        cells = [cell.text.strip() for cell in row.cells]
        numbers = {column: match for column, text in enumerate(cells) if column and (match := NUMBER.match(text))}
        spanning = ""
        for column, text in enumerate(cells):
            if not numbers and column:
                spanning = text or spanning
                headers[column] = f"{headers.get(column, '')} {spanning}".strip()
            elif match := numbers.get(column):
                heading, spread = headers.get(column, ""), _spread_after(text, match.end())
                near = words(f"{cells[0]} {heading}")
                factor = _FACTOR.search(f"{cells[0]} {heading} {table.caption}")
                scale = 10.0 ** int(factor[1]) if factor else None
                yield Reported(match[0], spread, row.passage, near, words(table.caption), cells[0], heading, scale)


class Matcher:
    def __init__(self, paper: Paper, anchors: PaperAnchors) -> None:
        self._anchors, self._numbers = anchors, reported_numbers(paper)
        self._ours = {"our", "proposed"} | words(" ".join(_own_names(paper.title)))
        self._front = " ".join(passage.text for passage in paper.passages if paper.part_of(passage) == "front")

    def match(self, label: str, command: frozenset[str]) -> Match | None:
        """The one number that fits the label and the command best. None where several fit as well."""
        wanted = words(label)
        fitting = [number for number in self._numbers if _fits(wanted, number)]
        scores = [self._score(wanted, command, number) for number in fitting]
        best = [number for number, score in zip(fitting, scores, strict=True) if score == max(scores)]
        if len({value_of(number.value) for number in best}) != 1:
            return None
        number = max(best, key=lambda number: number.spread is not None)
        evidence = self._anchors.cite(number.passage)
        if not states(evidence.quote, number.value) or (number.near & _OTHERS) - command - wanted:
            return None
        sole = len({value_of(other.value) for other in fitting}) == 1
        named = number.near & (command | self._ours) if number.row else True
        if not (sole or named):
            return None
        where = ", ".join(part for part in (number.row, number.column) if words(part) - wanted)
        target = Target(
            name=f"{label} ({where})" if where else label,
            value=number.value,
            spread=number.spread,
            evidence=evidence,
            label=label,
            scale=number.scale,
            unplaced=bool(number.row),
            certain=sole and number.scale is None and len(wanted) > 1 and wanted <= number.near,
        )
        return Match(target, max(scores), states(self._front, number.value))

    def _score(self, wanted: frozenset[str], command: frozenset[str], number: Reported) -> int:
        asked = wanted | command
        others = (number.near & _OTHERS) - asked
        ours = bool(number.row and number.near & self._ours and not command & _OTHERS)
        return 2 * len(asked & number.near) + ours - 3 * len(others)


def _fits(wanted: frozenset[str], number: Reported) -> bool:
    """Every word of the label is there, and the nearest words name no other metric or split."""
    return wanted <= number.near | number.around and all(
        not (number.near & kind and wanted & kind) or bool(number.near & wanted & kind) for kind in (METRICS, SPLITS)
    )


def _own_names(title: str) -> list[str]:
    """What a paper may call its method in a table: the title's first part, or its initials."""
    name, colon, _ = title.partition(":")
    return [name if colon else "", "".join(word[0] for word in name.split() if word[0].isupper())]
