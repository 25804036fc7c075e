"""A paper's code, or the reason for having none. A dead link or an empty repository is a finding; an outage is not."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from paperaudit.modules.conference.changes import head_of
from paperaudit.modules.conference.links import links_in, other_repository, own_link, repository_url
from paperaudit.modules.conference.records import Entry
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.errors import InputError, UnavailableError
from paperaudit.modules.core.records.audit import Audit
from paperaudit.modules.core.records.evidence import Evidence, UrlEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.inputs.code.errors import DeadLinkError, NoCodeError
from paperaudit.modules.inputs.code.reader import read_repo
from paperaudit.modules.inputs.fetch.download import is_web_address, public_form
from paperaudit.modules.pipeline.merge import merge_findings
from paperaudit.modules.results.triage.ignore import apply_ignores

_FAULTS = {
    "dead-link": ("does not lead to a public repository", "Publish the repository, or correct the link."),
    "empty-repository": ("holds no code", "Add the code that produces the paper's results."),
}


@dataclass(frozen=True)
class Code:
    repo: Repo | None = None
    source: str | None = None
    head: str | None = None
    note: str = ""
    finding: Finding | None = None
    failed: bool = False
    """It should have been read and was not, through no known fault of the authors."""


def obtain(entry: Entry, paper: Paper, config: Config) -> Code:
    if entry.code and Path(entry.code).is_absolute() and not Path(entry.code).exists():
        return Code(note=f"{entry.code} does not exist. Correct the paper's `code` in the manifest.", failed=True)
    if entry.code:
        return _read(entry.code, entry.revision, paper, config, exact=True, note="")
    if entry.link:
        url, exact, origin = repository_url(entry.link), True, "The listing"
        if url is None:
            return Code(note=f"The listing's link, {entry.link[:200]}, is on no known code host and was not fetched.")
    elif link := own_link(paper):
        url, exact, origin = link.url, link.exact, "The paper's text"
    else:
        return Code(note="No code is listed, and no link in the paper is clearly its own.")
    if not config.online:
        return Code(note=f"{origin} gives {url}. It is fetched only with --online.")
    return _read(url, entry.revision, paper, config, exact, note=f"{origin} gives {url}.")


def with_code_status(audit: Audit, code: Code, config: Config) -> Audit:
    """The audit with the finding, and with the true reason in place of "needs the code"."""
    change: dict[str, Any] = {}
    if code.repo is None:
        change = {"reason": code.note, "status": "failed" if code.failed else "skipped"}
    checks = tuple(
        check.model_copy(update=change or {"notes": (code.note, *check.notes)})
        if check.name == "code" and code.note
        else check
        for check in audit.checks
    )
    found = merge_findings([code.finding] if code.finding and "code" in config.checks else [])
    findings = merge_findings([*audit.findings, *apply_ignores(found, config.ignore)])
    return audit.model_copy(update={"checks": checks, "findings": findings})


def _read(source: str, revision: str | None, paper: Paper, config: Config, exact: bool, note: str) -> Code:
    head = None
    try:
        head = head_of(source, revision, config.limits)
        return Code(read_repo(source, config.limits, revision), source, head, note)
    except (DeadLinkError, NoCodeError) as error:
        rule = "dead-link" if isinstance(error, DeadLinkError) else "empty-repository"
        name = public_form(source) if is_web_address(source) else "What was submitted as code"
        if not exact and rule == "dead-link":
            return Code(None, source, head, f"{name} was not found, but the printed address may have been misread.")
        if isinstance(error, NoCodeError) and (elsewhere := other_repository(error.readme, source)):
            return Code(None, source, head, f"{name} holds no code itself, and its README points to {elsewhere}.")
        return Code(None, source, head, f"{name} {_FAULTS[rule][0]}.", _finding(rule, name, paper))
    except (InputError, UnavailableError) as error:
        return Code(note=str(error), failed=True)


def _finding(rule: str, name: str, paper: Paper) -> Finding | None:
    """Anchored on the sentence with the link, or else on the paper's first words."""
    url = repository_url(name)
    places = [link.passage for link in links_in(paper) if url and link.url.lower() == url.lower()]
    if not (passage := next(iter((*places, *paper.passages)), None)):
        return None
    evidence: list[Evidence] = [PaperAnchors(paper).cite(paper.passages.index(passage))]
    if is_web_address(name):
        evidence.append(UrlEvidence(url=name))
    return Finding(
        check="code",
        rule=rule,
        severity="warning",
        source="rule",
        observation=f"{name} {_FAULTS[rule][0]}.",
        suggestion=_FAULTS[rule][1],
        evidence=tuple(evidence),
        weight=0.7,
        impact="reimplementation",
    )
