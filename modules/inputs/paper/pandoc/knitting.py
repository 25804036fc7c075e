"""What Quarto and knitr do before Pandoc sees the text, without running any code."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.paper import Unread
from paperaudit.modules.core.text import MB
from paperaudit.modules.inputs.paper.latex.project import Project

COMPUTED = "⟨computed⟩"

_FENCE = re.compile(r"[\s>]*+(`{3,}+|~{3,}+)\s*+(?:\{([A-Za-z]\w*)(?:[ ,]++(.*))?\}\s*|[^`]*)")
_INLINE_CODE = re.compile(r"`(?:r|\{(?:r|python|julia|ojs)\})\s[^`]{1,3000}`")
_INCLUDE = re.compile(
    r"\s*(?:\{\{<\s*(include|embed)\s+[\"']?([^\"'>]{1,300}?)[\"']?(?:\s+\w+=[^\s>]+){0,9}\s*>\}\}|\\input\{(.+)\})\s*"
)
_SHORTCODE = re.compile(r"\{\{<\s*(\w+)[^{}]*>\}\}")
_TEXT_REFERENCE = re.compile(r"\(ref:[\w:/-]+\)")
_STRING = r"""(?:"((?:[^"\\]|\\.){0,5000})"|'((?:[^'\\]|\\.){0,5000})')"""
_SILENT = re.compile(r"\b(?:include|eval|output)\s*[=:]\s*(?i:false|f)\b")
_INCLUDED = (".qmd", ".rmd", ".md", ".markdown", ".tex", ".txt")


class Line(NamedTuple):
    text: str
    path: str
    number: int


class Knitting:
    """A chunk becomes the figure or table that it would make, with its caption alone."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._chunks = self._size = 0
        self.unread: list[Unread] = []
        self.has_all_files = True

    def lines(self) -> list[Line]:
        lines = _with_text_references(list(self._file(self._project.main, ())))
        text = "\n".join(line.text for line in lines)
        # Line ends within inline code go to the end of its last line, where they part no paragraph.
        text, count = _INLINE_CODE.subn(lambda match: COMPUTED + "\0" * match[0].count("\n"), text)
        text = _SHORTCODE.sub(lambda match: "" if match[1] == "pagebreak" else COMPUTED, text)
        if self._chunks or count:
            part = f"the output of {self._chunks} code chunks and {count} inline expressions"
            self.unread.append(Unread(part=part, reason="code is not run; give the rendered paper", inside=True))
        knitted, at = [], 0
        for line in text.split("\n"):
            knitted.append(lines[at]._replace(text=line.replace("\0", "")))
            at += 1 + line.count("\0")
        return knitted

    def _file(self, path: Path, within: tuple[Path, ...]) -> Iterator[Line]:
        limits = self._project.limits
        name, text = self._project.read(path)
        self._size += len(text) + 1_000
        if path in within or len(within) > limits.nesting:
            raise InputError(f"{name} includes itself, or is included too deeply. Break the chain.")
        if self._size > limits.text_mb * MB:
            raise InputError(f"{name} expands to too much text. Give the PDF, or raise limits.text_mb.")
        lines = (Line(line, name, number) for number, line in enumerate(text.split("\n"), 1))
        for line in lines:
            if fence := _FENCE.fullmatch(line.text):
                yield from self._fenced(line, fence, lines, (*within, path))
            elif include := _INCLUDE.fullmatch(line.text):
                yield from self._include(include[2] or include[3], line, (*within, path))
            else:
                yield line

    def _fenced(
        self, first: Line, fence: re.Match[str], lines: Iterator[Line], within: tuple[Path, ...]
    ) -> Iterator[Line]:
        body = []
        for line in lines:
            body.append(line)
            if line.text.strip(" \t>").startswith(fence[1]) and not line.text.strip(" \t>" + fence[1][0]):
                break
        if not fence[2]:
            yield from (first, *body)
            return
        header, code = fence[3] or "", "\n".join(line.text for line in body[:-1])
        options = "\n".join([header, *re.findall(r"(?m)^\s*(?:#|//|%%)\| ?(.*)", code)])
        if _SILENT.search(options):
            yield first._replace(text="")
        elif child := _option("child", options):
            yield from self._include(child, first, within)
        else:
            self._chunks += 1
            yield from _float(header, options, code, [first, *body])

    def _include(self, name: str, at: Line, within: tuple[Path, ...]) -> Iterator[Line]:
        folder = self._project.main.parent
        path = self._project.find(name, ".tex" if not PurePosixPath(name).suffix else "", at.path)
        yield at._replace(text="")
        if path and path.suffix.lower() in _INCLUDED and path.is_relative_to(folder):
            yield from self._file(path, within)
        else:
            self.has_all_files = False
            reason = "it is missing, outside the paper's folder or the output of code"
            self.unread.append(Unread(part=name, reason=reason, inside=True))
        yield at._replace(text="")


def _option(name: str, options: str) -> str:
    """As knitr writes it, `name = "value"`, or as Quarto does, `name: value`."""
    if quoted := re.search(rf"(?<![\w.-])(?:{name})\s*[=:]\s*{_STRING}", options):
        return " ".join(re.sub(r"\\([\\\"'])", r"\1", quoted[1] or quoted[2] or "").split())
    plain = re.search(rf"(?m)^(?:{name}):[ \t]*(?:[|>]-?|!expr.*)?(.*(?:\n[ \t].*)*)", options)
    return " ".join(plain[1].split()) if plain else ""


def _float(header: str, options: str, code: str, lines: list[Line]) -> Iterator[Line]:
    named = re.match(r"[\"']?([^,=\"']+)[\"']?\s*(?:,|$)", header)
    label = _option("label", options) or (named[1].strip() if named else "")
    figure = _option(r"fig[.-]cap", options)
    table = _option(r"tbl-cap|tab\.cap", options) or (
        _option("caption", code) if "table" in code or "kable" in code else ""
    )
    kind = "fig" if figure or label.startswith("fig-") else "tbl" if table or label.startswith("tbl-") else None
    texts = [""]
    if kind:
        label = label if label.startswith(f"{kind}-") else f"{kind.replace('tbl', 'tab')}:{label}"
        texts += [f"::: {{#{re.sub(r'[^A-Za-z0-9:._-]', '-', label)}}}", figure or table, "", ":::", ""]
    caption = (figure or table)[:20]
    at = next((line for line in lines if caption in line.text), lines[0])
    yield from (at._replace(text=text) for text in texts)


def _with_text_references(lines: list[Line]) -> list[Line]:
    """In bookdown, `(ref:name) text` defines a text for a caption. It keeps the line of its definition."""
    texts = {}
    for at, line in enumerate(lines):
        name = _TEXT_REFERENCE.match(line.text)
        if name and line.text[name.end() :].strip() and not (at and lines[at - 1].text.startswith(":::")):
            texts[name[0]], lines[at] = line._replace(text=line.text[name.end() :].strip()), line._replace(text="")

    def filled(name: re.Match[str]) -> str:
        return texts[name[0]].text[:1_000] if name[0] in texts else name[0]

    return [texts.get(line.text) or line._replace(text=_TEXT_REFERENCE.sub(filled, line.text, 5)) for line in lines]
