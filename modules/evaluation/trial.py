"""Every method on one pair, and then the judge."""

from collections.abc import Mapping
from pathlib import Path

from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.errors import InputError, ModelError, PendingError, UnavailableError
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.evaluation.judging import judge
from paperaudit.modules.evaluation.methods import Method
from paperaudit.modules.evaluation.records import Outcome, Pair, Reported, Sought
from paperaudit.modules.pipeline.inputs import read_isolated
from paperaudit.modules.pipeline.record.folder import publish
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.pipeline.run import open_context, run_steps

_NOT_LISTED = "its file does not list this pair"


def run_pair(pair: Pair, methods: Mapping[str, Method], config: Config, out: Path, shared: Path) -> list[Outcome]:
    """`config` sets the judge. Each method's audit is kept, with its report, under `out`."""
    request = Request(paper=pair.paper, code=pair.code, config=config, paper_id=pair.id, shared=shared)
    try:
        paper, repo = read_isolated(request)
    except (InputError, UnavailableError) as error:
        return [Outcome(paper_id=pair.id, method=name, status="unjudged", reason=str(error)) for name in methods]
    audits = {}
    for name, changed in methods.items():
        if not isinstance(changed, Config):
            continue
        bundle = run_steps(request.model_copy(update={"config": changed}), paper, repo)
        audits[name] = bundle.audit
        if not _reason(bundle.audit, "pending"):
            publish(bundle, out / "audits" / name / pair.id)
    try:
        if waiting := next(filter(None, (_reason(audit, "pending") for audit in audits.values())), None):
            raise PendingError(waiting)
        with open_context(request, paper, repo) as context:
            finished = {
                name: Reported(audit.findings, audit.appendix)
                for name, audit in audits.items()
                if not _reason(audit, "failed")
            }
            for name, method in methods.items():
                if not isinstance(method, Config) and pair.id in method:
                    finished[name] = Reported([item.finding(context) for item in method[pair.id]])
            judged = judge(context, pair.known, finished)
    except (PendingError, ModelError) as error:
        status = "pending" if isinstance(error, PendingError) else "unjudged"
        return [Outcome(paper_id=pair.id, method=name, status=status, reason=str(error)) for name in methods]
    missed = [Sought(id=item.id, type=item.type) for item in pair.known]
    return [
        Outcome(
            paper_id=pair.id,
            method=name,
            status="judged" if name in judged else "failed",
            reason=_reason(audits[name], "failed") if name in audits else "" if name in judged else _NOT_LISTED,
            findings=tuple(judged[name][0]) if name in judged else (),
            references=tuple(judged[name][1] if name in judged else missed),
            calls=audits[name].calls if name in audits else (),
        )
        for name in methods
    ]


def _reason(audit: Audit, status: str) -> str:
    return next((check.reason or status for check in audit.checks if check.status == status), "")
