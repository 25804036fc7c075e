"""Values that the text takes from a table, but that the table does not have.

A number that is in no table is usually another result. It is reported only when the rest of its sentence agrees with a
table and leaves one cell for it, and it is close to that cell.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations
from statistics import fmean

from paperaudit.modules.checks.consistency.sentences import AVERAGED, Results, Sentence, quote, with_sides
from paperaudit.modules.checks.consistency.stated import Stated
from paperaudit.modules.checks.consistency.targets import Target, target_of
from paperaudit.modules.checks.shared.prose import Rule
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.finding import Finding

MISCOPIED = Rule("consistency", "text-against-table", "warning", 0.5, "results")


def miscopied_numbers(results: Results, anchors: PaperAnchors) -> Iterator[Finding]:
    for sentence in results.sentences:
        values = [one for one in sentence.numbers if one.kind == "value" and one.number.decimals and not one.rough]
        strays = [one for one in values if not _is_printed(results, sentence, one)]
        # Several numbers that fit nothing are more likely from an experiment that the tables do not show.
        forms = Counter((one.unit, one.number.decimals) for one in strays)
        for stated in strays:
            alone = forms[stated.unit, stated.number.decimals] == results.in_prose[stated.number.value] == 1
            target = target_of(results, sentence, stated) if alone and stated.figures > 1 else None
            if target and not _is_derived(sentence, stated, target):
                yield _finding(sentence, stated, target, anchors)


def _is_printed(results: Results, sentence: Sentence, stated: Stated) -> bool:
    """Whether any table or figure has the number, or a cell that the sentence alludes to rounds to it."""
    if any(round(stated.number.value * scale, 9) in results.in_floats for scale in (1, 100, 0.01)):
        return True
    for cell, grid in sentence.hits[stated]:
        view, exact = sentence.view(grid), stated.is_as_exact_as(cell.number)
        alluded = sum(line in view.touched for line in grid.place[cell]) + bool(view.cited)
        if alluded + exact > 1 or (exact and stated.figures > 3):
            return True
    return False


def _is_derived(sentence: Sentence, stated: Stated, target: Target) -> bool:
    slack = target.cell.number.slack * stated.scale(target.cell.number)
    return any(stated.number.fits(value - slack, value) for value in _derived(sentence, stated, target))


def _derived(sentence: Sentence, stated: Stated, target: Target) -> Iterator[float]:
    """The cell itself, its complement, sums and differences of the other numbers, and means along its lines."""
    cell, grid, scale = target.cell, target.grid, stated.scale(target.cell.number)
    yield from (abs(cell.number.value) * scale, 100 - abs(cell.number.value) * scale)
    others = [other.number.value for other in sentence.numbers if other is not stated]
    for first, second in combinations(others[:8], 2):
        yield from (abs(first - second), first + second)
    has_mean = any(map(AVERAGED.search, cell.headings))
    for line in grid.place[cell] if sentence.averages and not has_mean else ():
        alike = {across: other for across, other in line.cells.items() if other.metric == cell.metric}
        own = grid.place[cell][1 - line.axis].headings
        for part in (slice(0), slice(1), slice(-1, None)):
            same = [other.number.value for across, other in alike.items() if across.headings[part] == own[part]]
            yield fmean(same) * scale


def _finding(sentence: Sentence, stated: Stated, target: Target, anchors: PaperAnchors) -> Finding:
    cell, grid = target.cell, target.grid
    scale = stated.scale(cell.number)
    right = stated.number.like(abs(cell.number.value) * scale)
    where = ", ".join(filter(None, (line.name for line in grid.place[cell])))
    finding = MISCOPIED.finding(
        stated.number.text,
        f"The text gives {stated.shown}, but {grid.name} has {cell.number.text} for {where}.",
        "Make the text and the table agree, or say how the number was obtained.",
        quote(anchors, sentence, stated),
        anchors.cite(cell.passage),
    )
    in_table = cell.number.like(stated.number.value / scale)
    return with_sides(finding, (stated.number.text, right), (cell.number.text, in_table))
