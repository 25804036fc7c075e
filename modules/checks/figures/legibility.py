"""Figures whose labels are too small, or whose pictures are too coarse, to read."""

from collections.abc import Iterator
from pathlib import Path
from statistics import median

from paperaudit.modules.core.records.base import Box
from paperaudit.modules.core.records.evidence import RegionEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Figure, Paper
from paperaudit.modules.inputs.paper.pdf.boxes import area, centred_in, rounded, union
from paperaudit.modules.inputs.paper.pdf.pages import page_bitmaps, word_sizes

_SMALLEST_POINTS = 3.0
_SMALLEST_WORD = 3.5
_FEWEST_LABELS = 5
_LEAST_DPI = 75
_FEWEST_PIXELS = 150
"""A smaller bitmap is a sample from a data set or a heat map, whose pixels are meant to show."""

_Faulty = list[tuple[Figure, float, RegionEvidence]]


def tiny_text(paper: Paper) -> Iterator[Finding]:
    """Most of a figure's labels must be tiny, and a word with them: small exponents and tick numbers harm nobody."""
    found: _Faulty = []
    for figure, page, box in _placed(paper):
        passages = (p for p in paper.passages if p.kind == "other" and p.place.page == page)
        labels = [label for p in passages for label in p.place.boxes if centred_in(label, box)]
        size = median(label[3] - label[1] for label in labels) if len(labels) >= _FEWEST_LABELS else None
        if not size or size >= _SMALLEST_POINTS:
            continue
        if any(word < _SMALLEST_WORD for word in word_sizes(Path(paper.source), page, box)):
            found.append((figure, size, RegionEvidence(page=page, bbox=box)))
    if found:
        observation = f"The labels are too small to read in print: {_listed(found, '.1f', 'pt')}."
        yield _finding("tiny-text", observation, "Draw the figure at its printed size, with 6 pt type or more.", found)


def low_resolution(paper: Paper) -> Iterator[Finding]:
    """Only a bitmap that makes up most of its figure counts. A far larger one is clipped, as a texture is."""
    placed = _placed(paper)
    bitmaps = page_bitmaps(Path(paper.source), sorted({page for _, page, _ in placed})) if placed else []
    found: _Faulty = []
    for figure, page, box in placed:
        coarse = [b for b in bitmaps if b.page == page and b.dpi < _LEAST_DPI and b.pixels >= _FEWEST_PIXELS]
        coarse = [b for b in coarse if centred_in(b.box, box) and 0.4 * area(box) < area(b.box) < 2 * area(box)]
        if coarse:
            region = RegionEvidence(page=page, bbox=rounded(union(bitmap.box for bitmap in coarse)))
            found.append((figure, min(bitmap.dpi for bitmap in coarse), region))
    if found:
        observation = f"The picture has too few pixels for its printed size: {_listed(found, '.0f', 'dpi')}."
        yield _finding("low-resolution", observation, "Export it as a vector graphic, or at 300 dpi.", found)


def _placed(paper: Paper) -> list[tuple[Figure, int, Box]]:
    return [(figure, figure.page, figure.bbox) for figure in paper.figures if figure.page and figure.bbox]


def _listed(found: _Faulty, form: str, unit: str) -> str:
    return ", ".join(f"{value:{form}} {unit} in Figure {figure.number}" for figure, value, _ in found)


def _finding(rule: str, observation: str, suggestion: str, found: _Faulty) -> Finding:
    return Finding(
        check="figures",
        rule=rule,
        severity="warning",
        source="rule",
        observation=observation,
        suggestion=suggestion,
        evidence=tuple(region for _, _, region in found),
        weight=0.1,
    )
