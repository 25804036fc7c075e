"""The works that a Markdown paper may cite: from the files that its front matter or its project names."""

import re
from pathlib import Path

from paperaudit.modules.core.config.yaml_file import load_yaml
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.paper import Unread
from paperaudit.modules.inputs.paper.latex.bibliography import Entry, entries_of
from paperaudit.modules.inputs.paper.latex.project import Project
from paperaudit.modules.inputs.paper.pandoc.program import Node, Pandoc

_BIBTEX = (".bib", ".bibtex", ".biblatex")
_CONVERTED = {".json": "csljson", ".ris": "ris", ".yaml": "markdown", ".yml": "markdown"}
_ROOT_MARKS = (".git", "_quarto.yml", "*.Rproj")


def project_root(paper: Path) -> Path:
    """A bibliography often lies above the manuscript's folder, in the same repository or project."""
    folders = paper.resolve().parents
    return next((one for one in folders[:4] if any(any(one.glob(mark)) for mark in _ROOT_MARKS)), folders[0])


def project_settings(project: Project) -> dict[str, object]:
    """What the Quarto or bookdown project around the paper sets, with file names from the paper's folder."""
    found = (project.find(name, "") for name in ("_quarto.yml", "_quarto.yaml", "_bookdown.yml"))
    if (path := next(filter(None, found), None)) is None:
        return {}
    try:
        settings = load_yaml(project.read(path)[1], project.limits)
    except ValueError:
        return {"book": True}
    return (settings if isinstance(settings, dict) else {}) | ({"book": True} if "bookdown" in path.name else {})


class Bibliography:
    def __init__(self, project: Project, pandoc: Pandoc) -> None:
        self._project, self._pandoc = project, pandoc
        self._names_more = False
        self.entries: dict[str, Entry] = {}
        self.unread: list[Unread] = []

    @property
    def is_complete(self) -> bool:
        """Only then is an unknown key known to be wrong. Further files of settings, or one format's, may name more."""
        return bool(self.entries) and not (self.unread or self._names_more)

    def read(self, meta: dict[str, Node], settings: dict[str, object], source: bytes) -> None:
        others = [value for fields in (meta, settings) for key, value in fields.items() if key != "bibliography"]
        self._names_more = bool(
            re.search(r"'bibliography'|--bibliography", str(others))
            or {"metadata-file", "metadata-files"} & {*meta, *settings}
            or self._project.find("_metadata.yml", "")
        )
        shared = settings.get("bibliography") or []
        for name in [*_names(meta.get("bibliography")), *map(str, shared if isinstance(shared, list) else [shared])]:
            path = self._project.find(name, "") or self._project.find(name, ".bib")
            if path is None or path.suffix.lower() not in (*_BIBTEX, *_CONVERTED):
                self.unread.append(Unread(part=name, reason="this bibliography is missing, or outside the project"))
                continue
            try:
                self._file(path)
            except InputError:
                self.unread.append(Unread(part=name, reason="this bibliography is damaged or too large"))
        if "references" in meta:
            self._converted(source, "markdown", self._project.main.name)

    def _file(self, path: Path) -> None:
        name, text = self._project.read(path)
        if (form := _CONVERTED.get(path.suffix.lower())) is None:
            self.entries = {entry.key.lower(): entry for entry in entries_of(text, name)} | self.entries
            return
        if form == "markdown":
            body = text.strip().removeprefix("---").removesuffix("...").removesuffix("---").strip()
            text = "---\n{}{}\n---\n".format("references:\n" if body.startswith("-") else "", body)
        self._converted(text.encode(), form, name)

    def _converted(self, source: bytes, form: str, name: str) -> None:
        for entry in entries_of(self._pandoc.convert(source, form, "biblatex"), name):
            self.entries.setdefault(entry.key.lower(), entry._replace(line=1))


def _names(field: Node | None) -> list[str]:
    if field is None:
        return []
    if field["t"] == "MetaList":
        return [name for item in field["c"] for name in _names(item)]
    return [_spelled(field["c"]).strip()]


def _spelled(content: object) -> str:
    if isinstance(content, dict):
        return " " if content["t"] == "Space" else _spelled(content.get("c"))
    return "".join(map(_spelled, content)) if isinstance(content, list) else content if isinstance(content, str) else ""
