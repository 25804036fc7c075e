"""Recognising a finding in another audit of the same work."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Self

from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence
from paperaudit.modules.core.records.finding import Finding

_ALIKE = 0.7
_ALIKE_ON_THE_SAME_CODE = 0.35


class Likeness(Record):
    """What stays the same when a draft is reworded, lines move, or a model puts it differently."""

    id: str
    check: str
    rule: str
    subject: str = ""
    paper: str = ""
    path: str = ""
    code: str = ""

    @classmethod
    def of(cls, finding: Finding) -> Self:
        paper = next((item for item in finding.evidence if isinstance(item, PaperEvidence)), None)
        code = next((item for item in finding.evidence if isinstance(item, CodeEvidence) and not item.role), None)
        return cls(
            id=finding.id,
            check=finding.check,
            rule=finding.rule,
            subject=finding.subject,
            paper=paper.quote if paper else "",
            path=code.path if code else "",
            code=code.quote if code else "",
        )


def pair(old: Sequence[Likeness], new: Sequence[Likeness]) -> dict[int, int]:
    """For each new finding that was there before, the index of the old one. No finding is used twice."""
    by_id = {likeness.id: index for index, likeness in enumerate(old)}
    pairs = {index: by_id[likeness.id] for index, likeness in enumerate(new) if likeness.id in by_id}
    taken = set(pairs.values())
    candidates = [
        (-score, now, before)
        for now in range(len(new))
        if now not in pairs
        for before in range(len(old))
        if before not in taken and (score := _score(old[before], new[now]))
    ]
    for _, now, before in sorted(candidates):
        if now not in pairs and before not in taken:
            pairs[now] = before
            taken.add(before)
    return pairs


def _score(old: Likeness, new: Likeness) -> float:
    """Zero for different findings."""
    if (old.check, old.rule, old.subject) != (new.check, new.rule, new.subject):
        return 0
    paper, code = _similarity(old.paper, new.paper), _similarity(old.code, new.code)
    if not (old.paper and new.paper):
        return code if code >= _ALIKE and (old.path == new.path or code == 1) else 0
    if code == 1:
        return 1 + paper if paper >= _ALIKE_ON_THE_SAME_CODE else 0
    return paper + code if paper >= _ALIKE and old.path == new.path else 0


def _similarity(first: str, second: str) -> float:
    words = [[word for word in map(squash, text.split()) if word] for text in (first, second)]
    return SequenceMatcher(None, words[0], words[1], autojunk=False).ratio() if all(words) else 0
