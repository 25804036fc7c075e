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
        self.names = _by_label(self._paper, self._output)
        """Where two labels are more alike than either is to any other."""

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

    def is_same(self, line: int, key: Hashable) -> bool:
        """Whether neither label has a word that the other lacks."""
        return self.is_named(line, key) and self._paper[line] == self._output[key]

    def is_crossed(self, line: int, key: Hashable) -> bool:
        """Whether the labels pair either of them with another."""
        return not self.is_named(line, key) and (line in self.names or key in self.names.values())

    def cost(self, line: int, key: Hashable) -> float:
        """The freedom that this pairing takes, in decimal digits. It is more where labels pair the others."""
        against_labels = len(self.names) > 1 and bool(self._output[key])
        return 0 if self.is_named(line, key) else self._choice + _WORTH_OF_A_NAME * against_labels / 2


def _telling(labels: Mapping[K, Words]) -> dict[K, Words]:
    """Without the words that all share."""
    shared = frozenset.intersection(*labels.values()) if len(labels) > 1 else frozenset()
    return {key: words - shared for key, words in labels.items()}


def _by_label(paper: Mapping[int, Words], output: Mapping[Hashable, Words]) -> dict[int, Hashable]:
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
    names = {}
    for line, rivals in by_line.items():
        best, key = max(rivals, key=lambda rival: rival[0])
        if sum(likeness >= best for likeness in (*(rival[0] for rival in rivals), *by_key[key])) == 2:
            names[line] = key
    return names
