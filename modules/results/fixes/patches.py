"""The sure fixes of an audit, and the patch for one side of a finding."""

from collections import defaultdict
from itertools import starmap
from pathlib import Path
from urllib.parse import quote

from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.core.records.evidence import CodeEvidence
from paperaudit.modules.core.records.finding import Edit
from paperaudit.modules.results.fixes.source import Source
from paperaudit.modules.results.fixes.spans import Change
from paperaudit.modules.results.report import wording
from paperaudit.modules.results.report.locations import Locations
from paperaudit.modules.results.report.sarif import Json


class Fixes:
    """The sure edits of the findings that stand, made in memory."""

    def __init__(self, bundle: Bundle, locations: Locations) -> None:
        sources: dict[Path, Source] = {}
        self.count = 0
        self._of_finding: dict[str, dict[Source, list[Change]]] = defaultdict(lambda: defaultdict(list))
        for finding in wording.standing(bundle.audit.findings):
            for edit in finding.edits:
                if not (edit.sure and locations.paper_folder and (file := _file(edit, bundle))):
                    continue
                if file not in sources:
                    sources[file] = Source(file, locations.path(edit.at))
                if changes := sources[file].make(edit):
                    self.count += 1
                    self._of_finding[finding.id][sources[file]] += changes
        self.sources = [source for _, source in sorted(sources.items()) if source.changes]

    def for_sarif(self) -> dict[str, Json]:
        """For each finding's id, what its result gains."""
        return {
            finding: {
                "fixes": [
                    {"description": {"text": "Correct it."}, "artifactChanges": [*starmap(_change, changed.items())]}
                ]
            }
            for finding, changed in self._of_finding.items()
        }


def _change(source: Source, changes: list[Change]) -> Json:
    keys = "startLine", "startColumn", "endLine", "endColumn"
    replacements = [
        {
            "deletedRegion": dict(zip(keys, source.position(start) + source.position(end), strict=True)),
            "insertedContent": {"text": text},
        }
        for start, end, text in sorted(changes)
    ]
    return {"artifactLocation": {"uri": quote(source.name, errors="surrogateescape")}, "replacements": replacements}


def patch_for(edit: Edit, bundle: Bundle, locations: Locations | None = None) -> bytes | None:
    """A unified diff for one of a finding's `edits`. Nothing is written.

    None if the source is a PDF or a Word file, has changed since the audit, or leaves the place in doubt.
    Without `locations`, the path starts at the paper's or the code's folder.
    """
    if (file := _file(edit, bundle)) is None:
        return None
    source = Source(file, locations.path(edit.at) if locations else str(edit.at.path))
    return source.patch() if source.make(edit) else None


def _file(edit: Edit, bundle: Bundle) -> Path | None:
    if not (edit.at.path and edit.at.line):
        return None
    folder = Path(bundle.paper.source).parent
    if isinstance(edit.at, CodeEvidence):
        if bundle.repo is None or all(file.path != edit.at.path for file in bundle.repo.files):
            return None
        folder = Path(bundle.repo.root)
    file = (folder / edit.at.path).resolve()
    return file if file.is_file() else None
