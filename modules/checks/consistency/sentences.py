"""The sentences that give results, each with the tables that it speaks of."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property

from paperaudit.modules.checks.consistency.lines import Grid, View
from paperaudit.modules.checks.consistency.naming import Hit, Tables
from paperaudit.modules.checks.consistency.stated import Stated, stated_in
from paperaudit.modules.checks.shared.cells import ResultCell
from paperaudit.modules.checks.shared.metrics import metrics_in
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.evidence import PaperEvidence
from paperaudit.modules.core.records.finding import Edit, Finding
from paperaudit.modules.core.records.paper import Paper

_SUMMARY = re.compile(r"abstract|conclu|summary|introduction|contribution", re.IGNORECASE)
_DECIMAL = re.compile(r"(?<![\d.])\d+(?:\.\d+|(?= ?%))")
_ELSEWHERE = re.compile(
    r"\bfig(?:ure)?s?\b|\bnot (?:shown|reported|listed|included)|\bappendix\b|\bsupplement|\bpreliminary"
    r"|\b(?:without(?! (?:any|using|requir|sacrific|compromis))|if\b|when (?!compar)|remov|replac|instead"
    r"|omit|disabl|add(?:ed|ing)|further|after|originally|report|(?:using|with) only|only (?:one|us)|weighted)",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(r"[,;] (?![^()]*\))| (?:and|while|whereas|but) ")
_METRIC_REACH = 70
_AKIN = ({"error", "mse", "rmse", "mae", "wer"},)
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

    @cached_property
    def views(self) -> dict[Grid, View]:
        return self.tables.views(self.index)

    @cached_property
    def metrics(self) -> frozenset[str]:
        """Those before its last number or soon after."""
        return metrics_in(self.text[: self.numbers[-1].match.end() + _METRIC_REACH] if self.numbers else "")

    @cached_property
    def hits(self) -> dict[Stated, list[Hit]]:
        """For each number, the cells that it may repeat."""
        return {stated: list(self.tables.fitting(stated.number)) for stated in self.numbers}

    def about(self, stated: Stated) -> dict[Grid, View]:
        """The views for one number of a list, as in "3.1 on Moths and 2.2 on Ferns"."""
        if len(self.numbers) < 2 or "respectively" in self.text:
            return self.views
        start = max((end.end() for end in _CLAUSE_END.finditer(self.text, 0, stated.match.start())), default=0)
        after = _CLAUSE_END.search(self.text, stated.match.end())
        clause = (
            self.text[start : stated.match.start()]
            + " "
            + self.text[stated.match.end() : after.start() if after else None]
        )
        return {grid: view.within(clause) for grid, view in self.views.items()}

    @property
    def elsewhere(self) -> int:
        """How many signs, up to two, that it reports a figure or a further experiment that no table has."""
        return min(len({cue.lower() for cue in _ELSEWHERE.findall(self.text)}), 2)

    def allows(self, cell: ResultCell) -> bool:
        """False if the sentence names only other metrics than the cell's."""
        return cell.metric in self._measured if cell.metric and self._measured else True

    @cached_property
    def _measured(self) -> frozenset[str]:
        return self.metrics and self.metrics | {kin for group in _AKIN if group & self.metrics for kin in group}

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

    def __init__(self, paper: Paper) -> None:
        self.tables = Tables(paper)
        self.sentences: list[Sentence] = []
        self.in_prose: Counter[float] = Counter()
        """In how many passages of running text each value stands."""
        self.in_floats: set[float] = set()
        """The values in figures and tables, whether or not they were read as a cell's result."""
        for index, passage in enumerate(paper.passages):
            title = "abstract" if passage.section is None else paper.sections[passage.section].title
            if passage.kind in ("other", "row"):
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
