"""Which rows and columns of which tables a sentence speaks of, and which cells have one of its numbers."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice

from paperaudit.modules.checks.consistency.lines import Grid, Line, View, tokens, uncited
from paperaudit.modules.checks.shared.cells import ResultCell, is_ours
from paperaudit.modules.checks.shared.mentions import mentions, plain
from paperaudit.modules.checks.shared.metrics import metrics_in
from paperaudit.modules.core.numbers import Printed
from paperaudit.modules.core.records.paper import Paper

_ASIDE = re.compile(r"\([^()]*\)?|\[[^][]*\]?")
_SMALL = "a an and the of on in to for with w o without by at vs no not only all our ours proposed method methods"
_COMMON = frozenset(f"{_SMALL} model models dataset datasets data set task score performance results based".split())
_WE = re.compile(r"(?i)\b(?:ours?|proposed|we (?:\w+ )?(?:achiev|obtain|reach|attain|outperform|improv|get)\w*)\b")
_PROPOSAL = re.compile(r"(?i)\b(?:we (?:\w+ )?(?:propose|introduce|present|develop|call)|called|named|dubbed|termed)\b")
_ACRONYM = re.compile(r"\b[\w-]*[A-Z][\w-]*[A-Z][\w+-]*")
_OPENING = 80
_LONGEST_NAME = 8
_MOST_NAMESAKES = 24
_SENTENCES_IN_VIEW = 8
_LONGEST_INTERRUPTION = 200

Hit = tuple[ResultCell, Grid]


class Tables:
    """The paper's tables, by their headings and by their values."""

    def __init__(self, paper: Paper) -> None:
        self._paper = paper
        self.grids = [grid for table in paper.grids if (grid := Grid(table)).cells]
        self.metrics = {cell.metric for grid in self.grids for cell in grid.cells}
        self._numbered = {(paper.file_of(grid.table.passage), plain(grid.table.number)): grid for grid in self.grids}
        self._by_name: dict[str, list[tuple[Line, str]]] = defaultdict(list)
        self._by_word: dict[str, list[Line]] = defaultdict(list)
        self._ours: list[Line] = []
        for grid in self.grids:
            self._index(grid)
            grid.own = self._own_lines(grid)
            self._ours += grid.own
        self._sorted = sorted(((cell, grid) for grid in self.grids for cell in grid.cells), key=_size)

    def fitting(self, number: Printed) -> Iterator[Hit]:
        """The cells that the number may repeat: rounded, cut short, more exact, or as a percentage of a share."""
        for scale in (1, 100, 0.01):
            low, high = ((abs(number.value) + side * 12 * number.slack) / scale for side in (-1, 1))
            near = slice(bisect_left(self._sorted, low, key=_size), bisect_right(self._sorted, high, key=_size))
            yield from (hit for hit in self._sorted[near] if _repeats(number, hit[0].number, scale))

    def views(self, index: int, text: str) -> dict[Grid, View]:
        """What a sentence, or a part of it, says of each table."""
        words, views = tokens(text), dict[Grid, View]()

        def of(grid: Grid) -> View:
            return views.get(grid) or views.setdefault(grid, View(grid))

        for line, heading, name in self._named_in(words):
            of(line.grid).touched[line].add(name)
            if heading in line.telling or line.axis not in line.grid.method_axes:
                of(line.grid).whole[line] = name
        for word in dict.fromkeys((*words, *sorted(metrics_in(text)))):
            for line in self._by_word.get(word, ()):
                of(line.grid).touched[line].add(word)
        for line in self._ours if _WE.search(text) else ():
            of(line.grid).touched[line].add("ours")
            of(line.grid).whole.setdefault(line, "ours")
        telling = telling_words(text)
        for line, own in (pair for view in views.values() for pair in view.touched.items()):
            own.update(word for heading in line.headings for word in tokens(heading) if word in telling)
        for grid, nearness in self._cited(index):
            of(grid).cited = nearness
        return views

    def _index(self, grid: Grid) -> None:
        words: dict[tuple[int, str], dict[Line, None]] = defaultdict(dict)
        for line in (*grid.lines[0], *grid.lines[1]):
            for heading in line.headings:
                for name in _names(heading) if grid.namesakes[line.axis][heading] <= _MOST_NAMESAKES else ():
                    self._by_name[name].append((line, heading))
                for word in (*tokens(heading), *metrics_in(heading)):
                    if word in metrics_in(heading) or (len(word) > 2 and not word[0].isdigit() and word not in _COMMON):
                        words[line.axis, word][line] = None
        for (_, word), having in words.items():
            if len(having) <= _MOST_NAMESAKES:
                self._by_word[word] += having

    def _named_in(self, words: Sequence[str]) -> Iterator[tuple[Line, str, str]]:
        """The longest name wins, so "Fast-Net" does not name "Net", and a heading in full wins over "Net (small)"."""
        reached: dict[tuple[Grid, int], int] = {}
        for start in range(len(words)):
            for stop in range(min(start + _LONGEST_NAME, len(words)), start, -1):
                found = self._by_name.get(name := "".join(words[start:stop]), [])
                found = [(line, text) for line, text in found if reached.get((line.grid, line.axis), 0) < stop]
                reached |= {(line.grid, line.axis): stop for line, _ in found}
                full = {line for line, text in found if _spelt(tokens(text)) == name}
                taken = {line.grid for line in full}
                yield from ((line, text, name) for line, text in found if line.grid not in taken or line in full)

    @cached_property
    def _proposed(self) -> set[str]:
        """The names that the title or the opening pages give to the authors' method."""
        opening = [item.text for item in self._paper.passages[:_OPENING] if _PROPOSAL.search(item.text)]
        names = [name for text in opening for name in _ACRONYM.findall(text) if not metrics_in(name)]
        return {"".join(tokens(name)) for name in (self._paper.title.partition(":")[0], *names)}

    def _own_lines(self, grid: Grid) -> list[Line]:
        """Marked as ours, or else under the method's name, or else the line that has most of the bold print."""
        lines = [*grid.lines[0], *grid.lines[1]]
        own = (
            [line for line in lines if any(map(is_ours, line.headings))]
            or [line for line in lines if any(self._proposed & _names(text) for text in line.headings)]
            or [line for line in lines if any(self._proposed.intersection(tokens(text)) for text in line.telling)]
        )
        bold = Counter(line for cell in grid.cells if cell.bold for line in grid.place[cell])
        total = bold.total() // 2
        return own[:_MOST_NAMESAKES] or [line for line, count in bold.most_common(1) if 2 * count > total > 1]

    def _cited(self, index: int) -> list[tuple[Grid, int]]:
        passages, file = self._paper.passages, self._paper.file_of(index)
        earlier = range(index, max(index - _LONGEST_INTERRUPTION, -1), -1)
        section = passages[index].section
        own = (at for at in earlier if passages[at].kind == "sentence" and passages[at].section == section)
        for at in islice(own, _SENTENCES_IN_VIEW + 1):
            if found := [one for one in mentions(at, passages[at].text) if one.kind != "Equation"]:
                numbers = sorted({number for one in found if one.kind == "Table" for number in one.possible})
                grids = (self._numbered.get((file, number)) for number in numbers)
                return [(grid, 1 + (at == index)) for grid in grids if grid]
        return []


def telling_words(text: str) -> set[str]:
    return set(tokens(text)) - _COMMON


def _repeats(number: Printed, cell: Printed, scale: float) -> bool:
    stated, size, slack = abs(number.value), abs(cell.value) * scale, cell.slack * scale
    if number.slack < slack * 1.01:
        return abs(stated - size) <= slack
    return size - slack < stated + 2 * number.slack and stated - number.slack <= size + slack


def _size(hit: Hit) -> float:
    return abs(hit[0].number.value)


def _spelt(words: Sequence[str]) -> str:
    return "".join(word for word in words if word not in ("ours", "only"))


def _names(heading: str) -> set[str]:
    """The heading in full, without its brackets, and what is in them."""
    bare = uncited(heading)
    asides = [text for text in _ASIDE.findall(bare) if not re.search("[=%]", text)]
    forms = [tokens(text) for text in (bare, _ASIDE.sub("", bare), *asides)]
    names = {name for words in forms if not set(words) <= _COMMON for name in ("".join(words), _spelt(words))}
    return {name for name in names if len(name) > 1 and (not name.replace(".", "").isdigit() or "%" in bare)}
