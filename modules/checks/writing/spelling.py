"""Known misspellings, and slips in the paper's own terms."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from rapidfuzz import process
from rapidfuzz.distance import OSA

from paperaudit.modules.checks.shared.capping import MOST_LISTED
from paperaudit.modules.checks.shared.prose import Rule, around, is_quoted
from paperaudit.modules.checks.writing.samples import own_prose
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.evidence import PaperEvidence
from paperaudit.modules.core.records.finding import Edit, Finding
from paperaudit.modules.core.records.paper import Paper

MISSPELLING = Rule("writing", "misspelling", "error", 0.1)
NEAR_MISS = Rule("writing", "misspelling", "warning", 0.1)

# A part of a compound, a path, an address or a formula is no word.
_WORD = re.compile(r"(?<![^\s(\[])(?<!- )[A-Za-z][a-z]{3,}(?=[.,;:!?)\]]*(?:\s|$))")
_ACCEPTED = re.compile(
    r"homogenous|useab|miniscule|discernab|(?:trans|in)ferrab|cancelation|combatt|imbed|despatch|conveyer"
    r"|intension|arbitral|astroid|brane|binominal|commutat|digitaliz|crystaliz|euclidian|eduction|rarif|publically"
)
"""Variants and terms of art that codespell would correct."""
_FOREIGN = re.compile(
    r"\b(?:l[ae]s?|des?|du|et(?! al)|une|qu[ie]|au|est|der|die|das|und|ist|nicht|el|los|del|por|il|di|che|het|een)\b"
)
_ENGLISH = re.compile(r"\b(?:the|of|and|to|is|are|for|with|that|we|this|by)\b")
_NEAR = 25
_TERM_USES = 3
_SHORTEST_TERM = 8
_LONGEST_SHORT_WORD = 5
_VARIANT_LETTERS = re.compile(r"(?<=o)u|(?<=l)l|[ao](?=e)|(?<=g)e|(?<=s)s|(?<=t)t|(?<=met)e(?=r)")


def misspellings(paper: Paper, anchors: PaperAnchors) -> Iterator[Finding]:
    uses: dict[str, list[tuple[int, re.Match[str]]]] = defaultdict(list)
    for index, text in own_prose(paper):
        for match in () if _is_foreign(text) else _WORD.finditer(text):
            uses[match[0].lower()].append((index, match))
    counts = Counter({word: len(places) for word, places in uses.items()})
    listed = _listed(counts)
    sound = counts.keys() - listed.keys()
    for word, rights in (_near_misses(counts) | listed).items():
        if paper.format == "pdf" and any(right.replace("-", "") == word for right in rights):
            continue  # the hyphen may have stood at the end of a line
        used = [right for right in rights if counts[right]]
        if own := _own_terms(word, counts, max((counts[right] for right in rights), default=0)):
            used = rights = own + rights
        uses_of_term = counts[word] + (0 if used else _kin(word, rights, sound))
        # A word that the authors keep using, or one of its family, is their term.
        if uses_of_term >= _TERM_USES and all(counts[right] < counts[word] for right in used):
            continue
        if wrong := [(index, match) for index, match in uses[word] if _is_slip(match, bool(used), counts)]:
            closer = _closer(word, rights[0])
            options = " or ".join(f"“{right}”" for right in dict.fromkeys([*(used or rights), *closer]))
            quotes = [around(anchors, index, match) for index, match in wrong[:MOST_LISTED]]
            rule, verb = (MISSPELLING, "is") if word in listed else (NEAR_MISS, "seems to be")
            finding = rule.listing(word, f"“{wrong[0][1][0]}” {verb} misspelt.", f"Write {options}.", *quotes)
            is_sure = rule is MISSPELLING and len(rights) == 1 and not closer
            edits = [_edit(around(anchors, index, match), match[0], rights[0]) for index, match in wrong if is_sure]
            yield finding.model_copy(update={"edits": tuple(edits)})


def _kin(word: str, rights: list[str], others: Iterable[str]) -> int:
    """How many words share the stem that a correction would change: "marly" stands beside "marls" and "marlstone"."""
    stem = word[:-1]
    if any(right.startswith(stem) for right in rights):
        return 0
    return sum(other != word and other.startswith(stem) for other in others)


def _closer(word: str, right: str) -> list[str]:
    """A real word that is nearer than the listed one: "alloud" may be "aloud" as well as "allowed"."""

    reach = OSA.distance(word, right) - 1
    real = re.findall(rf"[> ]({word[0]}[a-z]+)", _dictionary()) if reach > 0 else []
    nearest = process.extractOne(word, real, scorer=OSA.distance, score_cutoff=max(reach, 0))
    return [nearest[0]] if nearest else []


def _own_terms(word: str, counts: Counter[str], rival: int) -> list[str]:
    """The paper's commonest word that is one slip away, if it is commoner than the list's correction."""
    near = [
        term
        for term, count in counts.items()
        if count > max(rival, 1) and OSA.distance(word, term, score_cutoff=1) == 1
    ]
    return [max(near, key=counts.__getitem__)] if near and len(word) >= _SHORTEST_TERM else []


def _edit(at: PaperEvidence, wrong: str, right: str) -> Edit:
    return Edit(at=at, old=wrong, new=right if wrong.islower() else right[0].upper() + right[1:], sure=True)


def _is_foreign(text: str) -> bool:
    """A sentence in a related language is full of what looks like misspelt English."""
    return len(_FOREIGN.findall(text)) > len(_ENGLISH.findall(text)) + 1


def _is_slip(match: re.Match[str], right_is_used: bool, words: Counter[str]) -> bool:
    """Names, abbreviations and the halves of a broken word look like slips, and short ones most of all."""
    word, text = match[0], match.string
    before, after = text[: match.start()].rstrip().rpartition(" ")[2], text[match.end() :].lstrip().partition(" ")[0]
    joined = {(before + word).lower(), (word + after.rstrip(".,;:)")).lower()} - {word.lower()}
    near = text[max(match.start() - _NEAR, 0) : match.end() + _NEAR]
    if (
        is_quoted(match)
        or any(words[whole] for whole in joined)
        or (_FOREIGN.search(near) and not _ENGLISH.search(near))
    ):
        return False
    if word.islower():
        return bool(before) and (right_is_used or len(word) > _LONGEST_SHORT_WORD)
    return len(word) >= _SHORTEST_TERM and (right_is_used or (not before and after != "et"))


@cache
def _dictionary() -> str:
    """codespell's list of `wrong->right, right,` lines. Importing the package would cost more than reading it."""
    spec = find_spec("codespell_lib")
    assert spec and spec.origin, "codespell is a dependency"
    return Path(spec.origin).with_name("data").joinpath("dictionary.txt").read_text(encoding="utf-8")


