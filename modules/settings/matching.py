"""Which sites in the code a statement is about."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from functools import cache

from paperaudit.modules.settings.stated.names import Names, lowered
from paperaudit.modules.settings.stated.statement import Statement
from paperaudit.modules.settings.used.site import Site, Source
from paperaudit.modules.settings.used.values import Used
from paperaudit.modules.settings.words import pieces, spelt

_COUNTS = frozenset(("n", "num", "nb", "number", "max", "total"))
_CHOSEN_BY = frozenset(("name", "type", "target", "class", "kind", "method", "_target_"))


class Tie(IntEnum):
    """How surely a site is the one that a statement means."""

    LOOSE = 1
    """It can confirm the statement, but not contradict it."""
    LIKELY = 2
    SURE = 3


class Matcher:
    def __init__(self, used: Used, names: Names) -> None:
        self._used, self._names, self._vocabulary = used, names, names.vocabulary
        self._by_term: dict[str, list[tuple[Site, frozenset[str]]]] = defaultdict(list)
        self._by_word: dict[str, list[str]] = defaultdict(list)
        self._by_note: dict[str, list[Site]] = defaultdict(list)
        term_of = cache(self._vocabulary.term_of)
        for name, sites in used.by_name.items():
            for word in set(self._vocabulary.words(name)):
                self._by_word[word].append(name)
            for site in sites:
                generic = name.lower() in _CHOSEN_BY or not term_of(name)
                nested = site.source in (Source.CONFIG, Source.FLAG) and site.owner and generic
                full = (
                    f"{site.owner.rpartition('.')[2]} {'' if name.lower() in _CHOSEN_BY else name}" if nested else name
                )
                if known := term_of(full):
                    self._by_term[known[0]].append((site, known[1]))
                if site.note and site.source >= Source.VARIABLE:
                    self._index_note(site, bool(known))

    def _index_note(self, site: Site, known: bool) -> None:
        for word in set(self._vocabulary.words(site.note)):
            self._by_note[word].append(site)
        if not known and site.source == Source.OPTION:
            for mention in self._names.names(lowered(site.note))[:1]:
                self._by_term[mention.term].append(
                    (site, frozenset(self._vocabulary.words(site.note[: mention.start])))
                )

    def ties(self, statement: Statement) -> dict[Site, Tie]:
        found: dict[Site, Tie] = {}
        free = () if statement.value.kind == "choice" else self._by_words(statement)
        for site, tie in (*self._by_vocabulary(statement), *self._by_symbol(statement), *free):
            found[site] = max(tie, found.get(site, tie))
        return found

    def _by_vocabulary(self, statement: Statement) -> Iterator[tuple[Site, Tie]]:
        said = set(self._vocabulary.words(statement.context))
        for site, qualifiers in self._by_term.get(statement.term or "", ()):
            if qualifiers <= said and not (qualifiers & self._vocabulary.aside_words) - said:
                yield site, Tie.SURE
            else:
                yield site, Tie.LOOSE if qualifiers & self._vocabulary.aside_words else Tie.LIKELY

    def _by_symbol(self, statement: Statement) -> Iterator[tuple[Site, Tie]]:
        symbol = spelt(statement.symbol)
        words = self._vocabulary.words(symbol)
        said = set(self._vocabulary.words(statement.context))
        for name in self._by_word.get(words[0], ()) if words else ():
            own = self._vocabulary.words(name)
            if set(words) <= set(own):
                for site in self._used.by_name[name]:
                    declared = site.source in (Source.PARAMETER, Source.OPTION, Source.CONFIG, Source.FLAG)
                    if len(symbol) > 1:
                        sure = set(own) <= said
                    else:
                        sure = (name == symbol and (declared or not site.within)) or (len(own) > 1 and set(own) <= said)
                    yield site, Tie.LIKELY if sure else Tie.LOOSE

    def _by_words(self, statement: Statement) -> Iterator[tuple[Site, Tie]]:
        phrase = self._vocabulary.words(statement.phrase)
        said = set(self._vocabulary.words(statement.context))
        for name in dict.fromkeys(name for word in phrase for name in self._by_word.get(word, ())):
            own = set(self._vocabulary.words(name))
            counted = bool(_COUNTS.intersection(pieces(name)))
            if own <= set(phrase) and phrase[-1] in own:
                tie = Tie.LIKELY if len(own) > 1 or counted or own == set(phrase) else Tie.LOOSE
            else:
                tie = Tie.LIKELY if len(own) > 1 and own <= said and phrase[-1] in own else Tie.LOOSE
            if not re.fullmatch(r"\w", name):
                yield from ((site, Tie.LOOSE if statement.term else tie) for site in self._used.by_name[name])
        for site in self._by_note.get(phrase[-1], ()) if len(phrase) > 1 else ():
            if set(phrase) <= set(self._vocabulary.words(site.note)):
                yield site, Tie.LOOSE if statement.term else Tie.LIKELY
