"""One fault that two readers found is one finding."""

from collections.abc import Iterable
from difflib import SequenceMatcher

from paperaudit.modules.anchors.squash import squash
from paperaudit.modules.records.evidence import Evidence, PaperEvidence
from paperaudit.modules.records.finding import Finding

_LEAST_SHARED = 0.6
_UNRESOLVED = "unresolved-reference"
_OVERLAPPING_CHECKS = ("consistency", "statistics", "theory", "experiments", "figures")


def repeats(finding: Finding, other: Finding) -> bool:
    """Whether `finding` accuses words that `other` already does. A typo in a wrong sentence is another fault."""
    if (finding.rule, other.rule) == ("wrong-pointer", _UNRESOLVED):
        return _overlap(finding.evidence[0], other.evidence[0])
    if (finding.check == "writing") != (other.check == "writing") or other.rule.startswith("unmentioned"):
        return False
    if finding.check == "writing":
        # Neighbouring slips share most of a quote, so the wrong words decide.
        mine, theirs = squash(finding.subject), squash(other.subject)
        if mine and theirs and mine not in theirs and theirs not in mine:
            return False
        return any(_overlap(finding.evidence[0], item) for item in other.evidence)
    if finding.source == other.source and finding.check == other.check and finding.evidence[1:] != other.evidence[1:]:
        return False  # one reader has set the same sentence against two different places
    return _overlap(finding.evidence[0], other.evidence[0])


def without_repeats(findings: Iterable[Finding]) -> list[Finding]:
    """Checks may report the same sentence. A rule's finding stays, or else the surer one, with the claims of both."""
    given = list(findings)
    kept = dict(enumerate(given))
    rivals = [index for index, item in kept.items() if item.check in _OVERLAPPING_CHECKS or item.rule == _UNRESOLVED]
    rivals.sort(
        key=lambda index: (given[index].source != "rule", given[index].severity != "error", -given[index].weight)
    )
    for place, index in enumerate(rivals):
        finding = given[index]
        for earlier in rivals[:place] if finding.source == "model" else ():
            if earlier in kept and given[earlier].check != finding.check and repeats(finding, given[earlier]):
                claims = tuple(dict.fromkeys((*kept[earlier].claims, *finding.claims)))
                kept[earlier] = kept[earlier].model_copy(update={"claims": claims})
                del kept[index]
                break
    return list(kept.values())


def _overlap(first: Evidence, second: Evidence) -> bool:
    if not (isinstance(first, PaperEvidence) and isinstance(second, PaperEvidence)):
        return False
    if (first.page, first.path) != (second.page, second.path):
        return False
    one, other = squash(first.quote), squash(second.quote)
    shared = SequenceMatcher(None, one, other, autojunk=False).find_longest_match().size
    return shared >= max(_LEAST_SHARED * min(len(one), len(other)), 1)
