"""Where a text names a setting of the vocabulary."""

import re
from functools import cached_property
from typing import NamedTuple

from paperaudit.modules.checks.code.settings.stated.values import Value
from paperaudit.modules.checks.code.settings.vocabulary import VALUE, Vocabulary, any_of

SYMBOL = r"(?:[A-Za-z]|[Α-ωϵℓµ])(?:_[({]?\w{1,12}[)}]?|\d)?"


class Mention(NamedTuple):
    term: str
    start: int
    end: int


def lowered(text: str) -> str:
    """Lower case, with every character in its place."""
    return text.replace("İ", "I").lower()


class Names:
    """The vocabulary's patterns, compiled. They are matched against lower-case text."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        terms = vocabulary.settings
        self._names = {name: any_of(term.paper) for name, term in terms.items() if term.paper}
        self._units = {name: any_of(term.units) for name, term in terms.items() if term.units}
        self.patterns = [
            (name, re.compile(pattern.replace("{value}", f"(?P<value>{VALUE})")))
            for name, term in terms.items()
            for pattern in term.patterns
        ]

    def names(self, text: str) -> list[Mention]:
        return self._mentions(self._name_pattern, list(self._names), text)

    def units(self, text: str) -> list[Mention]:
        return self._mentions(self._unit_pattern, list(self._units), text)

    def choices(self, text: str) -> list[tuple[str, Value]]:
        found = []
        for match in self._choice_pattern.finditer(lowered(text)):
            if named := self.vocabulary.choice_of(match[0].replace(" ", "")) or self._spaced.get(_bare(match[0])):
                found.append((named[0], Value(named[1], (), "choice", *match.span())))
        return found

    @staticmethod
    def _mentions(pattern: re.Pattern[str], terms: list[str], text: str) -> list[Mention]:
        return [Mention(terms[int(str(match.lastgroup)[1:])], *match.span()) for match in pattern.finditer(text)]

    @cached_property
    def _name_pattern(self) -> re.Pattern[str]:
        # "learning rate decay" must be tried before "learning rate", which stands earlier in the vocabulary.
        return _alternatives(list(self._names.values()))

    @cached_property
    def _unit_pattern(self) -> re.Pattern[str]:
        return _alternatives(list(self._units.values()))

    @cached_property
    def _spaced(self) -> dict[str, tuple[str, str]]:
        return {
            _bare(spelling): (name, choice)
            for name, term in self.vocabulary.settings.items()
            for choice, spellings in term.choices.items()
            for spelling in (choice, *spellings)
        }

    @cached_property
    def _choice_pattern(self) -> re.Pattern[str]:
        spellings = tuple(
            " ".join(map(re.escape, re.split("[-_ ]", spelling.lower())))
            for term in self.vocabulary.settings.values()
            for choice, others in term.choices.items()
            for spelling in (choice, *others)
        )
        return re.compile(rf"\b(?:{any_of(spellings)})\b")


def _bare(text: str) -> str:
    return re.sub("[-_ ]", "", text.lower())


def _alternatives(patterns: list[str]) -> re.Pattern[str]:
    groups = [f"(?P<t{index}>{pattern})" for index, pattern in enumerate(patterns)]
    return re.compile(rf"(?<!\w)(?:{'|'.join(reversed(groups))})(?![^\W_])")
