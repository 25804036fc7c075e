"""One finding verified again, with a person's reason for doubting it."""

from pathlib import Path

from paperaudit.modules.checks.code.logic.case import evidence_text
from paperaudit.modules.checks.code.logic.view import Viewer
from paperaudit.modules.checks.shared.passages import whole_or_cited
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.finding import Turn
from paperaudit.modules.pipeline.arbiter import ROLE
from paperaudit.modules.pipeline.record.folder import current, draw, last_stored
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.pipeline.run import open_context
from paperaudit.modules.results.store.facts import Remark, add_remark
from paperaudit.modules.results.triage.decisions import finding_named, record_note, record_verdict
from paperaudit.modules.results.triage.matching import Likeness
from paperaudit.modules.services.lm.batch.files import batching
from paperaudit.modules.services.lm.batch.submit import in_rounds

_CODE_CHARS = 60_000


def contest(folder: Path, config: Config, finding_id: str, reason: str) -> str:
    """The exchange joins the finding's trace. A finding that is withdrawn stays listed, as rejected."""
    return in_rounds(config.model, lambda: _contest(folder, config, finding_id, reason))


def _contest(folder: Path, config: Config, finding_id: str, reason: str) -> str:
    number, bundle = last_stored(folder).number, current(folder)
    finding = finding_named(bundle.audit, folder, finding_id)
    if not reason.strip():
        raise InputError("Give a reason for contesting the finding.")
    request = Request(paper=bundle.paper.source, config=config)
    with batching(config.model), open_context(request, bundle.paper, bundle.repo) as context:
        models = context.models.for_step("contest")
        room, code = models.room(ROLE) - len(reason), ""
        if bundle.repo and finding.type:
            queries = [finding.observation, reason]
            code = Viewer(bundle.repo).view(min(_CODE_CHARS, room // 2), queries, finding.evidence).text
        stated = f"{finding.observation}\n{evidence_text(finding.evidence)}"
        paper = whole_or_cited(context, finding.evidence, room - len(code) - len(stated))
        answer = models.ask(ROLE, paper=paper, code=code, finding=stated, objection=reason)
    outcome = f"{'It stands' if answer.stands else 'Withdrawn'}. {answer.explanation}"
    turns = Turn(speaker="objection", text=reason), Turn(speaker="arbiter", text=outcome)
    add_remark(folder, Remark(audit=number, finding=Likeness.of(finding), turns=turns, calls=tuple(models.calls)))
    if not answer.stands:
        record_note(bundle.audit, folder, finding_id, outcome, "the arbiter")
        record_verdict(bundle.audit, folder, finding_id, "reject", "the arbiter")
    draw(folder)
    return outcome
