"""A result that the abstract or the conclusion repeats in the same words, but with another number."""

import re
from collections import defaultdict
from collections.abc import Iterator

from paperaudit.modules.checks.consistency.lines import tokens
from paperaudit.modules.checks.consistency.sentences import Results, Sentence, quote, with_sides
from paperaudit.modules.checks.consistency.stated import Stated
from paperaudit.modules.checks.shared.prose import Rule
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.finding import Finding

RESTATED = Rule("consistency", "two-values", "warning", 0.5, "results")

_WORDS_AROUND = 9
_LEAST_SHARED = 4
_LEAST_LIKENESS = 0.55
_FARTHEST = 1.8
_MOST_SUMMARIES = 60
_FILLER = frozenset("a an the of on in to for with and by at our we is are that this it as which its".split())  # noqa: SIM905
_NAME = re.compile(r"(?<=\w )[\w@+-]*(?:[A-Z]|[a-z][-@]?\d)[\w@+-]*|\b\d+(?![.\d]| ?%)")


def restated_numbers(results: Results, anchors: PaperAnchors) -> Iterator[Finding]:
    by_kind: dict[tuple[str, str], list[tuple[Sentence, Stated, set[str]]]] = defaultdict(list)
    for sentence in results.sentences:
        for stated in sentence.numbers:
            by_kind[stated.kind, stated.unit[:1]].append((sentence, stated, _context(stated)))
    reported: set[Stated] = set()
    for sentence in [sentence for sentence in results.sentences if sentence.summary][:_MOST_SUMMARIES]:
        for stated in sentence.numbers:
            if stated in reported or not _stands_alone(results, sentence, stated):
                continue
            own = _context(stated)
            # An exact number of the abstract that the paper has nowhere else needs less to be tied to its twin.
            orphan = sentence.abstract and stated.number.decimals > 0 and results.in_prose[stated.number.value] == 1
            orphan = orphan and stated.number.value not in results.in_floats
            alike = [
                (len(own & words) / min(len(own), len(words)), other, twin)
                for other, twin, words in by_kind[stated.kind, stated.unit[:1]]
                if len(own & words) >= _LEAST_SHARED - orphan and _may_be_one(sentence, stated, other, twin)
            ]
            likeness, other, twin = max(alike, key=lambda item: item[0], default=(0, sentence, stated))
            if likeness >= _LEAST_LIKENESS - 0.2 * orphan:
                reported.add(twin)
                finding = RESTATED.finding(
                    stated.number.text,
                    f"One result is given as {stated.shown} here and as {twin.shown} in another place.",
                    "Give the same number in both places, or say how they differ.",
                    quote(anchors, sentence, stated),
                    quote(anchors, other, twin),
                )
                texts = stated.number.text, twin.number.text
                yield with_sides(finding, texts, (texts[1], texts[0]))


def _stands_alone(results: Results, sentence: Sentence, stated: Stated) -> bool:
    """No other sentence on the matter, and no row or column that the sentence names, has the number."""
    value = stated.number.value
    named = stated.kind == "value" and any(
        (view := sentence.views.get(grid)) and any(line in view.touched for line in grid.place[cell])
        for cell, grid in sentence.hits[stated]
    )
    repeated = any(
        one.number.value == value and one.unit == stated.unit and len(_context(one) & _context(stated)) > 1
        for other in results.by_value[value]
        for one in other.numbers
        if other is not sentence
    )
    return not (named or repeated or stated.rough)


def _may_be_one(sentence: Sentence, stated: Stated, other: Sentence, twin: Stated) -> bool:
    """Each number is missing from the other sentence, and neither sentence has a name that rules the other out."""
    first, second = stated.number, twin.number
    if (
        abs(other.index - sentence.index) < 3
        or twin.rough
        or not first.value / _FARTHEST < second.value < first.value * _FARTHEST
    ):
        return False
    if any(first.fits(one.number.value) or one.number.fits(first.value) for one in other.numbers):
        return False
    if any(second.fits(one.number.value) or one.number.fits(second.value) for one in sentence.numbers):
        return False
    return not (_lacks(sentence, other) and _lacks(other, sentence))


def _lacks(sentence: Sentence, other: Sentence) -> bool:
    """Whether the other has a name, a count or a metric that this one does not."""
    names = [{name.lower() for name in _NAME.findall(f"a {item.text[1:]}")} for item in (sentence, other)]
    return bool(names[1] - names[0] - set(tokens(sentence.text)[:1]) or other.metrics - sentence.metrics)


def _context(stated: Stated) -> set[str]:
    text = stated.match.string
    before, after = (
        [word[:6] for word in tokens(part) if word not in _FILLER]
        for part in (text[: stated.match.start()], text[stated.match.end() :])
    )
    return {*before[-_WORDS_AROUND:], *after[:_WORDS_AROUND]}
