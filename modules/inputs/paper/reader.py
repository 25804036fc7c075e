"""A paper from a path or URL, in whichever format it comes."""

import re
from pathlib import Path

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.text import MB
from paperaudit.modules.inputs.fetch.archive import is_archive, unpack
from paperaudit.modules.inputs.fetch.download import download, is_web_address, public_form
from paperaudit.modules.inputs.paper.formats import FORMATS, format_of

_OFFICE = (".docx", ".doc", ".odt", ".pages", ".rtf")
_LANDING_PAGES = {
    r"^(https?://(?:www\.|export\.)?arxiv\.org)/abs/": r"\1/pdf/",
    r"^(https?://openreview\.net)/forum\?": r"\1/pdf?",
}


def read_paper(source: str, limits: Limits) -> Paper:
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
        raise InputError(f"{shown} is a word processor's file. Export it as a PDF.")
    if is_archive(path):
        return _read_folder(unpack(path, limits, shown), shown, limits)
    raise InputError(f"{shown} is in no format that can be read. {_accepted()}")


def _accepted() -> str:
    return f"Give {', '.join(row.title for row in FORMATS if row.sought)}, or LaTeX as a folder or archive."


def _read_folder(folder: Path, shown: str, limits: Limits) -> Paper:
    from paperaudit.modules.inputs.paper.latex.project import main_file
    from paperaudit.modules.inputs.paper.latex.reader import read_latex

    return read_latex(main_file(folder, shown, limits), limits, folder)
