"""The shell commands that a repository's documents, Makefiles and scripts give."""

import re
from collections.abc import Iterable, Iterator

from paperaudit.modules.core.records.repo import Command, SourceFile
from paperaudit.modules.inputs.code.languages import is_notebook
from paperaudit.modules.inputs.code.shell import Invocation, Shell, read_shell

_PROGRAM = re.compile(
    r"python[\d.]*|ipython|torchrun|accelerate|deepspeed|horovodrun|mpirun|mpiexec|srun|sbatch|qsub"
    r"|bash|sh|zsh|source|Rscript|R|julia|matlab|octave|java|node|th|luajit|make|cmake|cargo|go|jupyter|papermill"
    r"|quarto|snakemake|pip3?|uv|poetry|conda|mamba|docker|wget|curl|git|%run|\$[({]?\w+[)}]?"
)
_SETS_UP = re.compile(r"(?:cd|export)\s+\S")
_SCRIPT = re.compile(r"\.(?:sh|py|R|jl)\b")
_NAME = re.compile(r"[\w./-]+")
_MAY_RUN = re.compile(rf"(?:\S*/)?(?:{_PROGRAM.pattern}|nohup|time|env)(?:\s|$)|\w+=|\./|\S+{_SCRIPT.pattern}|.* --")
"""Spares most lines of prose the parser."""
_VARIABLE = re.compile(r"(?:export +)?(\w+) *[:?]?= *(\S.*)")
_WORDS_BEFORE_A_FLAG = 4
_LONGEST_COMMAND = 20_000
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


def invocations(file: SourceFile, commands: Iterable[Command]) -> Iterator[tuple[Command, Invocation]]:
    """What each of a file's commands starts, with the variables and the folder that earlier lines set."""
    if file.language == "shell" and not is_notebook(file.path):
        by_line = {line: command for command in commands for line in range(command.line, command.end_line + 1)}
        yield from ((by_line[found.line], found) for found in read_shell(file.text) if found.line in by_line)
        return
    shell, done = Shell(), 0
    for command in commands:
        for number, line in enumerate(file.lines[done : command.line - 1], done + 1):
            if _FENCE.match(line):
                shell.cwd = "."
            elif variable := _VARIABLE.match(line):
                shell.read(f"{variable[1]}={variable[2]}", number)
        lines = [line.strip() for line in file.lines[command.line - 1 : command.end_line]]
        text = _PROMPT.sub("", "\n".join(lines)) if lines[1:] else command.text
        yield from ((command, found) for found in shell.read(text, command.line))
        done = command.end_line


def _runs(text: str, any_program: bool = False) -> bool:
    """Whether a line starts a known program or a script. With `any_program`, a long flag is enough."""
    if _SETS_UP.match(text):
        return True
    for found in read_shell(text[:_LONGEST_COMMAND])[:1] if _MAY_RUN.match(text) and text[0] not in "`[" else ():
        program, *rest = found.argv
        flagged = bool(rest) and rest[0].startswith("-")
        if program == "make" or re.match(r"\./\w", program) or (rest and _PROGRAM.fullmatch(program.split("/")[-1])):
            return True
        if _NAME.fullmatch(program) and _SCRIPT.search(program[-3:]) and (text.endswith(program) or flagged):
            return True
        flag = next((at for at, word in enumerate(found.argv) if re.match("--[a-zA-Z]", word)), 0)
        return any_program and 0 < flag <= _WORDS_BEFORE_A_FLAG and all(map(_NAME.fullmatch, found.argv[:flag]))
    return False


def _in_script(file: SourceFile) -> Iterator[Command]:
    for first, last, text in _joined(file.lines):
        text = _SHELL_WORD.sub("", _PROMPT.sub("", text.removeprefix("RUN ").removeprefix("CMD ")))
        if _runs(text, any_program=True):
            yield Command(text=text, path=file.path, line=first, end_line=last)


def _in_document(file: SourceFile) -> Iterator[Command]:
    fenced = False
    for first, last, line in _joined(file.lines):
        if _FENCE.match(line):
            fenced = not fenced
            continue
        bare = _PROMPT.sub("", line)
        set_off = fenced or bare != line or file.lines[first - 1].startswith(("  ", "\t"))
        if (set_off or _SCRIPT.search(bare)) and _runs(bare, any_program=fenced):
            texts = [bare]
        else:
            texts = [
                span
                for match in _INLINE.finditer(line)
                if " " in (span := (match[1] or match[2]).strip()) or span.startswith("./")
            ]
            texts = [span for span in (_PROMPT.sub("", text) for text in texts) if _runs(span)]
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
