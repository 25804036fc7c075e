"""An audit as it stands now, worked out from the facts in its folder."""

from collections.abc import Sequence
from pathlib import Path

from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.pipeline.assemble import usage_of
from paperaudit.modules.pipeline.record.runs import with_runs
from paperaudit.modules.results.store import facts
from paperaudit.modules.results.store.facts import Remark, Stored
from paperaudit.modules.results.triage.comparison import changes_since
from paperaudit.modules.results.triage.decisions import apply_decisions
from paperaudit.modules.results.triage.matching import Likeness, pair


def present(out: Path, stored: Stored, config: ReproductionConfig | None = None) -> Bundle:
    bundle = facts.bundle_of(out, stored)
    audit = with_runs(out, stored, bundle, config)
    audit = apply_decisions(_with_remarks(audit, stored.number, facts.remarks(out)), out)
    bundle = bundle.model_copy(update={"audit": audit})
    changes = stored.before and changes_since(stored.before, bundle)
    return bundle.model_copy(update={"audit": audit.model_copy(update={"changes": changes})})


def _with_remarks(audit: Audit, number: int, remarks: Sequence[Remark]) -> Audit:
    """An exchange follows its finding into later audits. Its cost is counted once."""
    findings, likenesses = list(audit.findings), [Likeness.of(finding) for finding in audit.findings]
    for remark in remarks:
        for index in pair([remark.finding], likenesses) if remark.finding else ():
            findings[index] = findings[index].model_copy(update={"trace": (*findings[index].trace, *remark.turns)})
    later = [call for remark in remarks if remark.audit == number for call in remark.calls]
    calls = {"calls": (*audit.calls, *later), "usage": usage_of((*audit.calls, *later))} if later else {}
    return audit.model_copy(update={"findings": tuple(findings), **calls})
