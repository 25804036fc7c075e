"""Settings in sentences and captions."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from paperaudit.modules.checks.code.settings.stated.names import SYMBOL, Mention, Names, lowered
from paperaudit.modules.checks.code.settings.stated.places import SCOPE
from paperaudit.modules.checks.code.settings.stated.statement import Statement
from paperaudit.modules.checks.code.settings.stated.values import Value, find_numbers, find_values
from paperaudit.modules.checks.code.settings.vocabulary import VALUE
from paperaudit.modules.checks.code.settings.words import SMALL_WORDS
from paperaudit.modules.core.numbers import plain

_NOUNS = (
    "rate|ratio|probabilit(?:y|ie)|factor|coefficient|parameter|value|weight|strength|threshold|norm|size|term|constant"
)
_NOUNS += "|regulari[sz]ation|penalty|hyper-?parameter"
_VERBS = (
    "is|are|was|were|set|to|be|as|at|of|fixed|kept|equals?|initially|initiali[sz]ed|chosen|selected|from|in|with"
    "|start(?:s|ing|ed)|being|constant|empirically|searched|tuned|given by|default|taken|picked|all|both"
)
_ASIDE = rf" \([^(){VALUE}]{{2,80}}\)|, (?:which|as|following|i\.e\.,?) [^,;{VALUE}]{{2,80}},"
_LINK = re.compile(
    rf"(?: (?:{_NOUNS})s?)*(?:,? \(?{SYMBOL}\)?,?)?(?:{_ASIDE})?"
    rf"(?:(?: (?:for|of|in|on|during)(?: [^ ,;{VALUE}]+){{1,5}})?"
    rf"(?: (?:is|are|was|were|to)))?(?: (?:{_VERBS}|an?|the|always|also|only|over|among|between|range|{_NOUNS}))*"
    rf"(?: \(?{SYMBOL}(?= ?[=∈]))?(?: ?[=:∈≈(]|,(?= {VALUE}(?:[,.]| in )))? ?(?P<value>{VALUE})"
)
_TIGHT = re.compile(rf"{VALUE}(?:[- ]| \((?:number of )?)$")
_EQUALS = re.compile(
    rf"(?<![\w^/+*-])(?P<symbol>{SYMBOL}|[a-z]+(?:_[a-z]+)+)\)?"
    r"(?: ?[=∈] ?| (?:is |was )?(?:set |fixed )?(?:to|as|is) )$"
)
_NAMED = re.compile(
    r"(?P<phrase>(?:[A-Za-z-]+ ){0,3}?[A-Za-z-]{3,})(?: set)? "
    r"(?:of|[=:]|(?:is|was|are|were)(?: (?:set|fixed) (?:to|at|as))?|to) $"
)
_WEIGHED = re.compile(
    r"\b(?P<head>[a-z]{4,}) (?:of|for|on) (?:the )?(?P<whose>(?:[\w-]+ ){0,2}?[\w-]+)(?: set)? "
    r"(?:[=:]|(?:is|was|are|were)(?: (?:set|fixed) (?:to|at|as))?|to) $"
)
"""As in "the weight of the KL term is"."""
_COUNTED = re.compile(r"[- ](?P<phrase>[A-Za-z-]{3,}(?: [A-Za-z-]{3,}){0,2})")
_LEADS_TO_A_COUNT = re.compile(r"\b(?:consist(?:s|ing)?|composed|total|sampled|made up)$")
_REPEATED = re.compile(r"(?P<done>(?:[A-Za-z-]+ )?[a-z]{3,}) (?:once )?every $")
_LABEL = re.compile(
    r"\b(?:fig(?:ure)?|tab(?:le)?|sec(?:tion)?|eqn?|equation|appendix|algorithm|theorem|lemma|step|line|stage|phase"
    r"|study|task|experiment|chapter|page|version|top)s?(?:\.?[ -]|\.)\(?$|[§±] ?$",
    re.IGNORECASE,
)
_CITATION = re.compile(r"\[\d{1,3}(?:[,–-] ?\d{1,3})*\]")
_AUTHOR_YEAR = re.compile(
    r"[(\[](?:see |e\.g\.,? )?(?:[^\W\d][^\d()\[\]=]{1,80}(?:19|20)\d\d[a-z]?[;, ]*){1,6}[)\]]"
    r"|(?:[A-Z][\w-]+ (?:et al\.|(?:and|&) [A-Z][\w-]+) )[(\[](?:19|20)\d\d[a-z]?[)\]]"
)
_BLANK = "\ue001"
_BLANKS = re.compile(f" ?{_BLANK}+")
_PARTIAL = re.compile(
    r"\b(?<!set )(?<!fixed )(?<!kept )(?<!starts )(?<!starting )(?<!given )"
    r"(?:every|each|after|first|last|final|within|until|at|by|another|additional"
    r"|further|extra|next|before|than|about|around|approximately|roughly|only|just|per|remaining|following|subsequent"
    r"|top|beyond|at least)(?: the)? $|[~∼≈<>≤≥] ?$"
)
_NOT_A_CHOICE = re.compile(
    r"\b(?:tried|e\.g\.|for (?:example|instance)|such as|would|could|might|if|suppose|assume|ablat\w+|vary\w*|varied"
    r"|instead of|rather than|unlike|(?:increas|decreas|reduc|chang)ing|typically|usually|often"
    r"|prior work|previous work|they|their|originally|without|preliminary)\b"
)
_OF_RESULTS = re.compile(
    r"\b(?:converge[sd]|reach(?:es|ed)|achiev(?:es|ed|ing)|outperform\w*|takes|took|suggests)\b"
    r"|\bresults \(|\bduring (?:the )?(?:tuning|search)|\b(?:training time|time of training|timeout|run ?time)\b"
)
_GOES_ON = re.compile(
    rf" (?:for|on|in) [^;{VALUE}]{{1,50}}?(?:,|,? and|,? while|,? but)"
    rf"(?: is| to| of)? (?={VALUE} (?:for|on|in) )"
)
_NEGATION = re.compile(r"\b(?:not?|without) ")
_NONE = re.compile(r"\b(?:no|without|not (?:use|apply))(?: any)? $")
_SETS_UP = re.compile(
    r"\b(?:we|our|set(?! of)|use[sd]?|using|default|fixed|chosen|run|(?<!for )each|total"
    r"|train\w*|optimi\w+|averag\w+|repeat\w*)\b"
)
_OF_DATA = re.compile(r"\b(?:contains?|containing|compris\w+|leaving|there (?:are|were)|shows?|shown|observe)\b")
_FORMULA = re.compile(rf"[∑∏∫]|[_^]\(\w ?=|{VALUE} ?[/*+^×]")
_BREAK = re.compile(rf"[;,{VALUE}]|\. ")
_GAUSSIAN = re.compile(r"\b[N𝒩] ?$")
_DIMENSIONS = re.compile(r"-[Dd]\b")
_SCALED = re.compile(rf" ?[/*×^] ?[\w√({VALUE}]| x [\w{VALUE}]| times (?:the|that|as|[a-z]+er)\b| \+ ")
_SCALING = re.compile(r"[/*×^√] ?\(?$")
_PART = re.compile(r"^(?:For|In) (?:the|our|each) ((?:[a-z-]+ ){0,5}[a-z-]+),")
_NEAR_WORDS = 6
_BASELINE = re.compile(r"\bbaselines?\b")
_QUOTED_WORDS = 300


class Sentence:
    """A sentence in which each value is one character, so that patterns can look at the words around it."""

    def __init__(self, text: str, passage: int, names: Names) -> None:
        self.text, self.passage, self.names = text, passage, names
        self.values: dict[int, Value] = {}
        self._phrased: set[int] = set()
        self.marked, done = "", 0
        uncited = _AUTHOR_YEAR.sub(self._blanked_names, _CITATION.sub(self._blanked, text))
        flat = plain(uncited)
        for value in find_values(uncited):
            if _LABEL.search(flat, max(value.start - 14, 0), value.start):
                continue
            self.marked += _BLANKS.sub("", flat[done : value.start])
            self.values[len(self.marked)] = value
            self.marked, done = self.marked + VALUE, value.end
        self.marked += _BLANKS.sub("", flat[done:])
        self.lower = lowered(self.marked)

    @staticmethod
    def _blanked(citation: re.Match[str]) -> str:
        listed = citation.string[: citation.start()].rstrip().endswith((" of", "=", "∈", " from", " are", " to"))
        return citation[0] if listed else _BLANK * len(citation[0])

    @staticmethod
    def _blanked_names(citation: re.Match[str]) -> str:
        return _BLANK * len(citation[0]) if re.search(r"[A-Z]\w*(?:,| et al| and| &)", citation[0]) else citation[0]

    def statements(self) -> Iterator[Statement]:
        bound: dict[int, list[tuple[str, Value]]] = {}
        for at, term, value in self._bindings():
            known = self.names.vocabulary.settings[term]
            # "One" and "six" count things, so they are no rates.
            fits = known.whole or known.units or not value.text.isalpha() or not any(value.numbers)
            if (at not in bound or value is not self.values[at]) and fits and any(map(known.allows, value.numbers)):
                bound.setdefault(at, []).append((term, value))
        for at, value in self.values.items():
            free = self._free(at, value)
            for term, part in bound.get(at, []):
                doubt = self._doubt(at, partial=at not in self._phrased)
                if not re.search(self.names.vocabulary.settings[term].cue, self.lower):
                    doubt = "the number may be no setting"
                yield replace(free, term=term, value=part, doubt=doubt)
            if at not in bound and (free.name or len(value.numbers) > 3):
                partial = len(value.numbers) < 4 and not free.phrase.endswith(" interval")
                yield replace(free, doubt=self._doubt(at, partial) or self._unlike_a_setting(free, at))
        yield from self._switched_off()
        implied = (self.names.vocabulary.settings[term].implies for terms in bound.values() for term, _ in terms)
        choices = [choice for text in implied for choice in self.names.choices(text)]
        for term, value in self.names.choices(self.text) or choices[:1]:
            if re.search(self.names.vocabulary.settings[term].cue, self.lower):
                doubt = self._doubt(len(self.marked), partial=False)
                yield Statement(value, self.passage, term, context=self.text, doubt=doubt)

    def _switched_off(self) -> Iterator[Statement]:
        """As in "we use no weight decay", which is often said of one variation."""
        text = lowered(self.text)
        for term, start, end in self.names.names(text) if _NEGATION.search(text) else ():
            if self.names.vocabulary.settings[term].allows(0) and _NONE.search(text, max(start - 16, 0), start):
                value = Value("none", (0,), "number", start, end)
                yield Statement(value, self.passage, term, context=self.text, doubt="it may be said of one variation")

    def _bindings(self) -> Iterator[tuple[int, str, Value]]:
        """Each value with the setting that it belongs to, the surest reading first."""
        if not self.values:
            return
        mentions = self.names.names(self.lower)
        yield from self._respectively(mentions)
        for term, pattern in self.names.patterns:
            for match in pattern.finditer(self.lower):
                self._phrased.add(match.start("value"))
                yield match.start("value"), term, self.values[match.start("value")]
        units = [(at, unit.term) for unit in self.names.units(self.lower) if (at := self._value_before(unit)) >= 0]
        for mention in mentions:
            if link := _LINK.match(self.lower, mention.end):
                at = link.start("value")
                value = self.values[at]
                if value.kind == "list" and at in dict(units):  # "a batch size of 32 and 100 epochs"
                    first, *_, last = self._parts(value)
                    yield from ((at, mention.term, first), (at, dict(units)[at], last))
                yield at, mention.term, value
                while more := _GOES_ON.match(self.lower, at + 1):  # "0.1 for CIFAR and 0.01 for ImageNet"
                    at = more.end()
                    yield at, mention.term, self.values[at]
        # "0.1 dropout" gives a value, where "3 learning rates" counts them.
        singular = [mention for mention in mentions if not self.lower.endswith(("rates", "sizes"), 0, mention.end)]
        units += [(at, mention.term) for mention in singular if (at := self._value_before(mention)) >= 0]
        yield from ((at, term, self.values[at]) for at, term in units)

    def _respectively(self, mentions: list[Mention]) -> Iterator[tuple[int, str, Value]]:
        """As in "the batch size and learning rate are 32 and 0.1"."""
        done = 0
        for at, value in self.values.items():
            named = [mention for mention in mentions if done <= mention.start < at]
            done = at
            if value.kind != "number" and len(named) == len(value.numbers) == len({item.term for item in named}):
                gaps = [self.lower[left.end : right.start] for left, right in pairwise(named)]
                if all(re.fullmatch(r"(?: \S+)?,? (?:and )?(?:the )?(?:\w+ )?", gap) for gap in gaps):
                    yield from ((at, item.term, part) for item, part in zip(named, self._parts(value), strict=False))

    def _parts(self, value: Value) -> list[Value]:
        return [
            replace(part, start=value.start + part.start, end=value.start + part.end)
            for part in find_numbers(value.text)
        ]

    def _value_before(self, mention: Mention) -> int:
        match = _TIGHT.search(self.lower, max(mention.start - 14, 0), mention.start)
        return match.start() if match else -1

    def _free(self, at: int, value: Value) -> Statement:
        """The value with whatever names it: a symbol, the words before it, or the things that it counts."""
        before = self.marked[max(at - 80, 0) : at]
        symbol = phrase = ""
        if equals := _EQUALS.search(before):
            symbol = equals["symbol"]
            before = before[: equals.start()].rstrip(" (,") + " = "
        if named := _NAMED.search(before):
            phrase = _content(named["phrase"].split()[::-1], reverse=True)
        if weighed := _WEIGHED.search(before):
            whose = _content(weighed["whose"].split())
            phrase = f"{whose} {weighed['head']}" if whose and weighed["head"] not in SMALL_WORDS else phrase
        if _GAUSSIAN.search(before):
            phrase = "standard deviation" if re.search("initiali|weights|layers", self.lower) else "noise"
        if _LEADS_TO_A_COUNT.search(phrase):
            phrase = ""
        counted = None if phrase else _COUNTED.match(self.marked, at + 1)
        if counted:
            phrase = _content(counted["phrase"].split())
        elif _DIMENSIONS.match(self.marked, at + 1):
            phrase = "dimension"
        if symbol and counted and not (phrase.endswith("s") and value.numbers[0].is_integer()):
            counted, phrase = None, ""  # "T = 50 rounds" counts something, and "τ = 0.1 works well" does not
        if repeated := _REPEATED.search(before):
            counted, phrase = None, f"{_content(repeated['done'].split()[::-1], reverse=True)} interval"
        leading = _BREAK.split(self.marked[max(at - 80, 0) : at])[-1].split()[-_NEAR_WORDS:]
        trailing = _BREAK.split(self.marked[at + 1 : at + 40])[0].split()[: _NEAR_WORDS // 2]
        context = self.text[max(value.start - _QUOTED_WORDS, 0) : value.end + _QUOTED_WORDS]
        near = " ".join(leading + trailing)
        part = _PART.search(self.marked, 0, at)
        named_so = Statement(value, self.passage, None, phrase, symbol, context, self._scope(at), counted=bool(counted))
        return replace(named_so, near=near, component=part[1] if part else "")

    def _scope(self, at: int) -> str:
        """The "for X" just after the value, or else the last one before it."""
        scopes = list(SCOPE.finditer(self.marked))
        leading = bool(scopes) and VALUE not in self.marked[: scopes[0].start()]
        after = [scope for scope in scopes if 0 < scope.start() - at < 14 and not leading]
        chosen = after[:1] or [scope for scope in scopes if scope.start() < at and leading][-1:]
        return chosen[0]["names"] if chosen else ""

    def _unlike_a_setting(self, statement: Statement, at: int) -> str:
        """A name outside the vocabulary needs more to go on."""
        value = statement.value
        trivial = len(value.numbers) == 1 and value.numbers[0] in range(5 if statement.counted else 2)
        in_formula = _FORMULA.search(self.marked, max(at - 12, 0), at + 3)
        set_up = (
            (" " in statement.phrase and not statement.counted)
            or _SETS_UP.search(self.lower)
            or len(value.numbers) > 3
            or (statement.symbol and "with" in statement.near)
        )
        if trivial or in_formula or _OF_DATA.search(self.lower) or not set_up:
            return "the number may be no setting"
        return ""

    def _doubt(self, at: int, partial: bool = True) -> str:
        if partial and _PARTIAL.search(self.lower, max(at - 20, 0), at):
            return "the number may describe a part of the run, or be approximate"
        if _SCALED.match(self.marked, at + 1) or _SCALING.search(self.marked, max(at - 3, 0), at):
            return "the number is a part of a formula"
        if _NOT_A_CHOICE.search(self.lower, 0, at) or _OF_RESULTS.search(self.lower):
            return "the sentence may describe an example, a variation or other work"
        return "the sentence may describe a baseline" if _BASELINE.search(self.lower) else ""


def _content(words: list[str], reverse: bool = False) -> str:
    """The words up to the first small one."""
    kept = []
    for word in words:
        if word.lower() in SMALL_WORDS:
            break
        kept.append(word)
    return " ".join(kept[::-1] if reverse else kept)
