"""`check --fix`: the sure fixes, made until none is left."""

from collections.abc import Callable
from pathlib import Path

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.pipeline import run
from paperaudit.modules.pipeline.config import override
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.results.fixes.patches import Fixes
from paperaudit.modules.results.report import wording
from paperaudit.modules.results.report.locations import Locations

_ROUNDS = 10
_ALL = 1_000_000

Decide = Callable[[Audit], Audit]


def planned_fixes(request: Request, decide: Decide | None = None) -> Fixes:
    """Each slip stands alone here, so that one that is ignored or rejected is left as it is."""
    singly = override(request.config, {"online": False, "screening": {"slips": _ALL}})
    bundle = run.check(request.model_copy(update={"config": singly}))
    locations = Locations.of(bundle, request.paper, request.code, Path.cwd())
    formats = {bundle.paper.format, *(item.format for item in bundle.paper.supplements)}
    if locations.paper_folder is None or formats <= {"pdf", "word"}:
        raise InputError(f"{request.paper} cannot be fixed. Give the LaTeX or Markdown source, as a file or a folder.")
    if decide is None:
        return Fixes(bundle, locations)
    listed = decide(run.check(request).audit).findings
    rejected = [edit for finding in listed if wording.rejected(finding) for edit in finding.edits]
    kept = tuple(item for item in decide(bundle.audit).findings if not any(edit in rejected for edit in item.edits))
    return Fixes(bundle.model_copy(update={"audit": bundle.audit.model_copy(update={"findings": kept})}), locations)


def fix(request: Request, decide: Decide | None = None) -> int:
    """How many places were changed. One fix can bring another fault to light, as "a adress" does."""
    count = 0
    for _ in range(_ROUNDS):
        fixes = planned_fixes(request, decide)
        if not fixes.count:
            break
        for source in fixes.sources:
            source.save()
        count += fixes.count
    return count