def _listed(words: Counter[str]) -> dict[str, list[str]]:
    text = f"\n{_dictionary()}\n"
    known = sorted(words.keys() & re.findall(r"\n([a-z]+)->", text))
    starts = {wrong: text.index(f"\n{wrong}->") + len(wrong) + 3 for wrong in known}
    found = {wrong: text[at : text.index("\n", at)].rstrip(",").split(", ") for wrong, at in starts.items()}
    return {wrong: rights for wrong, rights in found.items() if not _is_variant(wrong, rights)}


def _is_variant(word: str, rights: list[str]) -> bool:
    """English forms an adjective in "-ical" beside nearly any in "-ic"."""
    return word in rights or re.sub(r"ical$", "ic", word) in rights or bool(_ACCEPTED.match(word))


def _near_misses(words: Counter[str]) -> dict[str, list[str]]:
    """Words used once that are a long, frequent word with an inner letter lost, added or swapped."""
    terms = {word for word, count in words.items() if count >= _TERM_USES and len(word) >= _SHORTEST_TERM}
    spoilt = {variant: term for term in sorted(terms) for variant in (*_shortened(term), *_swapped(term))}
    found = {}
    for word in (word for word, count in words.items() if count == 1 and len(word) >= _SHORTEST_TERM):
        term = spoilt.get(word) or next((short for short in _shortened(word) if short in terms), None)
        if term and not _may_be_real(word, swapped=len(word) == len(term)):
            found[word] = [term]
    return found


def _may_be_real(word: str, swapped: bool) -> bool:
    """The list's corrections are real words. A letter more or less often makes another one, as in "inflection"."""
    if swapped:
        return f" {word[:-2]}" in _corrections()
    return all(word[at : at + 4] in _corrections() for at in range(len(word) - 3))


@cache
def _corrections() -> str:
    return " ".join(("", *re.findall(r"->(.*)", _dictionary())))


def _shortened(word: str) -> Iterator[str]:
    """Prefixes, endings and the letters in which British and American spelling differ are left alone."""
    return (word[:at] + word[at + 1 :] for at in range(3, len(word) - 3) if not _VARIANT_LETTERS.match(word, at))


def _swapped(word: str) -> Iterator[str]:
    return (word[:at] + word[at + 1] + word[at] + word[at + 2 :] for at in range(2, len(word) - 3))
