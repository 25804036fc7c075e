"""What became of the findings between two audits. Fixed means checked again and found right."""

from collections.abc import Sequence
from functools import cached_property

from paperaudit.modules.core.records.audit import Audit, Changes
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.results.triage.matching import Likeness, pair, same_place


class Difference(Record):
    fixed: tuple[Finding, ...]
    new: tuple[Finding, ...]
    remaining: tuple[Finding, ...]
    unchecked: tuple[Finding, ...]
    """Gone, with nothing to show that it is right now."""


def compare(old: Audit, new: Audit | Bundle) -> Difference:
    """With the new audit's paper and code at hand, it is also seen whether the accused words have changed."""
    audit, read = (new.audit, new) if isinstance(new, Bundle) else (new, None)
    pairs = pair([Likeness.of(item) for item in old.findings], [Likeness.of(item) for item in audit.findings])
    fresh = [finding for index, finding in enumerate(audit.findings) if index not in pairs]
    taken, recheck = set(pairs.values()), _Recheck(old, audit, read, fresh)
    gone = [(finding, recheck.found_right(finding)) for index, finding in enumerate(old.findings) if index not in taken]
    return Difference(
        fixed=tuple(finding for finding, right in gone if right),
        new=tuple(fresh),
        remaining=tuple(finding for index, finding in enumerate(audit.findings) if index in pairs),
        unchecked=tuple(finding for finding, right in gone if not right),
    )


def changes_since(old: Audit, new: Bundle) -> Changes:
    difference = compare(old, new)
    return Changes(
        fixed=difference.fixed, new=tuple(item.id for item in difference.new), unchecked=difference.unchecked
    )


class _Recheck:
    def __init__(self, old: Audit, new: Audit, read: Bundle | None, fresh: Sequence[Finding]) -> None:
        self._old, self._new, self._read = old, new, read
        self._successors = [Likeness.of(item) for item in (*fresh, *new.ignored, *new.appendix)]
        self._paper_changed = old.paper.digest != new.paper.digest
        self._code_changed = (old.code and old.code.digest) != (new.code and new.code.digest)

    def found_right(self, finding: Finding) -> bool:
        likeness = Likeness.of(finding)
        if any(same_place(likeness, other) for other in self._successors):
            return False
        if any(item.kind == "log" for item in finding.evidence):
            return self._rerun_passed(finding)
        if not ((self._paper_changed or self._code_changed) and self._looked_for(finding) and self._in_sight(finding)):
            return False
        return self._settings_match(finding) and (finding.source == "rule" or self._was_edited(finding))

    def _rerun_passed(self, finding: Finding) -> bool:
        verdicts = {
            comparison.verdict
            for entry in self._new.plan
            for comparison in (entry.outcome.comparisons if entry.outcome else ())
            if comparison.target == finding.subject and entry.id in self._entries_behind(finding)
        }
        return verdicts == {"pass"}

    def _entries_behind(self, finding: Finding) -> set[str]:
        return {
            entry.id for entry in self._old.plan if any(item.evidence in finding.evidence for item in entry.targets)
        }

    def _looked_for(self, finding: Finding) -> bool:
        before, now = (
            next((item for item in audit.checks if item.name == finding.check), None)
            for audit in (self._old, self._new)
        )
        if now is None or now.status not in ("ran", "partial"):
            return False
        if finding.source == "rule" and all(item.kind != "url" for item in finding.evidence):
            return True
        return not now.earlier and (now.status == "ran" or (before is not None and now.reason == before.reason))

    def _in_sight(self, finding: Finding) -> bool:
        """What the finding accused was read this time too."""
        if not {item for item in self._new.paper.unread if item.inside} <= set(self._old.paper.unread):
            return False
        paths = {item.path for item in _accused_code(finding)}
        if not (paths or finding.type):
            return True
        old, new = self._old.code, self._new.code
        if not (old and new) or old.subfolder != new.subfolder:
            return False
        if self._read and self._read.repo:
            return paths <= self._read.repo.by_path.keys()
        return not any(f"{path}/".startswith(f"{item.path.rstrip('/')}/") for path in paths for item in new.left_out)

    def _settings_match(self, finding: Finding) -> bool:
        """A value that can no longer be worked out has not been found right."""
        rows = [row for row in self._old.settings if row.match == "mismatch" and row.paper in finding.evidence]
        rows = [row for row in rows if set(row.code) & set(finding.evidence)]
        return all(
            {now.match for now in self._new.settings if (now.name, now.scope) == (row.name, row.scope)} == {"matched"}
            for row in rows
        )

    def _was_edited(self, finding: Finding) -> bool:
        """A model that is silent about the same words has only changed its mind."""
        supplied = {"code_omission": self._code_changed, "paper_omission": self._paper_changed}
        if supplied.get(finding.type or ""):
            return True
        quotes, code = [item for item in finding.evidence if isinstance(item, PaperEvidence)], _accused_code(finding)
        if self._read is None or not (quotes or code):
            return self._paper_changed or (self._code_changed and bool(code))
        files = self._read.repo.by_path if self._read.repo else {}
        return any(_bare(item.quote) not in self._text for item in quotes) or any(
            _bare(item.quote) not in _bare(files[item.path].text) for item in code
        )

    @cached_property
    def _text(self) -> str:
        return "".join(_bare(passage.text) for passage in self._read.paper.passages) if self._read else ""


def _accused_code(finding: Finding) -> list[CodeEvidence]:
    return [item for item in finding.evidence if isinstance(item, CodeEvidence) and item.role is None]


def _bare(text: str) -> str:
    return "".join(text.split())
