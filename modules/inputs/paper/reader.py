"""A paper from a path or URL, in whichever format it comes."""

import os
import re
from collections.abc import Sequence
from itertools import chain, islice
from pathlib import Path, PurePosixPath

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.paper import Paper, Unread
from paperaudit.modules.core.text import MB
from paperaudit.modules.inputs.fetch.archive import is_archive, unpack
from paperaudit.modules.inputs.fetch.download import download, is_web_address, public_form
from paperaudit.modules.inputs.paper.formats import FORMATS, format_of, paper_suffixes
from paperaudit.modules.inputs.paper.supplements import is_supplement, joined, with_unread

_OFFICE = (".doc", ".odt", ".pages", ".rtf")
_LANDING_PAGES = {
    r"^(https?://(?:www\.|export\.)?arxiv\.org)/abs/": r"\1/pdf/",
    r"^(https?://openreview\.net)/forum\?": r"\1/pdf?",
}


def read_paper(source: str, limits: Limits, supplements: Sequence[str] = ()) -> Paper:
    """With its supplements. Of a folder or archive, those that lie in it are read unasked."""
    paper = _read(source, limits)
    folder, is_given = Path(paper.source).parent, Path(source).expanduser().resolve() == Path(paper.source)
    beside = _beside(paper, limits, whole_folder=not is_given)
    for given in dict.fromkeys(supplements):
        supplement = _read(given, limits)
        if supplement.digest not in (item.digest for item in paper.supplements):
            paper = joined(paper, supplement, _name(supplement, given, folder if _is_local(paper, source) else None))
        beside = [path for path in beside if path.with_suffix("") != Path(supplement.source).with_suffix("")]
    for path in beside:
        name = path.relative_to(folder).as_posix()
        if is_given or not is_supplement(path):
            paper = with_unread(paper, Unread(part=name, reason="a separate document; --supplement adds it"))
            continue
        try:
            paper = joined(paper, _read(str(path), limits), name)
        except InputError as error:
            paper = with_unread(paper, Unread(part=name, reason=str(error).replace(f"{folder}{os.sep}", "")))
    return paper


def _beside(paper: Paper, limits: Limits, whole_folder: bool) -> list[Path]:
    """The separate documents beside a LaTeX paper: its supplements, and of a whole folder the others too."""
    if paper.format != "latex":
        return []
    from paperaudit.modules.inputs.paper.latex.project import documents

    main = Path(paper.source)
    near = list(islice(chain(main.parent.glob("*"), main.parent.glob("*/*") if whole_folder else ()), limits.entries))
    near = [path for path in near if path.is_file() and not path.is_symlink() and not path.name.startswith(".")]
    named = [path for path in sorted(near) if is_supplement(path) and path.resolve().is_relative_to(main.parent)]
    if not whole_folder:  # the folder may hold other people's papers, and theirs are not to be named
        named = [path for path in named if path.stem.startswith(main.stem) or _is_bare(path)]
    sources = {path.with_suffix("") for path in near if path.suffix == ".tex"}
    others = [path for path in named if path.suffix.lower() in paper_suffixes() and path.with_suffix("") not in sources]
    included = {main, *(main.parent / passage.place.path for passage in paper.passages if passage.place.path)}
    return [path for path in (*documents(near if whole_folder else named, limits), *others) if path not in included]


def _is_bare(path: Path) -> bool:
    return is_supplement(Path(re.split(r"[\W_]", path.stem)[0]))


def _is_local(paper: Paper, source: str) -> bool:
    return Path(paper.source).is_relative_to(Path(source).expanduser().resolve())


def _name(supplement: Paper, given: str, folder: Path | None) -> str:
    """Its path from the paper's folder. What was downloaded or unpacked has only a name."""
    path = Path(supplement.source)
    if not _is_local(supplement, given):
        return f"{PurePosixPath(public_form(given)).name}/{path.name}" if supplement.format == "latex" else path.name
    return Path(os.path.relpath(path, folder)).as_posix()


def _read(source: str, limits: Limits) -> Paper:
    shown = public_form(source)
    try:
        if is_web_address(source):
            return _read_file(download(file_address(source), limits.paper_mb, limits.read_seconds), shown, limits)
        path = Path(source).expanduser()
        if path.is_dir():
            return _read_folder(path, shown, limits)
        if not path.is_file():
            raise InputError(f"{shown} does not exist or is not a file. Check the path.")
        return _read_file(path, shown, limits)
    except OSError as error:
        raise InputError(
            f"{error.filename or shown} cannot be read: {error.strerror}. Check the path and its permissions."
        ) from error


def file_address(url: str) -> str:
    """People copy the address of a paper's page, and mean its PDF."""
    for page, file in _LANDING_PAGES.items():
        url = re.sub(page, file, url)
    return url


def _read_file(path: Path, shown: str, limits: Limits) -> Paper:
    size, suffix = path.stat().st_size, path.suffix.lower()
    if size == 0:
        raise InputError(f"{shown} is empty. Export or download it again.")
    if size > limits.paper_mb * MB:
        raise InputError(f"{shown} is over {limits.paper_mb} MB. Compress its images, or raise limits.paper_mb.")
    with path.open("rb") as file:
        head = file.read(1024)
    if head.startswith(b"version https://git-lfs"):
        raise InputError(f"{shown} is a Git LFS pointer, not the file. Run `git lfs pull`.")
    form = format_of(path, head)
    if head.lstrip().lower().startswith((b"<!doctype html", b"<html")):
        raise InputError(f"{shown} is a web page. {_accepted()}")
    if form:
        return form.read(path, limits)
    if suffix in _OFFICE:
        raise InputError(f"{shown} is a word processor's file. Save it as .docx or as a PDF.")
    if is_archive(path):
        return _read_folder(unpack(path, limits, shown), shown, limits)
    raise InputError(f"{shown} is in no format that can be read. {_accepted()}")


def _accepted() -> str:
    return f"Give {', '.join(row.title for row in FORMATS if row.sought)}, or LaTeX as a folder or archive."


def _read_folder(folder: Path, shown: str, limits: Limits) -> Paper:
    from paperaudit.modules.inputs.paper.latex.project import documents, main_file
    from paperaudit.modules.inputs.paper.latex.reader import read_latex

    # Quarto names its partial files with an underscore.
    marked = [path for path in folder.glob("*") if path.suffix.lower() in (".qmd", ".rmd") and not path.is_symlink()]
    marked = [
        path for path in marked if not (path.name.lower().startswith(("_", ".", "readme.")) or is_supplement(path))
    ]
    if len(marked) == 1 and not documents(islice(folder.rglob("*"), limits.entries), limits):
        return _read_file(marked[0], shown, limits)
    return read_latex(main_file(folder, shown, limits), limits, folder)
