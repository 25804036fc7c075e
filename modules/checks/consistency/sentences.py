"""The sentences that give results, each with the tables that it speaks of."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from functools import cached_property

from paperaudit.modules.checks.consistency.lines import Grid, Line, View
from paperaudit.modules.checks.consistency.naming import Hit, Tables
from paperaudit.modules.checks.consistency.stated import Stated, stated_in
from paperaudit.modules.checks.shared.cells import ResultCell
from paperaudit.modules.checks.shared.metrics import metrics_in
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.evidence import PaperEvidence
from paperaudit.modules.core.records.finding import Edit, Finding
from paperaudit.modules.core.records.paper import Paper

AVERAGED = re.compile(r"\b(?:averag\w+|avg|mean|median|overall|across)\b", re.IGNORECASE)
_SUMMARY = re.compile(r"abstract|conclu|summary|introduction|contribution", re.IGNORECASE)
_DECIMAL = re.compile(r"(?<![\d.])\d+(?:\.\d+|(?= ?%))")
_ELSEWHERE = re.compile(
    r"\bfig(?:ure)?s?\b|\bnot (?:shown|reported|listed|included)|\bappendix\b|\bsupplement|\bpreliminary"
    r"|\b(?:without(?! (?:any|using|requir|sacrific|compromis))|if\b|when (?!compar)|remov|replac|instead"
    r"|omit|disabl|add(?:ed|ing)|further|after|originally|report|(?:using|with) only|only (?:one|us)|weighted)",
    re.IGNORECASE,
)
_RUN_OF_NUMBERS = re.compile(r"\d\.\d[\d.±%]{0,16}(?: [-−]?\d[\d.±%]{0,16}){3}")
"""No prose has it, so it is a table that was read as a sentence."""
_CLAUSE_END = re.compile(r"[,;] (?![^()]*\))| (?:and|while|whereas|but) ")
_METRIC_REACH = 70
_BEYOND_CHANCE = 4
_NEIGHBOURS = 2
_ERRORS = frozenset({"error", "mse", "rmse", "mae", "wer"})
_FOREIGN = re.compile(r"related work|background|prior work|previous work|literature", re.IGNORECASE)


@dataclass
class Sentence:
    index: int
    text: str
    numbers: list[Stated]
    summary: bool
    """It stands in the abstract, the introduction or the conclusion, which repeat results found elsewhere."""
    tables: Tables
    abstract: bool = False
    _parts: dict[str, dict[Grid, View]] = field(default_factory=dict)

    @cached_property
    def views(self) -> dict[Grid, View]:
        return self.tables.views(self.index, self.text)

    @cached_property
    def metrics(self) -> frozenset[str]:
        """Those before its last number or soon after."""
        return metrics_in(self.text[: self.numbers[-1].match.end() + _METRIC_REACH] if self.numbers else "")

    @cached_property
    def hits(self) -> dict[Stated, list[Hit]]:
        """For each number, the cells that it may repeat."""
        return {stated: list(self.tables.fitting(stated.number)) for stated in self.numbers}

    def clause(self, stated: Stated) -> str:
        """The words that go with one number."""
        start, end = self.reach(stated)
        return f"{self.text[start : stated.match.start()]} {self.text[stated.match.end() : end]}"

    def reach(self, stated: Stated) -> tuple[int, int]:
        """Where its clause starts and ends."""
        ends = self._clause_ends
        at = bisect_left(ends, stated.match.span())
        return ends[at - 1][1] if at else 0, ends[at][0] if at < len(ends) else len(self.text)

    @cached_property
    def _clause_ends(self) -> list[tuple[int, int]]:
        return [] if "respectively" in self.text else [end.span() for end in _CLAUSE_END.finditer(self.text)]

    @cached_property
    def quoted(self) -> dict[Grid, dict[ResultCell, Stated]]:
        """The cells that its values repeat, in the tables that have most of them."""
        found: dict[Grid, dict[ResultCell, Stated]] = defaultdict(dict)
        for stated in self.numbers:
            for cell, grid in self.hits[stated] if stated.kind == "value" and stated.number.decimals else ():
                # The fewer its digits, the better a cell must be named to agree by more than chance.
                signs = stated.figures + min(self._naming(grid, cell), 2) + bool(self.view(grid).cited)
                if signs >= _BEYOND_CHANCE and stated.is_as_exact_as(cell.number) and self.allows(stated, cell):
                    found[grid][cell] = stated
        counts = {grid: len(set(cells.values())) for grid, cells in found.items()}
        most = max(counts.values(), default=0)
        return {grid: self._likeliest(grid, cells) for grid, cells in found.items() if counts[grid] == most}

    def views_in(self, part: str) -> dict[Grid, View]:
        if part not in self._parts:
            self._parts[part] = self.tables.views(self.index, part)
        return self._parts[part]

    def view(self, grid: Grid) -> View:
        return self.views.get(grid) or View(grid)

    def _naming(self, grid: Grid, cell: ResultCell) -> int:
        return sum(max(self.view(grid).naming(line), 0) for line in grid.place[cell])

    def _likeliest(self, grid: Grid, cells: dict[ResultCell, Stated]) -> dict[ResultCell, Stated]:
        """Of the cells that have one value, those in line with the other values, and then the best named."""
        along: dict[Line, set[Stated]] = defaultdict(set)
        for cell, stated in cells.items():
            for line in grid.place[cell]:
                along[line].add(stated)
        ranks = {cell: (sum(len(along[line]) for line in grid.place[cell]), self._naming(grid, cell)) for cell in cells}
        best = {cells[cell]: ranks[cell] for cell in sorted(cells, key=ranks.__getitem__)}
        return {cell: stated for cell, stated in cells.items() if ranks[cell] == best[stated]}

    @property
    def averages(self) -> bool:
        return bool(AVERAGED.search(self.text))

    @property
    def elsewhere(self) -> int:
        """How many signs, up to two, that it reports a figure or a further experiment that no table has."""
        return min(len({cue.lower() for cue in _ELSEWHERE.findall(self.text)}), 2)

    def allows(self, stated: Stated, cell: ResultCell) -> bool:
        """False if the number's clause, or else its sentence, names only other metrics than the cell's."""
        named = self._measured[stated]
        return cell.metric in named if cell.metric and named else True

    @cached_property
    def _measured(self) -> dict[Stated, frozenset[str]]:
        named = {stated: metrics_in(self.clause(stated)) & self.metrics or self.metrics for stated in self.numbers}
        return {stated: own | _ERRORS if own & _ERRORS else own for stated, own in named.items()}

    def doubts_metric(self, cell: ResultCell) -> bool:
        """The sentence names a metric that other tables have, and the cell is not known to have it."""
        return cell.metric is None and not self.metrics.isdisjoint(self.tables.metrics)


class Results:
    @cached_property
    def by_value(self) -> dict[float, list[Sentence]]:
        found = defaultdict(list)
        for sentence in self.sentences:
            for stated in sentence.numbers:
                found[stated.number.value].append(sentence)
        return found

    def beside(self, sentence: Sentence) -> list[Sentence]:
        """The other sentences with results that stand next to it, or nearly."""
        near = range(sentence.index - _NEIGHBOURS, sentence.index + _NEIGHBOURS + 1)
        return [self._by_index[at] for at in near if at in self._by_index and at != sentence.index]

    @cached_property
    def _by_index(self) -> dict[int, Sentence]:
        return {sentence.index: sentence for sentence in self.sentences}

    def __init__(self, paper: Paper) -> None:
        self.tables = Tables(paper)
        self.sentences: list[Sentence] = []
        self.in_prose: Counter[float] = Counter()
        """In how many passages of running text each value stands."""
        self.in_floats: set[float] = set()
        """The values in figures and tables, whether or not they were read as a cell's result."""
        for index, passage in enumerate(paper.passages):
            title = "abstract" if passage.section is None else paper.sections[passage.section].title
            if passage.kind in ("other", "row") or _RUN_OF_NUMBERS.search(passage.text):
                self.in_floats.update(_values(passage.text))
            elif passage.kind in ("sentence", "caption", "footnote"):
                self.in_prose.update(set(_values(passage.text)))
                if passage.kind == "sentence" and not _FOREIGN.search(title) and (found := stated_in(passage.text)):
                    summary, abstract = bool(_SUMMARY.search(title)), bool(re.match("(?i)abstract|conclu", title))
                    self.sentences.append(Sentence(index, passage.text, found, summary, self.tables, abstract))


def quote(anchors: PaperAnchors, sentence: Sentence, stated: Stated) -> PaperEvidence:
    """The number with as much of its sentence as a quote holds."""
    before = sentence.text[: stated.match.start()].split(" ")
    return anchors.cite(sentence.index, len(" ".join(before[:-45])))


def with_sides(finding: Finding, *sides: tuple[str, str]) -> Finding:
    """For each quote in turn, what it has and what would agree with the other. The author picks one."""
    places = (item for item in finding.evidence if isinstance(item, PaperEvidence))
    edits = tuple(Edit(at=at, old=old, new=new) for at, (old, new) in zip(places, sides, strict=False))
    return finding.model_copy(update={"edits": edits})


def _values(text: str) -> list[float]:
    return [float(number) for number in _DECIMAL.findall(text)]
