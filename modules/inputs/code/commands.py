"""The shell commands that a repository's documents, Makefiles and scripts give."""

import re
from collections.abc import Iterable, Iterator

from paperaudit.modules.core.records.repo import Command, SourceFile
from paperaudit.modules.inputs.code.languages import is_notebook

_PROGRAM = (
    r"(?:[\w./-]*/)?(?:python[\d.]*|ipython|torchrun|accelerate|deepspeed|horovodrun|mpirun|mpiexec|srun|sbatch|qsub"
    r"|bash|sh|zsh|source|Rscript|R|julia|matlab|octave|java|node|th|luajit|make|cmake|cargo|go|jupyter|papermill"
    r"|quarto|snakemake|pip3?|uv|poetry|conda|mamba|docker|wget|curl|git|cd|export|nohup|time|%run)"
)
_VARIABLES = r"(?:[A-Za-z_]\w*=\S*+\s+)*+"
_RUNS = re.compile(
    rf"{_VARIABLES}(?:{_PROGRAM}\s+\S|make$|\./\w|\$[({{]?\w+[)}}]?\s+\S|[\w./-]+\.(?:sh|py|R|jl)(?:$|\s+-))"
)
_FLAGGED = re.compile(r"[\w./-]+(?:\s+[\w./-]+){0,3}\s+--[a-zA-Z]")
_PROMPT = re.compile(r"^(?:\(\w+\)\s*)?(?:[$>!]\s+|!|[@-](?=[\w$.]))")
_FENCE = re.compile(r"\s*(?:```|~~~)[^`]*$")
_INLINE = re.compile(r"`+([^`]+)`|<code>([^<]+)</code>")
_SHELL_WORD = re.compile(r"^(?:do|then|else)\s+")


def find_commands(files: Iterable[SourceFile]) -> list[Command]:
    commands: list[Command] = []
    for file in files:
        if file.language in ("shell", "make", "docker", "batch"):
            commands += _in_script(file)
        elif is_notebook(file.path):
            commands += [c for c in _in_script(file) if file.lines[c.line - 1].lstrip().startswith(("!", "%run"))]
        elif is_document(file):
            commands += _in_document(file)
    return commands


def is_document(file: SourceFile) -> bool:
    name = file.path.lower().rpartition("/")[2]
    return file.language == "markdown" or (
        file.language == "text" and (name.startswith("readme") or name.endswith(".rst"))
    )


def _in_script(file: SourceFile) -> Iterator[Command]:
    for first, last, text in _joined(file.lines):
        text = _SHELL_WORD.sub("", _PROMPT.sub("", text.removeprefix("RUN ").removeprefix("CMD ")))
        if _RUNS.match(text) or _FLAGGED.match(text):
            yield Command(text=text, path=file.path, line=first, end_line=last)


def _in_document(file: SourceFile) -> Iterator[Command]:
    fenced = False
    for first, last, line in _joined(file.lines):
        if _FENCE.match(line):
            fenced = not fenced
            continue
        bare = _PROMPT.sub("", line)
        set_off = fenced or bare != line or file.lines[first - 1].startswith(("  ", "\t"))
        if (_RUNS.match(bare) and (set_off or re.search(r"\.(?:py|sh|R|jl)\b", bare))) or (
            fenced and _FLAGGED.match(bare)
        ):
            texts = [bare]
        else:
            texts = [
                span
                for match in _INLINE.finditer(line)
                if " " in (span := (match[1] or match[2]).strip()) or span.startswith("./")
            ]
            texts = [span for span in (_PROMPT.sub("", text) for text in texts) if _RUNS.match(span)]
        yield from (Command(text=text, path=file.path, line=first, end_line=last) for text in texts)


def _joined(lines: list[str]) -> Iterator[tuple[int, int, str]]:
    """Logical lines, with the first and last physical line of each."""
    parts: list[str] = []
    for number, line in enumerate([*lines, ""], 1):
        text = line.strip()
        if parts and (_FENCE.match(text) or not text):
            yield number - len(parts), number - 1, " ".join(parts)
            parts = []
        if text.endswith("\\") and not (text.startswith("#") and not parts):
            parts.append(text[:-1].strip())
        elif text:
            yield number - len(parts), number, " ".join([*parts, text])
            parts = []
