"""The paper's rows, or its columns, paired with those of an output."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from typing import TypeVar

from paperaudit.modules.checks.shared.matching.labels import Words

K = TypeVar("K")
Pair = tuple[int, Hashable]
_LEAST_LIKENESS = 0.5
_WORTH_OF_A_NAME = 2.5


class Axis:
    def __init__(self, paper: Mapping[int, Words], output: Mapping[Hashable, Words]) -> None:
        self._paper, self._output = _telling(paper), _telling(output)
        self._choice = math.log10(len(output)) + 0.3
        known = frozenset().union(*self._output.values())
        self._labelled = 2 * sum(bool(words & known) for words in self._paper.values()) > max(len(paper), 2)
        self._likest, self.names = _by_label(self._paper, self._output)
        """The one key that is most like each line, and those of these pairs in which no other line is as alike."""

    def pairs(self, votes: Mapping[Pair, float]) -> dict[int, Hashable]:
        """One to one, the best supported first."""
        scores = Counter(dict.fromkeys(self.names.items(), _WORTH_OF_A_NAME))
        scores.update(votes)
        chosen: dict[int, Hashable] = {}
        taken = set()
        for (line, key), _ in scores.most_common():
            if line not in chosen and key not in taken:
                chosen[line] = key
                taken.add(key)
        return chosen

    def is_named(self, line: int, key: Hashable) -> bool:
        return self.names.get(line) == key

    def fits(self, line: int, key: Hashable) -> bool:
        """Several rows may fit one key, where a table joins the files of several methods."""
        return self._likest.get(line) == key

    def echoes(self, line: int, words: Words) -> bool:
        """Whether these hold at least half of the words that tell the line from the others."""
        return 2 * len(self._paper[line] & words) >= len(self._paper[line]) > 0

    def is_same(self, line: int, key: Hashable) -> bool:
        """Whether neither label has a word that the other lacks."""
        return self.is_named(line, key) and self._paper[line] == self._output[key]

    def is_crossed(self, line: int, key: Hashable) -> bool:
        """Whether the labels pair either of them with another."""
        return not self.fits(line, key) and (line in self.names or key in self.names.values())

    def cost(self, line: int, key: Hashable) -> float:
        """The freedom that this pairing takes, in decimal digits. It is more where labels pair the others."""
        if self.fits(line, key):
            return 0 if self.is_named(line, key) else math.log10(len(self._paper))
        against_labels = self._labelled and self._output[key] and not self._paper[line] & self._output[key]
        return self._choice + _WORTH_OF_A_NAME * bool(against_labels) / 2


def _telling(labels: Mapping[K, Words]) -> dict[K, Words]:
    """Without the words that all share."""
    shared = frozenset.intersection(*labels.values()) if len(labels) > 1 else frozenset()
    return {key: words - shared for key, words in labels.items()}


def _by_label(
    paper: Mapping[int, Words], output: Mapping[Hashable, Words]
) -> tuple[dict[int, Hashable], dict[int, Hashable]]:
    holders = defaultdict(list)
    for key, words in output.items():
        for word in words:
            holders[word].append(key)
    by_line: dict[int, list[tuple[tuple[int, float], Hashable]]] = defaultdict(list)
    by_key: dict[Hashable, list[tuple[int, float]]] = defaultdict(list)
    for line, words in paper.items():
        for key, shared in Counter(key for word in words for key in holders.get(word, ())).items():
            if shared >= _LEAST_LIKENESS * min(len(words), len(output[key])):
                likeness = shared, shared / len(words | output[key])
                by_line[line].append((likeness, key))
                by_key[key].append(likeness)
    likest, names = {}, {}
    for line, rivals in by_line.items():
        best, key = max(rivals, key=lambda rival: rival[0])
        if sum(likeness == best for likeness, _ in rivals) == 1:
            likest[line] = key
            if sum(likeness >= best for likeness in by_key[key]) == 1:
                names[line] = key
    return likest, names
