"""Known misspellings, slips in the paper's own terms, and doubled words."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from paperaudit.modules.anchors.paper import PaperAnchors
from paperaudit.modules.records.finding import Finding
from paperaudit.modules.records.paper import Paper
from paperaudit.modules.screening.capping import MOST_LISTED, capped
from paperaudit.modules.screening.prose import Rule, around, is_quoted, prose

MISSPELLING = Rule("writing", "misspelling", "error", 0.1)
NEAR_MISS = Rule("writing", "misspelling", "warning", 0.1)
DOUBLED = Rule("writing", "doubled-word", "error", 0.1)

# A part of a compound, a path, an address or a formula is no word.
_WORD = re.compile(r"(?<![^\s(\[])(?<!- )[A-Za-z][a-z]{3,}(?=[.,;:!?)\]]*(?:\s|$))")
_SMALL_WORDS = "the|an|of|to|in|on|for|and|or|with|by|from|as|at|we|our|are|be|was|were|has|have|this|which|can"
_DOUBLED = re.compile(rf"(?<!\S)((?i:{_SMALL_WORDS})(?: [a-z]{{2,}})?) (?i:\1)(?= [A-Za-z]{{2}})")
_TERM_USES = 3
_SHORTEST_TERM = 8
_VARIANT_LETTERS = re.compile(r"(?<=o)u|(?<=l)l|[ao](?=e)|(?<=g)e|(?<=s)s|(?<=t)t")

Uses = dict[str, list[tuple[int, re.Match[str]]]]


def slips(paper: Paper, anchors: PaperAnchors) -> tuple[Finding, ...]:
    return capped([*_misspellings(paper, anchors), *_doubled(paper, anchors)], errors=4, warnings=8).findings


def _misspellings(paper: Paper, anchors: PaperAnchors) -> Iterator[Finding]:
    uses: Uses = defaultdict(list)
    for index, text in prose(paper):
        for match in _WORD.finditer(text):
            uses[match[0].lower()].append((index, match))
    counts = Counter({word: len(places) for word, places in uses.items()})
    listed, near = _listed(counts), _near_misses(counts)
    for word, places in uses.items():
        rights = listed.get(word) or near.get(word)
        if not rights:
            continue
        known = max(counts[right] for right in rights)
        # A word that the authors keep using is their term, and a capital marks a name.
        if counts[word] >= _TERM_USES and known < counts[word]:
            continue
        wrong = [(index, m) for index, m in places if not is_quoted(m) and (m[0].islower() or known or not m.start())]
        if wrong:
            options = " or ".join(f"“{right}”" for right in [r for r in rights if counts[r]] or rights)
            quotes = [around(anchors, index, match) for index, match in wrong[:MOST_LISTED]]
            rule, verb = (MISSPELLING, "is") if word in listed else (NEAR_MISS, "seems to be")
            yield rule.finding(word, f"“{wrong[0][1][0]}” {verb} misspelt.", f"Write {options}.", *quotes)


@cache
def _dictionary() -> str:
    """codespell's list of `wrong->right, right,` lines. Importing the package would cost more than reading it."""
    spec = find_spec("codespell_lib")
    assert spec and spec.origin, "codespell is a dependency"
    return Path(spec.origin).with_name("data").joinpath("dictionary.txt").read_text(encoding="utf-8")


def _listed(words: Counter[str]) -> dict[str, list[str]]:
    entries = (line.partition("->") for line in _dictionary().splitlines())
    found = {wrong: rights.rstrip(",").split(", ") for wrong, _, rights in entries if wrong in words}
    return {wrong: rights for wrong, rights in found.items() if wrong not in rights}


def _near_misses(words: Counter[str]) -> dict[str, list[str]]:
    """Words used once that are a long, frequent word with an inner letter lost, added or swapped."""
    terms = {word for word, count in words.items() if count >= _TERM_USES and len(word) >= _SHORTEST_TERM}
    spoilt = {variant: term for term in sorted(terms) for variant in (*_shortened(term), *_swapped(term))}
    found = {}
    for word in (word for word, count in words.items() if count == 1 and len(word) >= _SHORTEST_TERM):
        term = spoilt.get(word) or next((short for short in _shortened(word) if short in terms), None)
        if term and not re.search(rf"[> ]{word}[,\n]", _dictionary()):  # a correction is a real word
            found[word] = [term]
    return found


def _shortened(word: str) -> Iterator[str]:
    """Prefixes, endings and the letters in which British and American spelling differ are left alone."""
    return (word[:at] + word[at + 1 :] for at in range(3, len(word) - 3) if not _VARIANT_LETTERS.match(word, at))


def _swapped(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(2, len(word) - 3))


def _doubled(paper: Paper, anchors: PaperAnchors) -> Iterator[Finding]:
    for index, text in prose(paper):
        for match in _DOUBLED.finditer(text):
            if match[0][1:].islower() and not is_quoted(match):
                words = match[1]
                yield DOUBLED.finding(words, f"“{words}” is doubled.", "Delete one.", around(anchors, index, match))
