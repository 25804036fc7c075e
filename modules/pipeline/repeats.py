"""One fault that two readers found is one finding, whichever checks they belong to."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher

from paperaudit.modules.checks.registry import check_named
from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence
from paperaudit.modules.core.records.finding import Finding, Turn

_LEAST_SHARED = 0.6
_VALUE = re.compile(r"(?<![\w.])\d+(?:\.\d+|\d)\d*")
"""A single digit is mostly the number of a table or an equation."""


def without_repeats(findings: Iterable[Finding]) -> list[Finding]:
    """A rule's finding always stays. Of two by models, one that quotes code stays, or else the surer one."""
    given = list(findings)
    kept: dict[int, Finding] = {}
    for index in sorted(range(len(given)), key=lambda index: _precedence(given[index])):
        finding = given[index]
        twins = (place for place in kept if finding.source == "model" and _repeats(finding, given[place]))
        if (place := next(twins, None)) is None:
            kept[index] = finding
        else:
            kept[place] = _joined(kept[place], finding)
    return [kept[index] for index in sorted(kept)]


def _precedence(finding: Finding) -> tuple[bool, bool, bool, float]:
    return finding.source != "rule", not _code(finding), finding.severity != "error", -finding.weight


def _repeats(finding: Finding, other: Finding) -> bool:
    mine, theirs = _quotes(finding), _quotes(other)
    topics = (set(check_named(item.check).topics(item.rule)) for item in (finding, other))
    if not (mine and theirs and (shared := set.intersection(*topics))):
        return False
    if _code(finding) and not _same_code(finding, other):
        return False
    if shared == {"wording"}:
        # Neighbouring slips share most of a quote, so the wrong words decide.
        shorter, longer = sorted((squash(finding.subject), squash(other.subject)), key=len)
        return shorter in longer and _overlap(mine[:1], theirs)
    if (finding.check, finding.source) == (other.check, other.source):
        # One reader may set the same sentence against two different places.
        return finding.evidence[1:] == other.evidence[1:] and _overlap(mine[:1], theirs[:1])
    if _overlap(mine[:1], theirs if other.several else theirs[:1]):
        return True
    # Of two places that disagree, each reader may accuse another one. They then speak of the same value.
    values = set(_VALUE.findall(finding.observation)) & set(_VALUE.findall(other.observation))
    return bool(values) and (_overlap(mine[:1], theirs) or _overlap(mine, theirs[:1]))


def _joined(kept: Finding, repeat: Finding) -> Finding:
    """What the other reader said stays in the trace, in case it saw something more."""
    also = Turn(speaker=f"{repeat.check} check", text=f"{repeat.observation} {repeat.suggestion}")
    claims = tuple(dict.fromkeys((*kept.claims, *repeat.claims)))
    return kept.model_copy(update={"claims": claims, "trace": (*kept.trace, also)})


def _quotes(finding: Finding) -> list[PaperEvidence]:
    return [item for item in finding.evidence if isinstance(item, PaperEvidence)]


def _code(finding: Finding) -> list[CodeEvidence]:
    return [item for item in finding.evidence if isinstance(item, CodeEvidence) and item.role is None]


def _same_code(finding: Finding, other: Finding) -> bool:
    pairs = ((one, two) for one in _code(finding) for two in _code(other))
    return any(one.path == two.path and one.line <= two.end_line and two.line <= one.end_line for one, two in pairs)


def _overlap(some: Sequence[PaperEvidence], others: Sequence[PaperEvidence]) -> bool:
    for first, second in ((one, two) for one in some for two in others if (one.page, one.path) == (two.page, two.path)):
        one, two = squash(first.quote), squash(second.quote)
        shared = SequenceMatcher(None, one, two, autojunk=False).find_longest_match().size
        if shared >= max(_LEAST_SHARED * min(len(one), len(two)), 1):
            return True
    return False
