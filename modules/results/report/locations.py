"""Where an anchor lies on the user's disk, for editors and code scanning."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence, RegionEvidence


@dataclass(frozen=True)
class Locations:
    """A folder is None for what came from an archive or a URL; its paths are then given as they stand inside."""

    base: Path
    paper_file: str
    paper_folder: Path | None = None
    code_folder: Path | None = None

    @classmethod
    def of(cls, bundle: Bundle, paper: str, code: str | None, base: Path) -> Self:
        """`paper` and `code` are what the user typed."""
        source = Path(bundle.paper.source)
        code_folder = _within(Path(bundle.repo.root), code) if bundle.repo and code else None
        return cls(base.resolve(), source.name, source.parent if _within(source, paper) else None, code_folder)

    def path(self, item: PaperEvidence | CodeEvidence | RegionEvidence) -> str:
        folder = self.code_folder if isinstance(item, CodeEvidence) else self.paper_folder
        inner = self.paper_file if isinstance(item, RegionEvidence) else item.path or self.paper_file
        if folder is None:
            return inner
        # A main file may lie below the folder that its project's paths start from.
        start = next((above for above in (folder, *folder.parents) if (above / inner).exists()), folder)
        return Path(os.path.relpath((start / inner).resolve(), self.base)).as_posix()


def repository_root(folder: Path) -> Path:
    return next((above for above in (folder, *folder.parents) if (above / ".git").exists()), folder)


def _within(path: Path, given: str) -> Path | None:
    return path if path.resolve().is_relative_to(Path(given).expanduser().resolve()) else None
