"""The one place where a PDF is opened."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pymupdf

from paperaudit.modules.core.errors import InputError

_LOCK = threading.RLock()  # PyMuPDF is not thread-safe


@contextmanager
def opened(path: Path) -> Iterator[pymupdf.Document]:
    """The document without readers' annotations. The file itself is never changed."""
    with _LOCK:
        pymupdf.TOOLS.mupdf_display_errors(False)  # they would go to stdout
        try:
            with pymupdf.open(path, filetype="pdf") as document:
                if not document.is_pdf:
                    raise InputError(f"{path} is not a PDF, whatever its name says. Download or export it again.")
                if document.needs_pass:
                    raise InputError(f"{path} is encrypted. Save a copy without the password.")
                yield document
        except pymupdf.EmptyFileError as error:
            raise InputError(f"{path} is empty. Download or export it again.") from error
        except pymupdf.FileNotFoundError as error:
            raise InputError(f"{path} does not exist. Check the path.") from error
        except (pymupdf.FileDataError, pymupdf.mupdf.FzErrorBase) as error:
            raise InputError(f"{path} is not a PDF, or is too damaged to read. Download or export it again.") from error


def text_page(page: pymupdf.Page, flags: int) -> pymupdf.TextPage:
    """The page's own content, as it is displayed. `get_text` would add the text of annotations."""
    return pymupdf.TextPage(page.get_displaylist(annots=False).get_textpage(flags))


def web_links(page: pymupdf.Page) -> list[str]:
    """`get_links` would also resolve each link inside the document, which takes longer than reading the page."""
    targets = []
    link = pymupdf.mupdf.ll_fz_load_links(page.this.m_internal)
    first = link
    while link:
        targets.append(link.uri)
        link = link.next
    pymupdf.mupdf.ll_fz_drop_link(first)
    return [target for target in targets if target.startswith(("http://", "https://"))]
