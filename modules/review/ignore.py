"""A project's ignore list."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase

from paperaudit.modules.config.ignore import IgnoreRule
from paperaudit.modules.records.evidence import CodeEvidence, PaperEvidence
from paperaudit.modules.records.finding import Finding


def apply_ignores(findings: Iterable[Finding], rules: Sequence[IgnoreRule]) -> list[Finding]:
    return [finding for finding in findings if not any(_hides(rule, finding) for rule in rules)]


def _hides(rule: IgnoreRule, finding: Finding) -> bool:
    names = (
        (rule.id, finding.id),
        (rule.check, finding.check),
        (rule.rule, finding.rule),
        (rule.subject, finding.subject),
    )
    if any(wanted and wanted.strip().casefold() != actual.casefold() for wanted, actual in names):
        return False
    return not rule.path or _lies_in(finding, rule.path.replace("\\", "/").removeprefix("./").rstrip("/"))


def _lies_in(finding: Finding, pattern: str) -> bool:
    """A finding that also accuses code elsewhere is kept."""
    code = [item.path for item in finding.evidence if isinstance(item, CodeEvidence) and item.role is None]
    paper = [item.path for item in finding.evidence if isinstance(item, PaperEvidence) and item.path]
    return any(
        paths and all(path == pattern or fnmatchcase(f"{path}/", f"{pattern}/*") for path in paths)
        for paths in (code, paper)
    )
