"""Findings from all steps: stable ids, no repeats, most important first."""

from collections import Counter
from collections.abc import Iterable
from typing import get_args

from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence, RegionEvidence
from paperaudit.modules.core.records.finding import Finding, Impact

_CERTAINTY = 0.15


def merge_findings(findings: Iterable[Finding], beside: Iterable[Finding] = ()) -> tuple[Finding, ...]:
    """A finding that has an id keeps it. One without an anchor in the paper or code is never reported.

    No id of the findings `beside` them is given again.
    """
    seen = Counter(finding.id.partition("-")[0] for finding in beside)
    merged = []
    for finding in dict.fromkeys(findings):
        if any(isinstance(item, PaperEvidence | CodeEvidence | RegionEvidence) for item in finding.evidence):
            key = finding.id or _id_of(finding)
            seen[key] += 1
            merged.append(finding.model_copy(update={"id": key if seen[key] == 1 else f"{key}-{seen[key]}"}))
    return tuple(sorted(merged, key=_rank))


def _rank(finding: Finding) -> tuple[int, float]:
    return get_args(Impact).index(finding.impact), -finding.weight - _CERTAINTY * (finding.severity == "error")


def _id_of(finding: Finding) -> str:
    """Pages, line numbers and a model's wording are left out, as unrelated edits and reruns change them."""
    quotes = [item.quote for item in finding.evidence if isinstance(item, PaperEvidence)]
    code = [item for item in finding.evidence if isinstance(item, CodeEvidence) and item.role is None]
    anchors = [squash(quotes[0])] if quotes else [squash(item.quote) for item in code[:1]]
    return digest(finding.check, finding.rule, finding.subject, *anchors, *(item.path for item in code[:1]))[:10]
