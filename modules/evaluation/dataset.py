"""SciCoQA's rows, in version 1.0 or 1.1, as pairs of a paper and its code."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.finding import DiscrepancyType
from paperaudit.modules.core.text import read_text
from paperaudit.modules.evaluation.records import Known, Pair
from paperaudit.modules.inputs.paper.formats import paper_suffixes

Row = Mapping[str, Any]
_DESCRIPTIONS = ("discrepancy_description", "discrepancy_description_gpt", "discrepancy_description_gemini")
_TYPES: dict[str, DiscrepancyType] = {
    "difference": "conflict",
    "conflict": "conflict",
    "codeomission": "code_omission",
    "paperomission": "paper_omission",
}
_PINNED = re.compile(r".*?/([^/]+?)(?:\.git)?(?:/(?:tree|commit)/([^/]+).*)?/?")
_SHORT_COMMIT = 7


def read_dataset(path: Path, folder: Path | None, online: bool) -> tuple[list[Pair], list[str]]:
    """The pairs that can be had, and the names of the others. A pair in the folder is never downloaded."""
    if folder is None and not online:
        raise InputError("Give --pairs, a folder of papers with their code, or --online to download them.")
    if folder is not None and not folder.is_dir():
        raise InputError(f"{folder}: no such folder. Give --pairs a folder with a subfolder for each paper.")
    groups: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in _rows(path):
        urls = row.get("paper_url_versioned") or "", row.get("code_url_versioned") or ""
        groups[(_names([row])[0],) if row.get("slug") else urls].append(row)
    local = {child.name.lower(): child for child in folder.iterdir()} if folder else {}
    pairs: dict[str, Pair] = {}
    missing = []
    for key, rows in groups.items():
        names = _names(rows)
        name = names[0] if names[0] not in pairs else f"{names[0]}-{digest(*key)[:6]}"
        if sources := _in_folder(local, names) or (online and _pinned(rows[0])):
            pairs[name] = Pair(id=name, paper=sources[0], code=sources[1], known=tuple(map(_known, rows)))
        else:
            missing.append(name)
    if not pairs:
        raise InputError(f"{path}: none of its pairs was found. Expected a folder such as {missing[0]}/ under --pairs.")
    return list(pairs.values()), missing


def _rows(path: Path) -> Iterator[Row]:
    try:
        text = read_text(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error}). Give a JSONL file.") from error
    if not text.strip():
        raise InputError(f"{path}: it is empty. Give a JSONL file with one discrepancy a line.")
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield _row(line, f"{path}:{number}")


def _row(line: str, place: str) -> Row:
    try:
        fields = json.loads(line).items()
    except (ValueError, AttributeError, RecursionError) as error:
        raise InputError(f"{place}: not a JSON object. Give one discrepancy a line.") from error
    row = {key: str(value).strip() for key, value in fields if isinstance(value, str | int)}
    for keys in (("discrepancy_id",), _DESCRIPTIONS, ("slug", "code_url_versioned")):
        if not any(map(row.get, keys)):
            raise InputError(f"{place}: the row needs {' or '.join(keys)}. See docs/evaluation.md.")
    return row


def _known(row: Row) -> Known:
    wordings = dict.fromkeys(filter(None, map(row.get, _DESCRIPTIONS)))
    kind = re.sub(r"[^a-z]", "", row.get("discrepancy_type", "").lower())
    return Known(id=row["discrepancy_id"], description="\nIn other words: ".join(wordings), type=_TYPES.get(kind))


def _names(rows: Sequence[Row]) -> list[str]:
    """What the pair's folder may be called, the most specific first. They are safe as file names."""
    names = [rows[0].get("slug")]
    if pinned := _PINNED.fullmatch(rows[0].get("code_url_versioned", "")):
        names += [pinned[2] and f"{pinned[1]}-{pinned[2][:_SHORT_COMMIT]}", pinned[1]]
    names += [row["discrepancy_id"] for row in rows]
    return [re.sub(r"[^\w.-]+", "-", name.lower()).strip(".")[:100] or "pair" for name in names if name]


def _in_folder(folders: Mapping[str, Path], names: Sequence[str]) -> tuple[str, str] | None:
    for folder in (folders[name] for name in names if name in folders):
        inside = {path.name.lower(): path for path in folder.glob("*")}
        paper = next(filter(None, (inside.get(f"paper{suffix}") for suffix in (*paper_suffixes(), ""))), None)
        if paper and (folder / "code").is_dir():
            return str(paper), str(folder / "code")
    return None


def _pinned(row: Row) -> tuple[str, str] | None:
    """Only web addresses count, so that a row cannot have a local file sent to the model."""
    urls = row.get("paper_url_versioned", ""), row.get("code_url_versioned", "")
    return urls if all(url.startswith(("https://", "http://")) for url in urls) else None
