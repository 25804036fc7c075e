"""Which sites in the code a statement is about."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import IntEnum

from paperaudit.modules.checks.code.settings.stated.names import lowered
from paperaudit.modules.checks.code.settings.stated.reader import Stated
from paperaudit.modules.checks.code.settings.stated.statement import Statement
from paperaudit.modules.checks.code.settings.stated.values import find_numbers
from paperaudit.modules.checks.code.settings.used.site import Site, Source
from paperaudit.modules.checks.code.settings.used.values import Used
from paperaudit.modules.checks.code.settings.vocabulary import Term
from paperaudit.modules.checks.code.settings.words import is_count, pieces, spelt

_CHOSEN_BY = frozenset(("name", "type", "target", "class", "kind", "method", "solver", "_target_"))
_UNSAID = frozenset(("siz", "rat", "ratio", "factor", "coefficient", "length"))
"""Stems that a name in code has and a sentence can do without."""
_WEIGHTS = ("weight", "coefficient")
_WEIGHT_SYMBOLS = frozenset("λαβγ")
_INDICES = frozenset("ijxy")
_LEAST_SHARE = 3
"""A name must have one in so many of the words of a table's label."""
_MOST_IN_HELP = 2
"""A help text with more numbers lists the choices."""
_SHORTEST_CUT = 4
_SHORTEST_GRID = 4
_LEAST_GRID_END = 50

Ties = Iterator[tuple[Site, "Tie"]]


class Tie(IntEnum):
    """How surely a site is the one that a statement means."""

    LOOSE = 1
    """It can speak for the statement, but not contradict it."""
    LIKELY = 2
    SURE = 3


