"""A PDF as a `Paper`."""

from pathlib import Path

import pymupdf

from paperaudit.modules.config.limits import Limits
from paperaudit.modules.paper.pdf.document import opened, text_page
from paperaudit.modules.paper.sentences import split_sentences
from paperaudit.modules.records.base import digest
from paperaudit.modules.records.paper import Page, Paper, Passage, Place


def read_pdf(path: Path, limits: Limits) -> Paper:
    passages, pages = [], []
    with opened(path) as document:
        for number, page in enumerate(document, 1):
            pages.append(Page(number=number, width=page.rect.width, height=page.rect.height))
            for *box, raw, _, _ in text_page(page, pymupdf.TEXT_MEDIABOX_CLIP).extractBLOCKS():
                text = " ".join(raw.replace("-\n", "").split())
                place = Place(page=number, boxes=(tuple(box),))
                passages += [Passage(text=text[start:end], place=place) for start, end in split_sentences(text)]
    return Paper(
        title=passages[0].text,
        format="pdf",
        source=str(path.resolve()),
        digest=digest(path.read_bytes()),
        passages=tuple(passages),
        pages=tuple(pages),
    )
