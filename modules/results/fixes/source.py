"""A text file that is changed in a few places, and in no other byte."""

import codecs
import difflib
import os
import re
import shutil
from bisect import bisect_right
from pathlib import Path

from paperaudit.modules.core.atomic import replacing
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.finding import Edit
from paperaudit.modules.core.text import decode
from paperaudit.modules.results.fixes.spans import Change, places

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32-le",
    codecs.BOM_UTF32_BE: "utf-32-be",
    codecs.BOM_UTF16_LE: "utf-16-le",
    codecs.BOM_UTF16_BE: "utf-16-be",
    codecs.BOM_UTF8: "utf-8",
}
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


class Source:
    def __init__(self, file: Path, name: str) -> None:
        """`name` is what a patch calls it."""
        self.file, self.name, self._data = file, name, file.read_bytes()
        self.text, encoding = decode(self._data)
        self._mark = next((mark for mark in _MARKS if self._data.startswith(mark) and "utf" in encoding), b"")
        self._encoding = _MARKS.get(self._mark, encoding)
        self._starts = [*(line.start() for line in _LINE.finditer(self.text)), len(self.text)]
        self._is_text = "\0" not in self.text and self._encoded(self.text) == self._data
        self.changes: list[Change] = []

    def make(self, edit: Edit) -> list[Change]:
        """What it adds to `changes`: nothing if its place is not certain, or another edit has taken it."""
        first, last = edit.at.line or 0, edit.at.end_line or edit.at.line or 0
        if not (self._is_text and 0 < first <= last < len(self._starts)):
            return []
        base = self._starts[first - 1]
        ways = places(edit, self.text[base : self._starts[last]])
        for way in ways if edit.sure or len(ways) == 1 else ():
            changes = [Change(base + change.start, base + change.end, change.text) for change in way]
            is_free = all(new.end < old.start or old.end < new.start for new in changes for old in self.changes)
            if is_free and all(self._encoded(change.text) is not None for change in changes):
                self.changes += changes
                return changes
        return []

    def position(self, offset: int) -> tuple[int, int]:
        """The line and the column, from 1."""
        line = bisect_right(self._starts, offset, hi=len(self._starts) - 1)
        return line, offset - self._starts[line - 1] + 1

    def changed(self) -> str:
        parts, done = [], 0
        for change in sorted(self.changes):
            parts += [self.text[done : change.start], change.text]
            done = change.end
        return "".join(parts) + self.text[done:]

    def patch(self) -> bytes:
        """For `git apply` and `patch -p1`, in the file's own encoding if that extends ASCII."""
        is_wide = self._encoding.startswith(("utf-16", "utf-32"))
        old, new = (
            _LINE.findall((text.encode() if is_wide else self._encoded(text) or b"").decode("latin-1"))
            for text in (self.text, self.changed())
        )
        name = os.fsencode(self.name).decode("latin-1") + "\t" * (" " in self.name)
        lines = difflib.unified_diff(old, new, f"a/{name}", f"b/{name}")
        ended = (line if line[-1] in "\r\n" else f"{line}\n\\ No newline at end of file\n" for line in lines)
        return "".join(ended).encode("latin-1")

    def save(self) -> None:
        if not os.access(self.file, os.W_OK):
            raise InputError(f"{self.name} is read-only. Make it writable, or use --diff.")
        if self.file.read_bytes() != self._data:
            raise InputError(f"{self.name} was changed just now. Run the command again.")
        with replacing(self.file) as draft:
            draft.write_bytes(self._encoded(self.changed()) or self._data)
            shutil.copymode(self.file, draft)

    def _encoded(self, text: str) -> bytes | None:
        try:
            return self._mark + text.encode(self._encoding)
        except UnicodeError:
            return None
