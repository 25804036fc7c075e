"""The text files of a folder, and a list of what was left out."""

import os
import unicodedata
from collections.abc import Iterator
from pathlib import Path

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.repo import LeftOut, SourceFile
from paperaudit.modules.core.redaction import masked
from paperaudit.modules.core.text import MB, read_text
from paperaudit.modules.inputs.code.exclusions import folder_reason, is_tool_folder, name_reason, text_reason
from paperaudit.modules.inputs.code.languages import CODE_LANGUAGES, is_literate, is_notebook, language_of
from paperaudit.modules.inputs.code.notebook import read_literate, read_notebook


def read_folder(root: Path, limits: Limits, only: Path | None = None) -> tuple[list[SourceFile], list[LeftOut]]:
    """Both lists in order of path. Roles are not yet assigned."""
    files, left_out, size = [], [], 0
    for place, reason in [(only, None)] if only else _entries(root, limits):
        path = place.relative_to(root).as_posix().encode(errors="replace").decode()
        path = unicodedata.normalize("NFC", path)
        file = reason or name_reason(path) or _read(place, path, limits)
        if isinstance(file, str):
            left_out.append(LeftOut(path=path, reason=file))
            continue
        files.append(file)
        size += len(file.text)
        if size > limits.code_mb * MB:
            raise InputError(
                f"{root} holds over {limits.code_mb} MB of text. Give --subfolder, or raise limits.code_mb."
            )
    return sorted(files, key=lambda file: file.path), sorted(left_out, key=lambda item: item.path)


def _entries(root: Path, limits: Limits) -> list[tuple[Path, str | None]]:
    """Counted in full before any is read, so that too large a tree is refused quickly."""
    found = []
    for entry in _walk(root, limits.nesting):
        found.append(entry)
        if len(found) > limits.entries:
            raise InputError(f"{root} holds over {limits.entries} files. Give --subfolder, or raise limits.entries.")
    return found


def _walk(folder: Path, depth: int) -> Iterator[tuple[Path, str | None]]:
    if depth < 0:
        raise InputError(f"{folder} is nested too deeply. Give --subfolder, or raise limits.nesting.")
    try:
        with os.scandir(folder) as entries:
            for entry in entries:
                if is_tool_folder(entry.name):
                    continue
                place = folder / entry.name
                if entry.is_symlink():
                    yield place, "link"
                elif not entry.is_dir():
                    yield place, None if entry.is_file() else "not a regular file"
                elif reason := folder_reason(place):
                    yield place, reason
                else:
                    yield from _walk(place, depth - 1)
    except OSError:
        yield folder, "unreadable"


def _read(place: Path, path: str, limits: Limits) -> SourceFile | str:
    """The file, or the reason to leave it out."""
    try:
        size = place.stat().st_size
        if size > (limits.code_mb if is_notebook(path) else limits.code_file_mb) * MB:
            return "too large" if language_of(path) not in ("text", "json") else "data"
        language, text = _source(path, read_text(place))
    except OSError:
        return "unreadable"
    except (ValueError, RecursionError):
        return "damaged notebook"
    if len(text) > limits.code_file_mb * MB:
        return "too large"
    if reason := text_reason(language, text):
        return reason
    quotes_strings = language in CODE_LANGUAGES and language != "shell"
    return SourceFile(path=path, language=language, role="docs", text=masked(text, bare_values=not quotes_strings))


def _source(path: str, raw: str) -> tuple[str, str]:
    """The language, and the text that counts as source."""
    if is_notebook(path):
        return read_notebook(raw)
    return read_literate(raw) if is_literate(path) else (language_of(path, raw), raw)
