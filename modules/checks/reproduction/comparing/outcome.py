"""A run's verdicts: on the entry's targets, and on every other number of the paper that its output gives."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from paperaudit.modules.checks.reproduction.comparing.changes import caveats, shortens
from paperaudit.modules.checks.reproduction.comparing.compare import compare
from paperaudit.modules.checks.reproduction.comparing.given import Given
from paperaudit.modules.checks.reproduction.comparing.metrics import NUMBER, value_of
from paperaudit.modules.checks.reproduction.comparing.readings import Reading, lines_of, read_target
from paperaudit.modules.checks.reproduction.comparing.run import Run
from paperaudit.modules.checks.shared.matching.match import match
from paperaudit.modules.checks.shared.matching.outputs import Datum, Output, data_of, quote_of
from paperaudit.modules.checks.shared.matching.stated import Placement
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.evidence import LogEvidence
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.plan import Comparison, Grade, Outcome, PlanEntry, Recipe, Target

_WORST_FIRST: tuple[Grade | None, ...] = ("error", "warning", None, "qualified", "pass")
_MOSTLY = 0.74
_HALF = 0.5
_LAST_NUMBERS = 20_000
_LAST_LINES = 20_000
_MOST_NUMBERS = 60_000
_REMEMBERED = 64
_matched: dict[tuple[object, ...], list[tuple[Placement, Reading]]] = {}


def readings_of(target: Target, run: Run, out: Path) -> list[Reading]:
    if target.file:
        paths = [path for name, path in run.files.items() if name == target.file.removeprefix("./")]
    else:
        paths = [run.log, *(path for name, path in run.files.items() if name.endswith(".ipynb"))]
    return [reading for path in paths for reading in read_target(target, path, lines_of(out, path))]


@dataclass(frozen=True)
class Judge:
    out: Path
    paper: Paper
    tolerance: float

    def judged(self, entry: PlanEntry, run: Run) -> PlanEntry:
        """With its outcome, and a target for each number that was compared. Of a failed run only agreement counts."""
        planned = Recipe(setup=entry.setup, commands=entry.commands, patch=entry.patch)
        recipe = run.recipe or planned
        changes = caveats(recipe, run.recipe and planned, entry.source == "model")
        shortened = entry.shortened or run.shortened or shortens(recipe.patch)
        entry = entry.model_copy(update={**dict(recipe), "shortened": shortened})
        found = list(self._compared(entry, run))
        stored = self.out / (run.given or "")
        given = Given.model_validate_json(stored.read_bytes()) if stored.is_file() else Given()
        sources = given.sources([printed for *_, printed in found if NUMBER.fullmatch(printed)])
        pairs = [(target, _guarded(item, sources.get(printed), changes)) for target, item, printed in found]
        if run.failure:
            pairs = [(target, item) for target, item in pairs if item.verdict in ("pass", "qualified")]
        verdicts = {item.verdict for _, item in pairs}
        outcome = Outcome(
            verdict=None if run.failure else next((grade for grade in _WORST_FIRST if grade in verdicts), None),
            comparisons=tuple(item for _, item in pairs),
            repairs=run.pins,
            explored=run.recipe is not None,
            caveats=tuple(changes),
            **run.model_dump(include={"log", "seconds", "sandboxed", "proposal", "script", "versions"}),
        )
        targets = tuple(target for target, _ in pairs) if pairs else entry.targets
        return entry.model_copy(update={"targets": targets, "outcome": outcome})

    def _compared(self, entry: PlanEntry, run: Run) -> Iterator[tuple[Target, Comparison, str]]:
        """The entry's targets come first. The matcher's place for one outweighs a planner's label, not a user's."""
        anchors, names = PaperAnchors(self.paper), Counter(target.name for target in entry.targets)
        matched = {}
        for placement, reading in self._placed(run):
            names[name := placement.stated.name] += 1
            target = _target_of(placement, name if names[name] == 1 else f"{name} ({names[name]})", anchors)
            target = target.model_copy(update={"certain": placement.agreeing >= _MOSTLY and run.recipe is None})
            comparison = _fair(placement, compare(target, [reading], entry, self.tolerance))
            matched[placement.stated] = target, comparison, reading.printed
        for target in entry.targets:
            place = anchors.passage_of(target.evidence), value_of(target.value)
            twin = next((matched.pop(own) for own in matched if (own.passage, own.number.value) == place), None)
            readings = readings_of(target, run, self.out)
            if twin and not (readings and entry.source == "user"):
                yield target, twin[1].model_copy(update={"target": target.name}), twin[2]
                continue
            readings = readings or ([run.located[target.name]] if target.name in run.located else [])
            yield target, compare(target, readings, entry, self.tolerance), readings[-1].printed if readings else ""
        yield from matched.values()

    def _placed(self, run: Run) -> list[tuple[Placement, Reading]]:
        """A run's files never change, and every command asks for the plan several times."""
        log = self.out / run.log
        key = (log, log.exists() and log.stat().st_mtime_ns, *run.files, self.paper.digest, self.tolerance)
        if key not in _matched:
            if len(_matched) > _REMEMBERED:
                _matched.clear()
            _matched[key] = list(self._match(run))
        return _matched[key]

    def _match(self, run: Run) -> Iterator[tuple[Placement, Reading]]:
        paths = ({"": run.log} if run.log.endswith("run.log") else {}) | run.files
        lines = {name: lines_of(self.out, path) for name, path in paths.items()}
        data: list[Datum] = []
        for name, own in lines.items():
            skipped = max(len(own) - _LAST_LINES, 0) if name == "" else 0
            text = "\n" * skipped + "\n".join(own[skipped:])
            data += deque(data_of(name, text), _LAST_NUMBERS) if len(data) < _MOST_NUMBERS else ()
        for placement in match(self.paper, Output(data), self.tolerance):
            datum = placement.datum
            evidence = LogEvidence(path=paths[datum.path], line=datum.line, quote=quote_of(datum, lines[datum.path]))
            yield placement, Reading(printed=datum.number.text, percent=datum.number.percent, evidence=evidence)


def _target_of(placement: Placement, name: str, anchors: PaperAnchors) -> Target:
    stated = placement.stated
    text = stated.number.text.rstrip("% ")
    value = text if NUMBER.fullmatch(text) else stated.number.like(stated.number.value)
    evidence = anchors.cite(stated.passage)
    return Target(name=name, value=value, evidence=evidence, spread=stated.spread, scale=placement.scale, matched=True)


def _fair(placement: Placement, comparison: Comparison) -> Comparison:
    number = placement.stated.number
    if comparison.verdict in ("pass", None):
        return comparison
    if number.fits(placement.measured):
        return comparison.model_copy(update={"verdict": "pass", "reason": "Equal, if the paper cut the digits short."})
    if number.fits(-placement.measured):
        return comparison.model_copy(update={"verdict": None, "reason": "Only the sign differs."})
    if placement.near < _HALF:
        reason = "Most of its table differs, so the run may be another experiment."
        return comparison.model_copy(update={"verdict": None, "reason": reason})
    return comparison


def _guarded(comparison: Comparison, source: str | None, changes: list[str]) -> Comparison:
    if source and comparison.verdict:
        reason = f"The number stands in {source}, so the run need not have computed it."
        return comparison.model_copy(update={"verdict": None, "reason": reason})
    if changes and comparison.verdict == "pass":
        return comparison.model_copy(update={"verdict": "qualified", "reason": f"{comparison.reason} {changes[0]}"})
    return comparison
