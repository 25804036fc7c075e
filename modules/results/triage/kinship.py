"""Whether two papers are drafts of one work."""

import re
from collections.abc import Iterable
from pathlib import PurePath

from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.core.records.audit import PaperSummary
from paperaudit.modules.core.records.paper import Paper

_OPENING_WORDS = 3_000
"""Checklists and licence texts, which unrelated papers share, come later."""
_LEAST_SHARED = 0.2


def same_paper(old: Paper, new: Paper) -> bool:
    if _same_title(old.title, old.source, new.title):
        return True
    texts = ((item.text for item in paper.passages if item.kind != "reference") for paper in (old, new))
    return _alike(*map(_phrases, texts))


def same_summary(old: PaperSummary, new: PaperSummary) -> bool:
    """For audits that come without their papers."""
    if old.digest == new.digest or _same_title(old.title, old.file, new.title):
        return True
    texts = (
        (paper.title, *(item.caption for item in (*paper.figures, *paper.tables)), *(s.title for s in paper.sections))
        for paper in (old, new)
    )
    return _alike(*map(_phrases, texts))


def _same_title(old: str, file: str, new: str) -> bool:
    """A paper without a title is named after its file, which proves nothing."""
    return squash(old) == squash(new) not in ("", squash(PurePath(file).stem), squash(PurePath(file).name))


def _phrases(texts: Iterable[str]) -> set[tuple[str, str, str]]:
    words = re.findall(r"[^\W\d_]+", " ".join(texts).lower())[:_OPENING_WORDS]
    return set(zip(words, words[1:], words[2:], strict=False))


def _alike(old: set[tuple[str, str, str]], new: set[tuple[str, str, str]]) -> bool:
    return len(old & new) >= _LEAST_SHARED * min(len(old), len(new))
