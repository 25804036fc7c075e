"""One request that shows a vision model the pages with figures."""

from pathlib import Path

from paperaudit.modules.checks.interface import Context
from paperaudit.modules.figures.selection import figure_pages, listing, shown_figures
from paperaudit.modules.lm.models import NoVisionError
from paperaudit.modules.paper.pdf.boxes import union
from paperaudit.modules.paper.pdf.pages import page_image
from paperaudit.modules.records.evidence import RegionEvidence
from paperaudit.modules.records.finding import Finding
from paperaudit.modules.records.paper import Figure
from paperaudit.modules.records.result import Result
from paperaudit.modules.roles.figure_reader import ROLE, FigureFault
from paperaudit.modules.screening.capping import capped

_DPI = 110


def view_figures(context: Context) -> Result:
    paper, caps = context.paper, context.config.screening
    pages = figure_pages(paper, caps.figure_pages)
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
    result = capped(filter(None, findings), caps.errors.figures, caps.warnings)
    unseen = len(paper.figures) - len(shown)
    notes = (f"Figures not shown to the model: {unseen}. Raise screening.figure_pages.",) if unseen else ()
    return result.model_copy(update={"dropped": findings.count(None), "notes": (*result.notes, *notes)})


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
        weight=(0.4 if contradiction else 0.15) * (1 if fault.certainty == "sure" else 0.7),
    )
