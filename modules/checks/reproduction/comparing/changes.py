"""What a recipe does beyond starting the authors' code as it is."""

import re
from collections.abc import Iterator

from paperaudit.modules.checks.reproduction.documents import without_knitting
from paperaudit.modules.core.records.plan import Recipe
from paperaudit.modules.inputs.code.shell import read_shell

_EFFORT = re.compile(r"(?i)epoch|step|iter|sample|trial|limit|subset|seeds|runs|folds|reps|nsim|range\(")
_HARMLESS = re.compile(
    r"(?:import [\w., ]+|from [\w.]+ import [\w, ]+|(?:library|require)\([\w.\"']+\)|setwd\([^()]*\)|pass"
    r"|(?:matplotlib|mpl)\.use\([^()]*\)|%matplotlib.*|(?:os\.makedirs|dir\.create|plt\.show)\([^()]*\))?"
)
"""A whole line that may come or go."""
_FOLDER = re.compile(r"""(?<=["'])[^"'\s]*/""")
_RENAMED = {
    r"\bxrange\b": "range",
    r"\.iter(items|keys|values)\b": r".\1",
    r"\b(?:np|numpy)\.(float|int|bool|object)(?:64|_)?\b": r"\1",
    r"\.(?:as_matrix|to_numpy)\(\)": ".values",
    r"\.cuda\(\)|\.cpu\(\)": "",
    r"""(["'])cuda(?::\d)?\1""": r"\1cpu\1",
    r"^print ?\((.*)\)$": r"print \1",
}
_INSTALLS = re.compile(r"(?:uv|pip3?|micromamba|mkdir|unzip|tar|gunzip|cmake|make|chmod|true|exit) |R CMD INSTALL ")
_STARTS = re.compile(
    r"(?:python[\d.]*(?: -u)?|Rscript|bash|sh|julia) (?:[^-\s])|python[\d.]* -m "
    r"|jupyter nbconvert |quarto render |\./"
)
_WRITES = re.compile(r"(?<![<=\w'\"])\d?>(?!&|\s*/dev/null)|<<|\$\(|`")
_REWRITES = re.compile(
    r"\b(?:sed|perl) (?:-\w+ )*(?:-\w*i|--in-place)|\bgit apply\b|\bpatch -"
    r"|(?:(?<!^: )> *|\btee )[\w./-]+\.(?:py|[Rr](?:md)?|ipynb|sh|jl)\b"
)
"""Only emptying a file, with `: > FILE`, writes no code."""
_INLINE = re.compile(r"\b(?:python[\d.]*|Rscript|R|julia)\"? (?:-[-\w]+ )*(?:-[ce] |-? *<<)")


def caveats(recipe: Recipe, planned: Recipe | None, planner: bool = False) -> list[str]:
    """`planned` is what a person approved, if the explorer wrote the recipe. `planner`: a model planned it."""
    found = [f"The patch changes more than compatibility in {path}." for path, _ in _changed(recipe.patch)]
    lines = (*recipe.setup, *recipe.commands)
    own = [line for line in recipe.commands if planner and _INLINE.search(without_knitting(line))]
    if planned is not None:
        own += [line for line in lines if line not in (*planned.setup, *planned.commands) and not _is_plain(line)]
    if own:
        found.append(f"The recipe runs code of its own: `{own[0][:200]}`.")
    elif edit := next(filter(_REWRITES.search, lines), None):
        found.append(f"The recipe edits the code: `{edit[:200]}`.")
    return list(dict.fromkeys(found))


def shortens(patch: str) -> bool:
    """Whether it changes a line that says how much is done."""
    return any(_EFFORT.search(line) for _, lines in _changed(patch) for line in lines)


def _changed(patch: str) -> Iterator[tuple[str, list[str]]]:
    """The files whose lines differ in more than imports, folders and renamed functions, with those lines."""
    for part in re.split(r"(?m)^--- (?=.*\n\+\+\+ )", patch)[1:] or [f"\n+++ the code\n{patch}"]:
        _, name, *lines = part.split("\n")
        old, new = ([text for line in lines if line[:1] == sign and (text := _plain(line[1:]))] for sign in "-+")
        if old != new:
            yield name[4:].strip().removeprefix("b/"), sorted(set(old) ^ set(new))


def _plain(line: str) -> str:
    text = re.sub(r'^"(.*?)(?:\\n)?",?$', lambda match: match[1].replace('\\"', '"'), line.strip())  # in a notebook
    text = _FOLDER.sub("", re.sub(r"(?:^|\s)#[^\"']*$|^\s*#.*", "", text)).strip()
    for old, new in _RENAMED.items():
        text = re.sub(old, new, text)
    return "" if _HARMLESS.fullmatch(text) and " as " not in text else "".join(text.split())


def _is_plain(line: str) -> bool:
    """Whether it only installs, builds and starts files."""
    line = without_knitting(line)
    programs = (" ".join(found.argv) + " " for found in read_shell(line))
    return not _WRITES.search(line) and all(_INSTALLS.match(text) or _STARTS.match(text) for text in programs)
