"""One request that shows a vision model the pages with figures."""

from pathlib import Path

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.figures.figure_reader import ROLE, FigureFault
from paperaudit.modules.checks.figures.selection import figure_pages, listing, shown_figures
from paperaudit.modules.checks.shared.asking import result_of
from paperaudit.modules.core.records.evidence import RegionEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Figure
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.inputs.paper.pdf.boxes import union
from paperaudit.modules.inputs.paper.pdf.pages import page_image
from paperaudit.modules.services.lm.models import NoVisionError

_DPI = 110


def view_figures(context: Context) -> Result:
    paper = context.paper
    pages = figure_pages(paper, context.config.screening.figure_pages)
    if not pages:
        return Result(notes=("No figure with a caption was found.",))
    images = [page_image(Path(paper.source), page, _DPI) for page in pages]
    try:
        answer = context.models.ask(ROLE, figures=listing(paper, pages), images=images)
    except NoVisionError:
        return Result(status="skipped", reason="needs a model that reads images")
    shown = shown_figures(paper, pages)
    faults = [fault for fault in answer.faults if fault.certainty != "withdrawn"]
    findings = [_finding(context, shown[fault.figure], fault) if fault.figure in shown else None for fault in faults]
    unseen = len(paper.figures) - len(shown)
    notes = (f"Figures not shown to the model: {unseen}. Raise screening.figure_pages.",) if unseen else ()
    return result_of(findings).model_copy(update={"notes": notes})


def _finding(context: Context, figure: Figure, fault: FigureFault) -> Finding | None:
    """The region is the figure's own, never one from the model. A contradiction needs its quote."""
    contradiction = fault.kind == "contradiction"
    quote = context.anchors.find(fault.quote) if contradiction and fault.quote else None
    if figure.page is None or (contradiction and quote is None):
        return None
    box = figure.bbox or union(context.paper.passages[figure.passage].place.boxes)
    return Finding(
        check="figures",
        rule=f"figure-{fault.kind}",
        subject=f"Figure {figure.number}",
        severity="error" if contradiction and fault.certainty == "sure" else "warning",
        source="model",
        observation=f"Figure {figure.number}: {fault.observation}",
        suggestion=fault.fix,
        evidence=(*filter(None, [quote]), RegionEvidence(page=figure.page, bbox=box)),
        impact="results" if contradiction else "presentation",
        weight=(0.4 if contradiction else 0.15) * (1 if fault.certainty == "sure" else 0.7),
    )
