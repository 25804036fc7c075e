"""A notebook's source, on the physical lines where its file holds it."""

import json
import re
from collections import Counter
from collections.abc import Iterator

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_TOKEN = re.compile(rf"({_STRING})(\s*:)?|[\[\]{{}}]")
_LANGUAGES = {"r": "r", "julia": "julia", "matlab": "matlab", "octave": "matlab", "bash": "shell"}
_KERNEL = re.compile(r'"language"\s*:\s*"(\w+)"')
_CHUNK = re.compile(r"[ \t>]*```+ *\{(r|python|julia|bash|octave|stan|sql)\b", re.IGNORECASE)
_INLINE_CODE = re.compile(r"(?<!`)`(?:r|\{(?:r|python|julia)\}) ")
_PARAMETERS = re.compile(r"^params:.*(?:\n[ \t].*)*", re.MULTILINE)


def read_literate(raw: str) -> tuple[str, str]:
    """The language and text of R Markdown or Quarto. Lines of mere prose are emptied: they are often the paper."""
    lines, engines, inside = [], [], False
    for line in raw.split("\n"):
        is_fence = line.lstrip(" \t>").startswith("```")
        lines.append(line if (inside and not is_fence) or _INLINE_CODE.search(line) else "")
        if is_fence:
            chunk = _CHUNK.match(line)
            inside = chunk is not None
            engines += [chunk[1].lower()] if chunk else []
    if not engines:
        return "markdown", raw
    if parameters := _PARAMETERS.search(raw):
        first, block = raw.count("\n", 0, parameters.start()), parameters[0].split("\n")
        lines[first : first + len(block)] = block
    engine = Counter(engines).most_common(1)[0][0]
    return _LANGUAGES.get(engine, engine), "\n".join(lines).rstrip("\n")


def read_notebook(raw: str) -> tuple[str, str]:
    """The language and text. Prose becomes comments, and outputs become empty lines.

    Raises ValueError if the file is no notebook.
    """
    document = json.loads(raw)
    if not isinstance(document, dict) or not document.keys() & {"cells", "worksheets"}:
        raise ValueError("no cells")
    kernel = _KERNEL.search(json.dumps(document.get("metadata")))
    language = _LANGUAGES.get(kernel[1].lower(), "python") if kernel else "python"
    comment = "% " if language == "matlab" else "# "
    lines = [""] * (raw.count("\n") + 1)
    for is_code, pieces in _cells(raw):
        for line, source in pieces:
            # Several source lines on one physical line cannot keep their breaks.
            text = "; ".join(filter(str.strip, source.encode(errors="replace").decode().splitlines()))
            if text:
                lead = "; " if lines[line] else "" if is_code else comment
                lines[line] += lead + text
    return language, "\n".join(lines).rstrip("\n")


def _cells(raw: str) -> Iterator[tuple[bool, list[tuple[int, str]]]]:
    """Whether each cell is code, and its source strings with their 0-based lines."""
    keys: list[str] = []
    key, kind, line, counted = "", "", 0, 0
    pieces: list[tuple[int, str]] = []
    for token in _TOKEN.finditer(raw):
        if token[2]:
            key = token[1][1:-1]
        elif token[1]:
            path = [name for name in (*keys, key) if name][-2:]
            if path == ["cells", "cell_type"]:
                kind = token[1][1:-1]
            elif path in (["cells", "source"], ["cells", "input"]):
                line, counted = line + raw.count("\n", counted, token.start()), token.start()
                pieces.append((line, json.loads(token[1])))
        elif token[0] in "[{":
            keys.append(key)
            key = ""
        else:
            keys.pop()
            key = ""
            if token[0] == "}" and keys[-1:] == ["cells"]:
                yield kind == "code", pieces
                kind, pieces = "", []
