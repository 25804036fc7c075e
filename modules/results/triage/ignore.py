"""A project's ignore list."""

from collections.abc import Iterable, Sequence
from fnmatch import fnmatchcase
from pathlib import Path

from paperaudit.modules.core.config.ignore import IgnoreRule
from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence
from paperaudit.modules.core.records.finding import Finding


def apply_ignores(
    findings: Iterable[Finding], rules: Sequence[IgnoreRule], folders: Sequence[Path] = ()
) -> list[Finding]:
    """A path may also lead from the working folder into one of `folders`, as `check` prints it."""
    rules = [*rules, *(inner for rule in rules for folder in folders if (inner := _within(rule, folder)))]
    return [finding for finding in findings if not any(_hides(rule, finding) for rule in rules)]


def _within(rule: IgnoreRule, folder: Path) -> IgnoreRule | None:
    if not rule.path:
        return None
    path, folder = Path(rule.path.replace("\\", "/")).resolve(), folder.resolve()
    return rule.model_copy(update={"path": path.relative_to(folder).as_posix()}) if folder in path.parents else None


def _hides(rule: IgnoreRule, finding: Finding) -> bool:
    check, _, printed_rule = (rule.check or "").partition("/")  # `check` prints code/setting
    names = (
        (rule.id, finding.id),
        (check, finding.check),
        (printed_rule, finding.rule),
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
