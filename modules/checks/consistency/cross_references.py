"""References to what the paper does not have, and figures and tables that it never mentions."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from paperaudit.modules.checks.shared.capping import MOST_LISTED
from paperaudit.modules.checks.shared.mentions import Mention, has_a_part_elsewhere, mentions, plain, series_of
from paperaudit.modules.checks.shared.metrics import metrics_in
from paperaudit.modules.checks.shared.prose import Rule, around, is_quoted
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.evidence import PaperEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Figure, Paper

MISSING = Rule("consistency", "missing-target", "warning", 0.3)
UNMENTIONED = Rule("consistency", "unmentioned-float", "warning", 0.12)

_CAPTION_WORDS = 14
_MOST_NAMED = 8
_TEASER_PAGES = 2
_JUST_PAST_THE_END = 10
_RESULTS = re.compile(r"\b(?:results?|perform\w+|compar\w+|ablation|impact|effects?|correlat\w+)\b", re.IGNORECASE)
_BARE = re.compile(
    r"\b(?:(?:shown|seen|given|depicted|illustrated|presented|reported|listed) in|[Ss]ee) (\d{1,2})(?!\.?\d)"
)
_ELSEWHERE = re.compile(
    r"supplement|suppl?\.|appendi|\bapp\.|extended data|online|main (?:paper|text)|\bSI\b", re.IGNORECASE
)
_CITED_BEFORE = re.compile(r"(?:\btheir|\bits|\d\]|\d{4}[a-z]?\)?|et al\.|\[\d+)[,;:]? ?\(?(?:see |in )?$")
_CITED_AFTER = re.compile(r",? ?\(?(?:(?:of|in|from) (?:the )?(?:[\[(A-Z]|original|their|that|ref)|therein|\[\d)")


def cross_references(paper: Paper, anchors: PaperAnchors) -> Iterator[Finding]:
    if not paper.is_whole:
        return
    texts = ((index, passage.text) for index, passage in enumerate(paper.passages) if passage.kind != "reference")
    found = [mention for index, text in texts for mention in mentions(index, text)]
    if not has_a_part_elsewhere(paper):
        yield from _missing(paper, anchors, found)
    yield from _unmentioned(paper, anchors, found)


def _missing(paper: Paper, anchors: PaperAnchors, found: Sequence[Mention]) -> Iterator[Finding]:
    present = {
        "Figure": {plain(figure.number) for figure in paper.figures},
        "Table": {plain(table.number) for table in paper.tables},
        "Equation": {plain(item.number).rstrip("abcdefgh") for item in paper.equations if item.number},
    }
    places: dict[tuple[str, str], list[Mention]] = defaultdict(list)
    for mention in found:
        for number in mention.certain:
            if _is_absent(number, present[mention.kind]):
                places[mention.kind, number].append(mention)
    for (kind, number), group in places.items():
        if all(_is_own(paper, mention) for mention in group) and not _may_be_unread(paper, kind, number, group):
            yield MISSING.listing(
                f"{kind} {number}",
                f"The text refers to {kind} {number}, but no {kind.lower()} with that number was found.",
                f"Point to the {kind.lower()} that is meant, or add it.",
                *(around(anchors, mention.passage, mention.match) for mention in group[:MOST_LISTED]),
            )


def _is_absent(number: str, present: set[str]) -> bool:
    """A gap in the numbering shows that the reader missed some, and another series may be in another file."""
    prefix, position = series_of(number)
    if position > len(present) + _JUST_PAST_THE_END:
        return False
    if number in present or not present or (prefix[:1].isalpha() and all(series_of(n)[0] != prefix for n in present)):
        return False
    return all(position <= 1 or f"{series}{position - 1}" in present for series, position in map(series_of, present))


def _is_own(paper: Paper, mention: Mention) -> bool:
    """Whether it points into this document, not into a cited work or a supplement."""
    match = mention.match
    before, after = match.string[: match.start()], match.string[match.end() :]
    foreign = _ELSEWHERE.search(match.string) or _CITED_BEFORE.search(before[-30:]) or _CITED_AFTER.match(after)
    if paper.file_of(mention.passage):
        return False
    return paper.passages[mention.passage].kind == "sentence" and not foreign and not is_quoted(match)


def _may_be_unread(paper: Paper, kind: str, number: str, group: Sequence[Mention]) -> bool:
    """Whether some text looks like the caption or the equation's tag."""
    if kind != "Equation":
        return any(
            re.match(r"[:.|]| [A-Z|]|$", item.match.string[item.match.end() :])
            for item in group
            if not item.match.start()
        )
    tag = re.compile(rf"\({re.escape(number)}[a-z]?\)")
    return sum(len(tag.findall(item.text)) for item in paper.passages) > sum(
        len(tag.findall(m.match[0])) for m in group
    )


def _unmentioned(paper: Paper, anchors: PaperAnchors, found: Sequence[Mention]) -> Iterator[Finding]:
    floats = [("Figure", figure) for figure in paper.figures] + [("Table", table) for table in paper.tables]
    places: dict[tuple[str, str], set[int]] = defaultdict(set)
    for mention in found:
        for number in mention.possible:
            places[mention.kind, number].add(mention.passage)
    # A break may part "Fig." from its number, or the word itself.
    for at, (first, second) in enumerate(pairwise(paper.passages)):
        end = first.text[-8:-1] if first.text.endswith("-") else f"{first.text[-8:]} "
        for mention in mentions(at, end + second.text[:12]):
            if mention.match.start() < len(end) < mention.match.end():
                places[mention.kind, mention.certain[0]].add(at)
    # A number that is pointed to without its word may be any float's.
    bare = {number for passage in paper.passages for number in _BARE.findall(passage.text)}
    alone = [
        (kind, item)
        for kind, item in floats
        if _needs_a_mention(paper, kind, item)
        and item.number not in bare
        and not places[kind, plain(item.number)] - {item.passage}
    ]
    # An unresolved reference may be the very mention that is missing.
    if alone and not any("??" in passage.text or "?@" in passage.text for passage in paper.passages):
        names = ", ".join(_name(kind, item) for kind, item in alone[:_MOST_NAMED])
        names += f" and {len(alone) - _MOST_NAMED} more" if len(alone) > _MOST_NAMED else ""
        yield UNMENTIONED.listing(
            "",
            f"The text never refers by number to {names}.",
            f"Refer to {'each' if len(alone) > 1 else 'it'} where it is discussed, or remove it.",
            *(_caption(paper, anchors, item) for _, item in alone[:MOST_LISTED]),
        )


def _name(kind: str, item: Figure) -> str:
    series, _, number = item.number.rpartition(" ")
    return f"{series} {kind} {number}".lstrip()


def _needs_a_mention(paper: Paper, kind: str, item: Figure) -> bool:
    """Results need discussing. An illustration or a teaser stands by itself, as does what follows the references."""
    is_teaser = kind == "Figure" and item.number == "1" and (item.page or _TEASER_PAGES + 1) <= _TEASER_PAGES
    late = paper.references and item.passage > (paper.references[0].passage or len(paper.passages)) and item.page
    apart = paper.file_of(item.passage) or paper.part_of(paper.passages[item.passage]) == "appendix" or late
    return bool(item.number and (_RESULTS.search(item.caption) or metrics_in(item.caption))) and not (
        is_teaser or apart
    )


def _caption(paper: Paper, anchors: PaperAnchors, item: Figure) -> PaperEvidence:
    words = paper.passages[item.passage].text.split(" ")[:_CAPTION_WORDS]
    return anchors.cite(item.passage, 0, len(" ".join(words)))
