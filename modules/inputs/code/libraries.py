"""Large libraries, such as a training framework, that authors copied into their repository and patched."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from paperaudit.modules.core.records.repo import Command, SourceFile
from paperaudit.modules.inputs.code.languages import CODE_LANGUAGES
from paperaudit.modules.inputs.code.reach import Links

_MANIFESTS = ("setup.py", "pyproject.toml")
_FEWEST_FILES = 200
"""A smaller package with its own licence is as often the authors' own."""


def copied_library_files(files: Sequence[SourceFile], commands: Sequence[Command]) -> dict[str, bool]:
    """Each file of a copied library, and whether there is a sign that the authors wrote or changed it.

    The signs: it is a script at the library's top or is run by one, it imports the authors' package, or the
    repository's README names it.
    """
    code = [file for file in files if file.language in CODE_LANGUAGES]
    roots = tuple(_library_roots(files, code))
    outside = [file.path for file in code if not file.path.startswith(roots)]
    if not roots or not set(outside) - set(_MANIFESTS):
        return {}
    inside = [file for file in code if file.path.startswith(roots)]
    scripts = {file.path for file in inside if file.language == "shell" and f"{posixpath.dirname(file.path)}/" in roots}
    links = Links(files)
    given = [command for command in commands if command.path in scripts or not command.path.startswith(roots)]
    run = {path for command in given for path in links.named_by(command) if posixpath.basename(path) in command.text}
    packages = [path.split("/")[-2] for path in outside if path.endswith("/__init__.py") and path.count("/") <= 2]
    readme = "".join(file.text for file in files if file.path.lower().startswith("readme"))
    changed = {file.path for file in inside if file.path in readme or _imports_one_of(packages, file.text)}
    theirs = scripts | run | changed
    return {file.path: file.path in theirs for file in files if file.path.startswith(roots)}


def _library_roots(files: Sequence[SourceFile], code: Sequence[SourceFile]) -> Iterator[str]:
    places = [posixpath.split(file.path) for file in files]
    packaged = {folder for folder, name in places if folder and name in _MANIFESTS}
    licensed = {folder for folder, name in places if name.lower().startswith(("licen", "copying"))}
    for folder in sorted(packaged & licensed):
        if sum(file.path.startswith(f"{folder}/") for file in code) >= _FEWEST_FILES:
            yield f"{folder}/"


def _imports_one_of(packages: Sequence[str], text: str) -> bool:
    return any(
        name in text and re.search(rf"(?m)^[ \t]*(?:from|import) {re.escape(name)}\b", text) for name in packages
    )
