"""Findings that were made elsewhere, by an agent or a person, to be judged beside ours."""

from pathlib import Path

from pydantic import PositiveInt, TypeAdapter, ValidationError

from paperaudit.modules.checks.base import Context
from paperaudit.modules.core.anchors.code import cite_code, find_code
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.evidence import CodeEvidence
from paperaudit.modules.core.records.finding import Finding, Impact, Severity
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.text import read_text


class Site(Record):
    path: str
    line: PositiveInt = 1
    quote: str = ""

    def evidence(self, repo: Repo) -> CodeEvidence | None:
        """The quote's place, or else the line. The path may start at the pair's folder."""
        names = (self.path.removeprefix(start) for start in ("./", "code/", f"{repo.root}/"))
        if (path := next((name for name in names if name in repo.by_path), None)) is None:
            return None
        by_line = cite_code(repo, path, self.line) if self.line <= len(repo.by_path[path].lines) else None
        return find_code(repo, path, self.quote, self.line) or by_line


class Listed(Record):
    description: str
    quote: str = ""
    code: tuple[Site, ...] = ()
    severity: Severity = "warning"
    impact: Impact = "reimplementation"

    def finding(self, context: Context) -> Finding:
        """It is judged even if none of its quotes is found."""
        places = [context.anchors.find(self.quote), *(site.evidence(context.code) for site in self.code)]
        return Finding(
            check="imported",
            rule="discrepancy",
            severity=self.severity,
            impact=self.impact,
            source="model",
            observation=self.description,
            suggestion="",
            evidence=tuple(filter(None, places)),
        )


Imported = dict[str, list[Listed]]
"""By the pair's name, the most important first."""


def read_imported(path: Path) -> Imported:
    try:
        listed = TypeAdapter(Imported).validate_json(read_text(path))
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). Give a JSON file of findings.") from error
    except ValidationError as error:
        first = error.errors()[0]
        place = "".join(f"{part}: " for part in first["loc"])
        raise InputError(f"{path}: {place}{first['msg']}. See docs/evaluation.md.") from error
    return {name.lower(): findings for name, findings in listed.items()}
