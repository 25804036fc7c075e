"""`annotated.pdf`: the paper with each finding that stands as a highlight and a comment."""

import logging
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from paperaudit.modules.core.atomic import write_together
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import Record, digest
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.core.records.evidence import CodeEvidence, LogEvidence, PaperEvidence, RegionEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.results.report import wording
from paperaudit.modules.results.report.html.marks import highlights
from paperaudit.modules.results.report.html.sheets import Call, Sheet, kept_name
from paperaudit.modules.results.store.facts import PAGES

ANNOTATED = "annotated.pdf"
_STAMP = f"{PAGES}/annotated.json"
_LONGEST_QUOTE = 400
_log = logging.getLogger(__name__)


class _Stamp(Record):
    shows: str = ""
    """The digest of the paper and the findings that the file was drawn from."""
    file: str = ""


class _Starts(Record):
    pages: dict[str, int]
    """For each supplement that follows the paper in the copy, the number of pages before it."""
    failed: bool = False


def kept_copy(paper: Paper, out: Path, call: Call | None = None) -> Path | None:
    """The PDF and its PDF supplements as one file, so that they may be moved. None if they were gone before.

    `call` runs the work elsewhere. Only such a call tries again after a failure, which costs the audit nothing else.
    """
    copy, source = out / PAGES / f"{kept_name(paper)}.pdf", Path(paper.source)
    if copy.exists():
        return copy
    note = copy.with_suffix(".json")
    if note.exists() and not call and _Starts.model_validate_json(note.read_bytes()).failed:
        return None
    if not (paper.format == "pdf" and source.is_file() and paper.is_read_from(source.read_bytes())):
        return None
    from paperaudit.modules.results.report.comments import joined

    more = {
        item.path: file
        for item in paper.supplements
        if item.format == "pdf" and (file := source.parent / item.path).is_file()
        if digest(file.read_bytes()) == item.digest
    }
    try:
        content, starts = call(joined, source, more) if call else joined(source, more)
    except (InputError, RuntimeError, ValueError):
        _log.warning("There is no %s, as the PDF could not be copied. Exporting it again may help.", ANNOTATED)
        write_together({note: _Starts(pages={}, failed=True).model_dump_json()})
        return None
    write_together({copy: content, note: _Starts(pages=starts).model_dump_json()})
    return copy


def write_annotated(bundle: Bundle, sheets: Sequence[Sheet] | None, out: Path) -> None:
    """Only when what it shows has changed. Without sheets there is none, and an earlier one is removed."""
    file, stamp, paper = out / ANNOTATED, _stamp(out), bundle.paper
    standing = {n: item for n, item in enumerate(bundle.audit.findings, 1) if not wording.rejected(item)}
    shown = (f"{n} {_comment(n, item)} {item.evidence}" for n, item in standing.items())
    shows = digest(paper.digest, *shown) if sheets else ""
    inputs = [Path(paper.source), *(Path(paper.source).parent / item.path for item in paper.supplements)]
    if (shows == stamp.shows and file.exists()) or file.resolve() in map(Path.resolve, inputs):
        return
    content = _drawn(bundle, standing, sheets, out) if sheets else None
    is_ours = file.is_file() and digest(file.read_bytes()) == stamp.file
    if content is None:
        if is_ours:
            file.unlink()
        return
    if file.exists() and not is_ours:
        aside = next(path for n in count(1) if not (path := out / f"annotated-edited-{n}.pdf").exists())
        _log.warning("%s was changed by another program, and is now %s.", file, file.rename(aside).name)
    write_together({out / _STAMP: _Stamp(shows=shows, file=digest(content)).model_dump_json(), file: content})


def _stamp(out: Path) -> _Stamp:
    with suppress(OSError, ValueError):
        return _Stamp.model_validate_json((out / _STAMP).read_bytes())
    return _Stamp()


def _drawn(bundle: Bundle, standing: dict[int, Finding], sheets: Sequence[Sheet], out: Path) -> bytes | None:
    from paperaudit.modules.results.report.comments import Comment, Spot, commented

    spots: dict[int, list[Spot]] = defaultdict(list)
    for page, lights in highlights(bundle.paper, sheets, bundle.audit.findings).items():
        for light in lights:
            is_region = isinstance(light.mark.finding.evidence[light.mark.item], RegionEvidence)
            spots[light.mark.number].append(Spot(page, light.boxes, is_region))
    try:
        if (copy := kept_copy(bundle.paper, out)) is None:
            return None
        starts = _Starts.model_validate_json(copy.with_suffix(".json").read_bytes()).pages
        comments = [
            Comment(_comment(n, item), item.severity, [*spots[n], *(Spot(p, quote=q) for p, q in _later(item, starts))])
            for n, item in standing.items()
        ]
        return commented(copy, comments)
    except (InputError, FileNotFoundError, RuntimeError, ValueError) as error:
        _log.warning("%s was not written: %s", ANNOTATED, error)
        return None


def _later(finding: Finding, starts: dict[str, int]) -> Iterator[tuple[int, str]]:
    """The quotes from supplements, with their pages in the copy."""
    for item in finding.evidence:
        if isinstance(item, PaperEvidence) and item.page and item.path and item.path in starts:
            yield starts[item.path] + item.page, item.quote


def _comment(number: int, finding: Finding) -> str:
    """No decision, note or exchange: the file is for handing on."""
    head = f"{number}. {finding.severity.capitalize()}, {wording.bearing(finding)} ({wording.kind(finding)})"
    places = [
        f"{wording.place(item)}: {wording.quote(item).strip()[:_LONGEST_QUOTE]}".rstrip(": ")
        if isinstance(item, CodeEvidence | LogEvidence) or getattr(item, "path", None)
        else wording.place(item)
        for item in finding.evidence
        if not getattr(item, "role", None)
    ]
    parts = (head, finding.observation, f"Fix: {finding.suggestion}", "\n".join(dict.fromkeys(places)))
    return wording.visible("\n\n".join(parts))
