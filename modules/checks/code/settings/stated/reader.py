"""All the settings that a paper states."""

import re
from collections import Counter
from dataclasses import replace
from functools import cached_property

from paperaudit.modules.checks.code.settings.stated.names import Names, lowered
from paperaudit.modules.checks.code.settings.stated.places import Places
from paperaudit.modules.checks.code.settings.stated.prose import Sentence
from paperaudit.modules.checks.code.settings.stated.statement import Statement
from paperaudit.modules.checks.code.settings.stated.tables import table_statements
from paperaudit.modules.checks.code.settings.stated.values import find_numbers
from paperaudit.modules.checks.code.settings.vocabulary import Vocabulary
from paperaudit.modules.core.records.paper import Paper, Passage

_OF_OTHERS = re.compile(
    r"related|background|prior work|previous work|introduction|conclusion|preliminar|proof", re.IGNORECASE
)
_DEVICES = re.compile(
    r"\b(\d+|two|four|six|eight|sixteen)(?: ?[×x] ?| )(?:[A-Z0-9][\w-]* ){0,5}"
    r"(?:GPU|TPU|gpu|[AVH]100|device|core|node|worker)s?\b"
)
_COINED = re.compile(r"\b[A-Z][a-z]*[A-Z]\w*")
_DEFINES = re.compile(r"(?: parameter| coefficient)?,? \(?([α-ω](?:_\w+)?)(?![\w^(])")
_OWN_NAMES = 2
_AROUND = 60
_LONGEST_SENTENCE = 2_000


class Stated:
    def __init__(self, paper: Paper, vocabulary: Vocabulary) -> None:
        self._paper, self.names = paper, Names(vocabulary)
        self._texts = {
            at: passage.text[:_LONGEST_SENTENCE]
            for at, passage in enumerate(paper.passages)
            if passage.kind != "reference"
        }

    @cached_property
    def statements(self) -> list[Statement]:
        found: list[Statement] = []
        in_tables = {row.passage for table in self._paper.grids for row in table.rows}
        # A letter has no headings, so what seems its front matter is its body.
        has_body = any(section.part == "body" for section in self._paper.sections)
        places = Places(self._paper)
        for at, text in self._texts.items():
            passage = self._paper.passages[at]
            if passage.kind in ("sentence", "caption", "footnote", "row") and at not in in_tables:
                in_front = has_body and self._paper.part_of(passage) == "front"
                elsewhere = in_front or _OF_OTHERS.search(self._section(passage))
                places.advance(passage, text)
                for item in Sentence(text, at, self.names).statements():
                    doubt = "the section does not set up experiments" if elsewhere else item.doubt
                    found.append(places.placed(replace(self._by_definition(item), doubt=doubt)))
        for table in self._paper.grids:
            found += table_statements(table, self.names)
        return sorted((item for item in found if item.term or item.value.numbers), key=lambda item: item.passage)

    def _by_definition(self, statement: Statement) -> Statement:
        """After "the learning rate η", "η = 0.1" states a learning rate."""
        term = None if statement.term or statement.counted else self._defined.get(statement.symbol)
        fits = term and all(map(self.names.vocabulary.settings[term].allows, statement.value.numbers))
        return replace(statement, term=term) if fits else statement

    @cached_property
    def _defined(self) -> dict[str, str]:
        """The symbols that follow the name of one setting, and of no other."""
        terms: dict[str, set[str]] = {}
        for text in filter(_DEFINES.search, self._texts.values()):
            for mention in self.names.names(lowered(text)):
                if symbol := _DEFINES.match(text, mention.end):
                    terms.setdefault(symbol[1], set()).add(mention.term)
        return {symbol: min(names) for symbol, names in terms.items() if len(names) == 1}

    def _section(self, passage: Passage) -> str:
        return "" if passage.section is None else self._paper.sections[passage.section].title

    @cached_property
    def devices(self) -> set[float]:
        """The numbers of accelerators that the paper mentions."""
        words = [word for text in self._texts.values() for word in _DEVICES.findall(text)]
        return {value.numbers[0] for word in words for value in find_numbers(word)}

    @cached_property
    def choices(self) -> set[str]:
        """Every named choice that the paper mentions, in whatever sense."""
        return {value.text for text in self._texts.values() for _, value in self.names.choices(text)}

    @cached_property
    def own_names(self) -> frozenset[str]:
        """The words of the names that the paper uses throughout, which code puts before its settings."""
        counts = Counter(name.lower() for text in self._texts.values() for name in _COINED.findall(text))
        return frozenset(
            word for name, _ in counts.most_common(_OWN_NAMES) for word in self.names.vocabulary.words(name)
        )

    def words_around(self, number: float) -> list[str]:
        """The text around each place where the paper has this number, and it is no known setting's value."""
        return self._by_number.get(float(f"{number:.9g}"), [])

    @cached_property
    def _by_number(self) -> dict[float, list[str]]:
        found: dict[float, list[str]] = {}
        taken = {(item.passage, item.value.start) for item in self.statements if item.term and not item.tabular}
        for at, text in self._texts.items():
            for value in (value for value in find_numbers(text) if (at, value.start) not in taken):
                around = text if " | " in text else text[max(value.start - _AROUND, 0) : value.end + _AROUND // 2]
                found.setdefault(float(f"{value.numbers[0]:.9g}"), []).append(around)
        return found
