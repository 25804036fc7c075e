"""The page itself: a summary, and the paper, code and findings side by side."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from textwrap import dedent
from typing import Literal

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.core.records.plan import funnel
from paperaudit.modules.results.report import wording
from paperaudit.modules.results.report.coverage import coverage, coverage_line, patched_files
from paperaudit.modules.results.report.html.blocks import blocks
from paperaudit.modules.results.report.html.grids import shown_rows
from paperaudit.modules.results.report.html.listings import listings
from paperaudit.modules.results.report.html.marks import highlights, segments
from paperaudit.modules.results.report.html.maths import listed, prose, scripts
from paperaudit.modules.results.report.html.sheets import Sheet

Action = Literal["decide", "contest", "patch"]
Extra = Literal["back", "name"]
"""A link back to the conference's page, and asking who decides."""
_ASSETS = Path(__file__).parent / "assets"


def html_report(
    bundle: Bundle,
    sheets: Sequence[Sheet] | None,
    actions: Sequence[Action] = (),
    shown: str = "",
    extras: Sequence[Extra] = (),
) -> str:
    """What has no sheets is shown as text, and with None nothing is. `actions` are what a server offers."""
    audit, paper = bundle.audit, bundle.paper
    script = (_ASSETS / "report.js").read_text(encoding="utf-8")
    first = next((item.passage for item in paper.supplements), len(paper.passages)) if sheets else 0
    marked = segments(paper, audit.findings) if sheets is not None and first < len(paper.passages) else []
    rows = shown_rows(paper, marked)
    return (
        _templates()
        .get_template("report.html.j2")
        .render(
            audit=audit,
            paper=paper,
            sheets=sheets,
            highlights=highlights(paper, sheets, audit.findings) if sheets else {},
            segments=marked,
            rows=rows,
            blocks=blocks(paper, first, rows) if marked else [],
            listings=listings(bundle.repo, audit.findings, public=sheets is None),
            levels={check.name: check.level for check in audit.checks},
            funnel=funnel(audit.plan),
            numbers=coverage(audit),
            coverage_line=coverage_line,
            patched_files=patched_files,
            actions=actions,
            shown=shown,
            extras=extras,
            style=Markup((_ASSETS / "report.css").read_text(encoding="utf-8")),
            script=Markup(script),
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
    )


@cache
def _templates() -> Environment:
    templates = Environment(
        loader=FileSystemLoader(_ASSETS),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_shown,
    )
    templates.filters |= {"dedent": dedent, "listed": listed, "prose": prose, "scripts": scripts}
    templates.globals["wording"] = wording
    return templates


def _shown(value: object) -> object:
    if isinstance(value, float):
        return f"{value:.1f}"
    return wording.visible(value) if type(value) is str else value