class Matcher:
    def __init__(self, used: Used, stated: Stated) -> None:
        self._used, self._names, self._vocabulary = used, stated.names, stated.names.vocabulary
        self._everywhere = stated.own_names
        self._by_term: dict[str, list[tuple[Site, frozenset[str]]]] = defaultdict(list)
        self._by_word: dict[str, list[str]] = defaultdict(list)
        self._by_note: dict[str, list[Site]] = defaultdict(list)
        self._grids: dict[float, list[Site]] = defaultdict(list)
        for name, sites in used.by_name.items():
            for word in set(self._vocabulary.words(name)):
                self._by_word[word].append(name)
            for site in sites:
                self._index(site)

    def _index(self, site: Site) -> None:
        if known := self._setting_at(site):
            self._by_term[known[0]].append((site, known[1]))
        if site.note and site.source >= Source.VARIABLE:
            for word in set(self._vocabulary.words(site.note)):
                self._by_note[word].append(site)
        if site.written.count(",") >= _SHORTEST_GRID - 2 and site.source >= Source.VARIABLE:
            for number in set(site.expression.constant):
                self._grids[number].append(site)

    def _setting_at(self, site: Site) -> tuple[str, frozenset[str]] | None:
        """The setting that a site is, by its name, its owner or its help text, and the words that qualify it."""
        words, term_of = self._vocabulary.words, self._vocabulary.term_of
        owner = site.owner.rpartition(".")[2]
        chosen = site.name.lower() in _CHOSEN_BY and self._vocabulary.choice_of(site.expression.text)
        if chosen and not self._vocabulary.settings[chosen[0]].varies:  # `dict(type="SGD")`
            return chosen[0], frozenset()
        kind = self._vocabulary.choice_of(owner)
        known = term_of(f"{self._vocabulary.settings[kind[0]].code[0]} {site.name}") if kind else None
        if known and not known[1]:  # the `gamma` of a scheduler is no discount factor
            return known
        if known := term_of(site.name):
            # `momentum` of a batch norm, or `batch_size` under `test:`, is another quantity.
            asides = self._vocabulary.aside_words.intersection(words(owner)).difference(words(site.name))
            return known[0], known[1] | asides
        if owner and site.source >= Source.CONFIG:
            return term_of(f"{owner} {'' if site.name.lower() in _CHOSEN_BY else site.name}")
        if owner and site.source <= Source.ARGUMENT:  # `EMA(decay=0.99)`
            known = term_of(f"{owner} {site.name}")
            return known if known and known[1].isdisjoint(words(site.name)) else None
        for mention in self._names.names(lowered(site.note)) if site.source == Source.OPTION else ():
            return mention.term, frozenset(words(site.note[: mention.start])[-1:])
        return None

    def ties(self, statement: Statement) -> dict[Site, Tie]:
        said = self._everywhere.union(self._vocabulary.words(f"{statement.context} {statement.phrase}"))
        ways = [self._by_vocabulary(statement, said)]
        if statement.value.kind != "choice":
            ways += [self._by_symbol(statement, said), self._by_words(statement, said), self._by_shape(statement)]
            ways += [self._by_weighed_term(statement)]
        found: dict[Site, Tie] = {}
        for site, tie in (item for way in ways for item in way):
            found[site] = max(tie, found.get(site, tie))
        if not statement.term:  # an "r" that is `lora_r` in one script is `lora_dim` in the next
            terms = [self._vocabulary.term_of(site.name) for site, tie in found.items() if tie > Tie.LOOSE]
            for term in dict.fromkeys(known[0] for known in terms if known and not known[1]):
                found = {site: Tie.LOOSE for site, _ in self._by_term[term]} | found
        return found

    def _by_vocabulary(self, statement: Statement, said: frozenset[str]) -> Ties:
        near = set(self._vocabulary.words(statement.near))
        term = self._vocabulary.settings.get(statement.term or "", Term())
        counts, vague = term.whole, {word for name in term.vague for word in self._vocabulary.words(name)}
        for site, qualifiers in self._by_term.get(statement.term or "", ()):
            # `steps_per_hour` and `mapping_layers` count something else, where `actor_lr` is still a learning rate.
            another = qualifiers - said and len(set(self._vocabulary.words(site.name)) - qualifiers) == 1 and counts
            unsaid = vague.intersection(self._vocabulary.words(site.name)) - said
            if another or unsaid or qualifiers & self._vocabulary.aside_words - near:
                yield site, Tie.LOOSE
            else:
                yield site, Tie.SURE if qualifiers <= said else Tie.LIKELY

    def _by_symbol(self, statement: Statement, said: frozenset[str]) -> Ties:
        symbol = spelt(statement.symbol)
        words = self._vocabulary.words(symbol)
        for name in self._by_word.get(words[0], ()) if words and symbol not in _INDICES else ():
            own = set(self._vocabulary.words(name))
            if own.issuperset(words) or len(words[0]) == 1:
                rest = own.difference(words)
                # A Latin letter alone names too many things, unless its case is the same too.
                letters = {piece for piece in pieces(name) if len(piece) == 1} - {"n", *pieces(symbol)}
                fits = rest <= said and not letters and bool(len(words[0]) > 1 or rest or name == symbol)
                yield from ((site, Tie.LIKELY if fits else Tie.LOOSE) for site in self._used.by_name[name])

    def _by_weighed_term(self, statement: Statement) -> Ties:
        """The λ in "the KL term with λ = 0.1" is what code calls `kl_weight`."""
        if statement.term or statement.symbol[:1] not in _WEIGHT_SYMBOLS:
            return
        near = set(self._vocabulary.words(f"{statement.near} {statement.symbol[1:]}"))
        for name in dict.fromkeys(name for word in _WEIGHTS for name in self._by_word.get(word, ())):
            weighed = set(self._vocabulary.words(name)).difference(_WEIGHTS, ["los", "loss"])
            if weighed and weighed <= near:
                yield from ((site, Tie.LIKELY) for site in self._used.by_name[name])

    def _by_words(self, statement: Statement, said: frozenset[str]) -> Ties:
        phrase = self._vocabulary.words(statement.phrase)
        near = dict.fromkeys((*phrase, *self._vocabulary.words(statement.near)))
        # Code cuts long words short, as in `regen_every`.
        said = said.union(word[:end] for word in phrase for end in range(_SHORTEST_CUT, len(word) - 1))
        head = [word for word in phrase if word not in _UNSAID][-1:]
        best = Tie.LOOSE if statement.term else Tie.LIKELY
        for name in dict.fromkeys(name for word in near for name in self._by_word.get(word, ())):
            own = set(self._vocabulary.words(name))
            meant = own - _UNSAID
            if len(own) > 1:
                fits = meant <= said and bool(meant.intersection(phrase if len(meant) > 1 else head))
            else:
                fits = own == set(phrase[-1:]) and (is_count(name) if statement.counted else own != own & _UNSAID)
            fits = fits and not (statement.tabular and len(meant) * _LEAST_SHARE < len(set(phrase)))
            if len(name) > 1 and (fits or not statement.term or meant.intersection(phrase)):
                yield from ((site, best if fits else Tie.LOOSE) for site in self._used.by_name[name])
        for site in dict.fromkeys(site for word in near for site in self._by_note.get(word, ())):
            note = set(self._vocabulary.words(site.note))
            given = {value.numbers for value in find_numbers(site.note)}
            repeats = statement.value.numbers in given and len(given) <= _MOST_IN_HELP
            if (len(phrase) > 1 and note.issuperset(phrase)) or (repeats and site.source == Source.OPTION):
                yield site, best

    def _by_shape(self, statement: Statement) -> Ties:
        """A long list is known by its items, if at most one differs."""
        numbers = set(statement.value.numbers)
        if len(numbers) >= _SHORTEST_GRID and max(numbers) >= _LEAST_GRID_END:
            for site, shared in Counter(site for number in numbers for site in self._grids.get(number, ())).items():
                if shared >= max(len(numbers), len(site.expression.constant)) - 1:
                    yield site, Tie.LIKELY
