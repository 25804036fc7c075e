"""Adding an audit to its folder, and drawing the views."""

from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from paperaudit.modules.checks.reproduction.deciding.ledger import Ledger
from paperaudit.modules.checks.reproduction.options import ReproductionConfig
from paperaudit.modules.core.atomic import sweep_drafts
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.pipeline.record.present import present
from paperaudit.modules.pipeline.record.runs import audited_code
from paperaudit.modules.pipeline.released import opened
from paperaudit.modules.results.report.html.sheets import forget_other_sheets, kept_sheets
from paperaudit.modules.results.report.wording import one_line
from paperaudit.modules.results.store import facts
from paperaudit.modules.results.store.facts import Inputs, Stored
from paperaudit.modules.results.store.folder import load_audit
from paperaudit.modules.results.triage.decisions import apply_decisions
from paperaudit.modules.results.triage.kinship import same_paper


@contextmanager
def claim(out: Path | None, paper: Paper) -> Iterator[None]:
    """Around a whole audit: a folder that is in use, or is another paper's, is refused before anything is paid."""
    if out is None:
        yield
        return
    (out / facts.AUDITS).mkdir(parents=True, exist_ok=True)
    lock = FileLock(out / facts.RECORD / "audit.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout as error:
        raise InputError(f"Another audit is being written to {out}. Wait for it, or give another --out.") from error
    try:
        if last := opened(out):
            _require_same(out, last, paper)
        yield
    finally:
        lock.release()


def publish(bundle: Bundle, out: Path, limits: Limits | None = None) -> Bundle:
    """Adds the audit, then draws. With `limits`, the pages are drawn in a child process."""
    with facts.locked(out):
        last, before, audit = _taken_over(out), None, bundle.audit
        if last:
            _require_same(out, last, bundle.paper)
            before = _before(out, last)
            if bundle.basis and bundle.basis.pages is None:
                audit = audit.model_copy(update={"shows_pages": last.audit.shows_pages})
        stored = Stored(
            number=last.number + 1 if last else 1,
            at=datetime.now(UTC),
            audit=audit,
            basis=bundle.basis,
            code=audited_code(out, bundle.repo),
            before=before,
        )
        stored = facts.add_audit(out, stored, Inputs(paper=bundle.paper, repo=bundle.repo))
        if limits and audit.shows_pages:
            _draw_pages(bundle.paper, out, limits)
        return _draw(out, stored, None)


def draw(out: Path, config: ReproductionConfig | None = None) -> Bundle:
    """Every view, from the facts. Any thread or process may call it at any time. `config` replaces the audit's."""
    if not (out / facts.AUDITS).is_dir():
        last_stored(out)  # a mistyped folder is not created
    with facts.locked(out):
        return _draw(out, _taken_over(out) or last_stored(out), config)


def current(out: Path) -> Bundle:
    """What `draw` would show. Nothing is written."""
    stored = last_stored(out)
    try:
        return present(out, stored)
    except InputError:
        if last_stored(out).number == stored.number:
            raise
        return current(out)  # a new audit has just replaced the paper


def read(path: Path) -> Bundle | Audit:
    """A folder as it stands, or else an `audit.json` alone with the decisions beside it."""
    if path.is_dir() and (stored := opened(path)) and (path / stored.inputs).exists():
        return current(path)
    return apply_decisions(load_audit(path), path.parent if path.is_file() else path)


def last_stored(out: Path) -> Stored:
    if stored := opened(out):
        return stored
    raise InputError(f"{out} holds no audit. Give the --out folder of `paperaudit audit`.")


def _draw(out: Path, stored: Stored, config: ReproductionConfig | None) -> Bundle:
    from paperaudit.modules.results.report.views import write_views

    bundle = present(out, stored, config)
    write_views(bundle, out)
    facts.forget_earlier_inputs(out, stored)
    forget_other_sheets(bundle.paper, out)
    for folder in (out, *out.glob(f"{facts.RECORD}/*/"), *out.glob("approvals/*/"), *out.glob("runs/*/")):
        sweep_drafts(folder)
    return bundle


def _draw_pages(paper: Paper, out: Path, limits: Limits) -> None:
    from paperaudit.modules.core.isolation import Child, StoppedError
    from paperaudit.modules.results.report.annotated import kept_copy

    with closing(Child(limits.memory_mb, limits.read_seconds, "limits.read_seconds")) as child:
        try:
            kept_sheets(paper, out, child.call)
            kept_copy(paper, out, child.call)
        except StoppedError as error:
            raise StoppedError(f"{paper.source}: drawing its pages {error} Or give --no-pages.") from error


def _taken_over(out: Path) -> Stored | None:
    """Where an earlier release left views as the only copy, they become a fact before any is replaced."""
    if stored := facts.last_audit(out):
        return stored
    if (stored := opened(out)) is None:
        return None
    ledger = Ledger(out)
    for entry in stored.audit.plan:
        if ledger.latest(entry.id):
            ledger.keep_entry(entry)
    return facts.add_audit(out, stored)


def _before(out: Path, last: Stored) -> Audit:
    """An audit that waited for answers was never a state to compare with."""
    if last.before and any(check.status == "pending" for check in last.audit.checks):
        return last.before
    audit = last.audit
    with suppress(InputError):  # the new audit is kept whatever has become of the old one's files
        audit = present(out, last).audit
    return audit.model_copy(update={"changes": None})


def _require_same(out: Path, last: Stored, paper: Paper) -> None:
    if last.audit.paper.digest == paper.digest or not (out / last.inputs).exists():
        return
    if not same_paper(facts.bundle_of(out, last).paper, paper):
        raise InputError(
            f"{out} holds the audit of another paper, “{one_line(last.audit.paper.title)}”. "
            "Give another --out, or move that folder away."
        )
