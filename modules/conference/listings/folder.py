"""A folder in which each paper is a file, or a folder with the paper and perhaps `code` beside it."""

import re
from pathlib import Path

from paperaudit.modules.conference.layout import STATE
from paperaudit.modules.conference.listings.ids import id_from
from paperaudit.modules.conference.records import Entry
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.inputs.paper.formats import paper_suffixes
from paperaudit.modules.inputs.paper.supplements import is_supplement

_ARCHIVES = (".zip", ".tar", ".tgz", ".tar.gz")
_CODE = re.compile(r"code(\.(zip|tar|tgz|tar\.gz))?", re.IGNORECASE)


def read_papers(folder: Path, out: Path) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for path in _listed(folder):
        if path.is_dir():
            holds_results = (path / STATE).exists() or path.resolve() in (out.resolve(), out.resolve() / "papers")
            entry = None if holds_results else _from_folder(path)
        else:
            stem = _paper_stem(path)
            entry = Entry(id=id_from(stem), paper=str(path)) if stem else None
        if entry and entries.setdefault(entry.id.casefold(), entry) is not entry:
            raise InputError(f"{folder}: two papers would have the id {entry.id!r}. Rename one, or write a manifest.")
    return list(entries.values())


def _from_folder(folder: Path) -> Entry:
    inside = _listed(folder)
    code = next((str(path) for path in inside if _CODE.fullmatch(path.name)), None)
    files = [path for path in inside if _paper_stem(path) and str(path) != code]
    supplements = [path for path in files if is_supplement(path) and path.is_file() and len(files) > 1]
    files = [path for path in files if path not in supplements]
    named = [path for path in inside if path.name.lower().partition(".")[0] == "paper" and path in files]
    pdfs = [path for path in named or files if path.suffix.lower() == ".pdf"]
    entry = Entry(id=id_from(folder.name), paper=str(folder), code=code)
    beside = {"supplements": tuple(map(str, supplements))}  # a LaTeX folder is read whole, with its own
    for choice in (named, named and pdfs):
        if len(choice) == 1:
            return entry.model_copy(update={"paper": str(choice[0]), **beside})
    if any(path.suffix.lower() == ".tex" for path in files):  # its PDFs may be figures
        return entry
    if len(choice := pdfs or files) == 1:
        return entry.model_copy(update={"paper": str(choice[0]), **beside})
    problem = f"{folder} holds {'several files that may be the' if files else 'no'} paper. Name it paper.pdf."
    return entry.model_copy(update={"problem": problem})


def _paper_stem(path: Path) -> str | None:
    """The file's name without its suffix, if it may be a paper. Word keeps `~$name` beside a file that is open."""
    name = path.name.lower()
    suffix = next(filter(name.endswith, (*paper_suffixes(), *_ARCHIVES)), None)
    return path.name[: -len(suffix)] if suffix and not name.startswith(("readme.", "~$")) else None


def _listed(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__MACOSX")))
