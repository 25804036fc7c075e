"""A .docx made ready for Pandoc, which would print hidden text and lose boxes, captions and objects."""

import io
import re
import zipfile
import zlib
from pathlib import Path
from typing import Any

from lxml import etree

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.text import MB

HIDDEN = "\ue000", "\ue001"
"""Around text that a reader cannot see."""
OBJECT = "⟨object⟩"

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_MC = "{http://schemas.openxmlformats.org/markup-compatibility/2006}"
_TEXT_PARTS = re.compile(r"word/(?:document\d*|footnotes|endnotes)\.xml")
_MARKUP_PER_TEXT = 5
_TINY = ("1", "2", "3", "4")
"""In half points."""


def prepared(path: Path, limits: Limits) -> bytes:
    """Without the content of its pictures."""
    lean = io.BytesIO()
    try:
        with zipfile.ZipFile(path) as packed, zipfile.ZipFile(lean, "w") as out:
            parts = {part.filename: part for part in packed.infolist()}
            markup = {name for name in parts if name.endswith((".xml", ".rels"))}
            if len(parts) > limits.entries:
                raise InputError(f"{path} has over {limits.entries} parts. Give the PDF, or raise limits.entries.")
            if sum(parts[name].file_size for name in markup) > _MARKUP_PER_TEXT * limits.text_mb * MB:
                raise InputError(f"{path} holds too much text. Give the PDF, or raise limits.text_mb.")
            for name, part in parts.items():
                content = packed.read(part) if name in markup else b""
                out.writestr(name, _marked(content) if _TEXT_PARTS.fullmatch(name) else content)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, etree.XMLSyntaxError) as error:
        raise InputError(f"{path} is damaged, has a password or is no .docx. Save it again from Word.") from error
    return lean.getvalue()


def _marked(content: bytes) -> bytes:
    root = etree.fromstring(content, etree.XMLParser(resolve_entities=False))
    # Pandoc moves what it takes for a caption to the next table, or drops it.
    for style in list(root.iter(f"{_W}pStyle")):
        if "caption" in style.get(f"{_W}val", "").lower():
            style.getparent().remove(style)
    for field in root.iter(f"{_W}instrText", f"{_W}fldSimple"):
        if "SEQ" in (field.text or field.get(f"{_W}instr", "")):
            field.text = None
            field.set(f"{_W}instr", "")
    etree.strip_elements(root, f"{_W}tblCaption")  # alternative text, which is not printed
    for embedded in list(root.iter(f"{_W}object")):
        stand_in = etree.Element(f"{_W}t")
        stand_in.text = OBJECT
        embedded.getparent().replace(embedded, stand_in)
    for run in root.iter(f"{_W}r"):
        for text in run.findall(f"{_W}t") if _is_hidden(run) else ():
            text.text = (text.text or "").replace(" ", "\u00a0").join(HIDDEN)
    _open_text_boxes(root)
    return bytes(etree.tostring(root, encoding="utf-8"))


def _open_text_boxes(root: Any) -> None:
    """What a box holds, often a caption or a table, follows the paragraph that it is tied to."""
    for box in reversed(list(root.iter(f"{_W}txbxContent"))):
        anchor = next(box.iterancestors(f"{_W}p"), None)
        is_copy = next(box.iterancestors(f"{_MC}Fallback"), None) is not None
        for part in reversed(list(box)):
            box.remove(part)
            if anchor is not None and not is_copy:
                anchor.addnext(part)
    # Pandoc would read a paragraph's drawings in place of its text.
    etree.strip_elements(root, f"{_W}drawing", f"{_W}pict", with_tail=False)
    for choice in root.findall(f".//{_W}r/{_MC}AlternateContent"):
        choice.getparent().remove(choice)


def _is_hidden(run: Any) -> bool:
    """White in a table, a text box or on shading usually stands on a dark ground."""
    look = {item.tag: item.get(f"{_W}val", "true").lower() for item in run.iterfind(f"{_W}rPr/*")}
    if look.get(f"{_W}vanish") in ("true", "1", "on") or look.get(f"{_W}sz") in _TINY:
        return True
    if look.get(f"{_W}color") != "ffffff" or f"{_W}highlight" in look:
        return False
    shades = (*run.iterfind(f"{_W}rPr/{_W}shd"), *run.getparent().iterfind(f"{_W}pPr/{_W}shd"))
    is_shaded = any(shade.get(f"{_W}fill", "auto").lower() not in ("auto", "ffffff") for shade in shades)
    return not is_shaded and next(run.iterancestors(f"{_W}tc", f"{_W}txbxContent"), None) is None
