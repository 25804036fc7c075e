"""Quotes from the paper. What comes back is always the paper's own text."""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import accumulate, groupby

from paperaudit.modules.core.anchors.squash import origins, squash
from paperaudit.modules.core.records.evidence import PaperEvidence
from paperaudit.modules.core.records.paper import Paper

LONGEST_QUOTE = 80
_SHORTEST_INEXACT = 25
_LEAST_SIMILARITY = 90
_ELLIPSIS = re.compile(r"\s\[?(?:\.\.\.|…)\]?\s")

Piece = tuple[int, int, int]
"""A passage's index, and a span of its text."""


class PaperAnchors:
    def __init__(self, paper: Paper) -> None:
        self._passages = paper.passages

    def cite(self, passage: int, start: int = 0, end: int | None = None) -> PaperEvidence:
        """A passage, or a span of its characters."""
        return self._evidence([(passage, start, len(self._passages[passage].text) if end is None else end)])

    def find(self, quote: str) -> PaperEvidence | None:
        """Where a model's quote stands. Small slips in wording are forgiven; a changed number is not."""
        for text in (quote, *sorted(_ELLIPSIS.split(quote), key=len, reverse=True)[:1]):
            if pieces := self._exact(text.strip()) or self._alike(text):
                return self._evidence(pieces)
        return None

    def passage_of(self, evidence: PaperEvidence) -> int | None:
        """The passage in which a checked quote starts."""
        wanted = squash(evidence.quote)
        at = self._whole.find(wanted) if wanted else -1
        while at >= 0:
            index = bisect_right(self._starts, at) - 1
            place = self._passages[index].place
            if (place.page, place.path, place.line) == (evidence.page, evidence.path, evidence.line):
                return index
            at = self._whole.find(wanted, at + 1)
        return None

    def pieces_of(self, evidence: PaperEvidence) -> list[Piece]:
        """The spans that a checked quote covers."""
        index, wanted = self.passage_of(evidence), squash(evidence.quote)
        if index is None:
            return []
        if (start := self._passages[index].text.find(evidence.quote)) >= 0:
            return [(index, start, start + len(evidence.quote))]
        at = self._whole.find(wanted, self._starts[index])
        return self._pieces(at, at + len(wanted))

    @cached_property
    def _squashed(self) -> list[str]:
        return [squash(passage.text) for passage in self._passages]

    @cached_property
    def _whole(self) -> str:
        return "".join(self._squashed)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *accumulate(map(len, self._squashed))][:-1]

    def _exact(self, quote: str) -> list[Piece]:
        if squash(quote):
            pattern = re.compile(rf"(?<!\w){re.escape(quote)}(?!\w|\.\d)")
            for index, passage in enumerate(self._passages):
                if match := pattern.search(passage.text):
                    return [(index, *match.span())]
        return []

    def _alike(self, quote: str) -> list[Piece]:
        wanted = squash(quote)
        span = self._span_of(wanted) if wanted else None
        pieces = self._pieces(*span) if span else []
        found = " ".join(self._passages[index].text[start:end] for index, start, end in pieces)
        if not pieces or _digits(found) != _digits(quote):
            return []
        # A caption or a page break may lie inside the match, so keep its longest unbroken run.
        runs = [list(run) for _, run in groupby(pieces, lambda piece: self._run_key(piece[0]))]
        return max(runs, key=lambda run: sum(end - start for _, start, end in run))

    def _span_of(self, wanted: str) -> tuple[int, int] | None:
        if (at := self._whole.find(wanted)) >= 0:
            return at, at + len(wanted)
        if not _SHORTEST_INEXACT <= len(wanted) <= len(self._whole):
            return None
        from rapidfuzz.fuzz import partial_ratio_alignment

        match = partial_ratio_alignment(wanted, self._whole, score_cutoff=_LEAST_SIMILARITY)
        return (match.dest_start, match.dest_end) if match else None

    def _pieces(self, start: int, end: int) -> list[Piece]:
        """A span of the squashed paper as spans of passages, widened to whole words."""
        pieces = []
        for index in range(bisect_right(self._starts, start) - 1, bisect_right(self._starts, end - 1)):
            text, base = self._passages[index].text, self._starts[index]
            if offsets := origins(text)[max(start - base, 0) : end - base]:
                left = text.rfind(" ", 0, offsets[0]) + 1 if base <= start else 0
                right = f"{text} ".find(" ", offsets[-1]) if end <= base + len(self._squashed[index]) else len(text)
                pieces.append((index, left, right))
        return pieces

    def _run_key(self, index: int) -> object:
        passage = self._passages[index]
        return (passage.place.page, passage.place.path) if passage.kind == "sentence" else index

    def _evidence(self, pieces: list[Piece]) -> PaperEvidence:
        words = " ".join(self._passages[index].text[start:end] for index, start, end in pieces).split()
        first, last = self._passages[pieces[0][0]].place, self._passages[pieces[-1][0]].place
        quote = " ".join(words[:LONGEST_QUOTE])
        return PaperEvidence(page=first.page, path=first.path, line=first.line, end_line=last.end_line, quote=quote)


def _digits(text: str) -> str:
    return re.sub(r"\D", "", squash(text))
