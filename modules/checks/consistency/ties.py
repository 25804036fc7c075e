"""How firmly a number of the text is tied to a row or a column.

A line is fixed by agreement, where another number of the sentence is one of its cells, or by its name.
"""

import re
from collections import Counter
from enum import IntEnum

from paperaudit.modules.checks.consistency.lines import Grid, Line, View, tokens, uncited
from paperaudit.modules.checks.consistency.naming import telling_words
from paperaudit.modules.checks.consistency.sentences import Sentence
from paperaudit.modules.checks.consistency.stated import Stated
from paperaudit.modules.checks.shared.metrics import metrics_in

LONGEST_LINE = 60
_NAME = re.compile(r"(?<=[ (])(?!Tab)[A-Z]\w+|\b\w+[A-Z]\w*")


class Tie(IntEnum):
    """How firmly a line belongs to a number."""

    OPEN = 0
    """The sentence says nothing of any line on this axis."""
    HINTED = 1
    NAMED = 2
    AGREED = 3


Ties = dict[Line, Tie]


def clause_views(sentence: Sentence, stated: Stated) -> list[View]:
    """What the number's own clause says of each table in question. A sentence that quotes a table speaks of that."""
    views = sentence.views_in(sentence.clause(stated))
    return [views.get(grid) or View(grid) for grid in sentence.quoted or sentence.views]


def ties_of(sentence: Sentence, stated: Stated | None, clause: View, axis: int) -> Ties:
    """The rows, or the columns, that the number may lie in. What its own clause names rules out the rest."""
    grid, view, lines = clause.grid, sentence.view(clause.grid), clause.grid.lines[axis]
    local = [line for line in view.named[axis] if line in clause.named[axis]] or list(clause.named[axis])
    named = local or list(view.named[axis])
    alike = Counter(frozenset(view.touched.get(line, ())) for line in named)
    ties = {
        line: Tie.NAMED if alike[frozenset(view.touched.get(line, ()))] == 1 and _is_named(view, line) else Tie.HINTED
        for line in named
    }
    exclusive = any(line in clause.whole for line in local)
    for cell, other in sentence.quoted.get(grid, {}).items():
        line = grid.place[cell][axis]
        if line in local or not exclusive or stated is None or sentence.reach(other) == sentence.reach(stated):
            ties[line] = Tie.AGREED
    # Words that name a quoted line say nothing of its many namesakes.
    spent = {word for line, tie in ties.items() if tie is Tie.AGREED for word in view.touched.get(line, ())}
    namesakes = [line for line, tie in ties.items() if tie is not Tie.AGREED and view.touched.get(line, spent) <= spent]
    ties |= dict.fromkeys(namesakes if spent and len(namesakes) > 1 else (), Tie.OPEN)
    if len(lines) == 1:
        return {lines[0]: max(ties.get(lines[0], Tie.OPEN), Tie.HINTED)}
    # What an abstract or a conclusion gives is the authors' own result.
    if not ties and sentence.abstract:
        ties = {line: Tie.NAMED for line in grid.own if line.axis == axis}
    return ties or dict.fromkeys(lines if len(lines) <= LONGEST_LINE else (), Tie.OPEN)


def _is_named(view: View, line: Line) -> bool:
    """By a heading in full or by its metric, and with a word of each heading that tells it from the others."""
    words = view.touched.get(line, set())
    if view.whole.get(line) == "ours":
        return sum(other in view.grid.own for other in view.named[line.axis]) <= 1
    spoken = all(words.intersection(tokens(text)) or words & metrics_in(text) for text in line.telling)
    return spoken and (line in view.whole or any(words & metrics_in(text) for text in line.telling))


def has_strangers(sentence: Sentence, stated: Stated, grid: Grid) -> bool:
    """Whether a name that the table lacks comes before the number or with it. The number may be that one's."""
    text = sentence.text[: sentence.reach(stated)[1]]
    known = {word for lines in grid.namesakes for heading in lines for word in tokens(heading)}
    known.update(tokens(grid.table.caption))
    return any(not known.issuperset(tokens(name)) and not metrics_in(name) for name in _NAME.findall(uncited(text)))


def is_spelt_out(view: View, line: Line) -> bool:
    """Whether the sentence has every word that tells the line from the others, as "Net" does not for "Net (small)"."""
    words = view.touched.get(line, set())
    if line in view.grid.own and len(view.grid.own) == 1:
        return True
    return all(
        words & metrics_in(text) or not telling_words(text) - words or "".join(tokens(text)) in words
        for text in line.telling
    )
