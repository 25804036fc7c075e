"""Which sites in the code hold the quantity that a statement names."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from enum import IntEnum

from paperaudit.modules.checks.code.settings.stated.names import lowered
from paperaudit.modules.checks.code.settings.stated.reader import Stated
from paperaudit.modules.checks.code.settings.stated.statement import Statement
from paperaudit.modules.checks.code.settings.used.site import Site, Source
from paperaudit.modules.checks.code.settings.used.values import Used
from paperaudit.modules.checks.code.settings.words import is_count, spelt

_CHOSEN_BY = frozenset(("name", "type", "target", "class", "kind", "method", "solver", "_target_"))
_UNSAID = frozenset(("siz", "rat", "ratio", "factor", "length", "loss", "term", "const", "constant"))
"""Stems that either side can do without."""
_WEIGHTS = frozenset(("weight", "coefficient", "lambda", "w", "strength"))
_WEIGHT_SYMBOLS = frozenset("λαβγ")
_SHORTEST_CUT = 4
SHORTEST_GRID = 4
_LEAST_GRID_END = 50

Ties = Iterator[tuple[Site, "Tie"]]


class Tie(IntEnum):
    RELATED = 1
    """It shares a word. If it has the stated value, that speaks against an accusation."""
    LIKELY = 2
    """It is that kind of quantity, perhaps of another component: `critic_lr` for "learning rate"."""
    PROVEN = 3
    """Every word of its name is the paper's."""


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
        if site.note and site.is_declared:
            for word in set(self._vocabulary.words(site.note)):
                self._by_note[word].append(site)
        if site.written.count(",") >= SHORTEST_GRID - 2 and site.source >= Source.VARIABLE:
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
            around = self._vocabulary.aside_words.intersection(words(f"{owner} {site.target}"))
            return known[0], known[1] | around.difference(words(site.name))
        if owner and site.source >= Source.CONFIG:
            return term_of(f"{owner} {'' if site.name.lower() in _CHOSEN_BY else site.name}")
        if owner and site.source <= Source.ARGUMENT:  # `EMA(decay=0.99)`
            known = term_of(f"{owner} {site.name}")
            return known if known and known[1].isdisjoint(words(site.name)) else None
        for mention in self._names.names(lowered(site.note)) if site.source == Source.OPTION else ():
            asides = self._vocabulary.aside_words.intersection(words(site.name))
            return mention.term, asides.union(words(site.note[: mention.start])[-1:])
        return None

    def ties(self, statement: Statement) -> dict[Site, Tie]:
        said = self._everywhere.union(self._vocabulary.words(f"{statement.context} {statement.phrase}"))
        ways = [self._by_vocabulary(statement, said)]
        if statement.value.kind != "choice":
            ways += [self._by_symbol(statement, said), self._by_words(statement, said), self._by_shape(statement)]
        found: dict[Site, Tie] = {}
        for site, tie in (item for way in ways for item in way):
            found[site] = max(tie, found.get(site, tie))
        return found

    def _by_vocabulary(self, statement: Statement, said: frozenset[str]) -> Ties:
        if not statement.term:
            return
        words, term = self._vocabulary.words, self._vocabulary.settings[statement.term]
        near, vague = set(words(statement.near)), {word for name in term.vague for word in words(name)} - said
        close = self._everywhere.union(
            near, words(f"{statement.phrase} {statement.component} {' '.join(statement.phase)}")
        )
        choices = self._names.choices(statement.context) if statement.value.numbers else ()
        chosen = {value.text.removesuffix("W") for name, value in choices if name == "optimiser"}
        for site, qualifiers in self._by_term.get(statement.term, ()):
            # `steps_per_hour` and `mapping_layers` count something else, where `actor_lr` is still a learning rate.
            another = term.whole and qualifiers - said and len(set(words(site.name)) - qualifiers) == 1
            # The rate of `Adam(...)` is not that of "SGD with a rate of".
            kind, optimiser = self._vocabulary.choice_of(site.owner) or ("", "")
            rival = kind == "optimiser" and chosen and optimiser.removesuffix("W") not in chosen
            if (
                qualifiers & self._vocabulary.aside_words - near
                or rival
                or another
                or vague.intersection(words(site.name))
            ):
                yield site, Tie.RELATED
            else:
                yield site, Tie.PROVEN if qualifiers <= close else Tie.LIKELY

    def _by_symbol(self, statement: Statement, said: frozenset[str]) -> Ties:
        symbol = spelt(statement.symbol.replace("_", "_ ")).replace(" ", "")
        words = self._vocabulary.words(symbol)
        best = Tie.LIKELY if self._by_term.get(statement.term or "") else Tie.PROVEN
        for name in self._by_word.get(words[0], ()) if words else ():
            own = set(self._vocabulary.words(name))
            rest = own.difference(words, _UNSAID)
            # A Latin letter alone names too many things, unless its case is the same too.
            fits = own.issuperset(words) and rest <= said and bool(len(words[0]) > 1 or rest or name == symbol)
            for site in self._used.by_name[name]:
                telling = site.is_declared or len(own) > 1 or len(words[0]) > 1
                yield site, best if fits and telling else Tie.RELATED

    def _by_words(self, statement: Statement, said: frozenset[str]) -> Ties:
        words = self._vocabulary.words
        phrase, near = _meant(words(statement.phrase)), words(f"{statement.phrase} {statement.near}")
        if statement.symbol[:1] in _WEIGHT_SYMBOLS:  # the λ in "the KL term with λ = 0.1" is `kl_weight`
            phrase = [*phrase, *words(statement.symbol[1:]), "weight"]
        said = said.union(phrase)
        # Code cuts long words short, as in `regen_every`.
        cuts = {word[:end]: word for word in phrase for end in range(_SHORTEST_CUT, len(word) - 1)}
        for name in dict.fromkeys(name for word in (*near, *cuts) for name in self._by_word.get(word, ())):
            own = {cuts.get(word, word) for word in _meant(words(name))}
            alone = is_count(name) if statement.counted else len(words(name)) == len(words(statement.phrase))
            tie = Tie.RELATED
            if not statement.term and phrase and phrase[-1] in own and own <= said and (len(own) > 1 or alone):
                tie = Tie.PROVEN if own.issuperset(phrase[-2:]) else Tie.LIKELY
            another = statement.term and self._vocabulary.term_of(name)  # `lora_r` does not vouch for "LoRA α"
            if len(name) > 1 and not another and (not statement.term or own.intersection(phrase)):
                yield from ((site, tie) for site in self._used.by_name[name])
        for site in self._by_note.get(phrase[0], ()) if len(phrase) > 1 else ():
            if set(words(site.note)).issuperset(words(statement.phrase) or phrase):
                yield site, Tie.RELATED if statement.term else Tie.LIKELY

    def _by_shape(self, statement: Statement) -> Ties:
        """A long list is known by its items, if at most one differs."""
        numbers = set(statement.value.numbers)
        if len(numbers) >= SHORTEST_GRID and max(numbers) >= _LEAST_GRID_END:
            for site, shared in Counter(site for number in numbers for site in self._grids.get(number, ())).items():
                if shared >= max(len(numbers), len(site.expression.constant)) - 1:
                    yield site, Tie.PROVEN if shared >= SHORTEST_GRID else Tie.LIKELY


def _meant(words: tuple[str, ...]) -> list[str]:
    """ "The weight of the KL term", `lambda_kl` and `kl_loss_coef` give the same."""
    kept = [word for word in words if word not in _UNSAID]
    return ["weight" if word in _WEIGHTS and len(kept) > 1 else word for word in kept]
