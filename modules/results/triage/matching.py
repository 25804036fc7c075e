"""Recognising a finding in another audit of the same work."""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import Self

from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence
from paperaudit.modules.core.records.finding import Finding

_ALIKE = 0.7
_ALIKE_ON_THE_SAME_CODE = 0.35
_NUMBER = re.compile(r"(?:(?<![\w.)])[-−])?(?:\d+(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{1,3})?")
_TOKEN = re.compile(r"[\w.]+|\S")


class Likeness(Record):
    """What stays the same when a draft is reworded, lines move, or a model puts it differently."""

    id: str
    check: str
    rule: str
    subject: str = ""
    paper: str = ""
    path: str = ""
    code: str = ""
    values: tuple[str, ...] | None = None
    """The numbers at issue. Unset stands for all in the paper's quote."""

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
            values=tuple(sorted(_at_issue(finding))),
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


def same_place(old: Likeness, new: Likeness) -> bool:
    """Whether the one may be the other with another value, or in other words."""
    if old.check != new.check:
        return False
    if old.subject and (old.rule, old.subject) == (new.rule, new.subject):
        return True
    if old.paper and new.paper:
        return _similarity(old.paper, new.paper) >= _ALIKE
    return old.path == new.path and _similarity(old.code, new.code) >= _ALIKE


def same_values(old: Likeness, finding: Finding) -> bool:
    """Whether what was decided of `old` can hold for the finding. A model may quote more or fewer of the same lines."""
    values = _numbers(old.paper) if old.values is None else set(old.values)
    code = [item.quote for item in finding.evidence if isinstance(item, CodeEvidence) and not item.role]
    then, *now = (f" {' '.join(_TOKEN.findall(quote))} " for quote in (old.code, *code))
    return values <= _quoted_numbers(finding) and (not old.code or any(then in text or text in then for text in now))


def _at_issue(finding: Finding) -> set[str]:
    """Those that it both quotes and speaks of. A run's number may be spoken of in another unit."""
    return (_numbers(finding.observation) & _quoted_numbers(finding)) | _quoted_numbers(finding, ("log",))


def _quoted_numbers(finding: Finding, kinds: tuple[str, ...] = ("paper", "code", "log")) -> set[str]:
    return _numbers(" ".join(getattr(item, "quote", "") for item in finding.evidence if item.kind in kinds))


def _numbers(text: str) -> set[str]:
    return {repr(float(number.replace("−", "-"))) for number in _NUMBER.findall(text)}


def _score(old: Likeness, new: Likeness) -> float:
    """Zero for different findings."""
    if (old.check, old.rule) != (new.check, new.rule):
        return 0
    if old.subject != new.subject:
        # A later release may name the same fault by fewer or more of the same words.
        same = _nested(old.subject, new.subject) and _nested(old.paper, new.paper) and old.code == new.code
        return _ALIKE if same else 0
    paper, code = _similarity(old.paper, new.paper), _similarity(old.code, new.code)
    if not (old.paper and new.paper):
        return code if code >= _ALIKE and (old.path == new.path or code == 1) else 0
    if code == 1:
        return 1 + paper if paper >= _ALIKE_ON_THE_SAME_CODE else 0
    return paper + code if paper >= _ALIKE and old.path == new.path else 0


def _nested(first: str, second: str) -> bool:
    shorter, longer = sorted((f" {' '.join(_TOKEN.findall(text))} " for text in (first, second)), key=len)
    return bool(shorter.strip()) and shorter in longer


def _similarity(first: str, second: str) -> float:
    words = [[word for word in map(squash, text.split()) if word] for text in (first, second)]
    return SequenceMatcher(None, words[0], words[1], autojunk=False).ratio() if all(words) else 0
