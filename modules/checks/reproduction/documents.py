"""How a notebook, R Markdown, Sweave or Quarto file is run, without typesetting it."""

import json
import re
import shlex

from paperaudit.modules.core.records.repo import SourceFile

SUFFIXES = (".ipynb", ".rmd", ".qmd", ".rnw")
_KNIT = (
    "knitr::opts_hooks$set(include = function(o) modifyList(o, list(include = TRUE, error = TRUE, echo = FALSE))); "
    "knitr::knit({name}, quiet = TRUE)"
)
"""Every chunk shows its output and its error, and none its code."""
_FROM_SWEAVE = "knitr::Sweave2knitr({name}, output = {name}); "
"""Sweave's options, such as `results=hide`, are not R code, as knitr's are."""
_KNITTING = re.compile(
    f"Rscript -e '(?:{re.escape(_FROM_SWEAVE)})?{re.escape(_KNIT)}'".replace(r"\{name\}", r'"[^"\'\\]+"')
)
_NOTEBOOK = (
    "jupyter nbconvert --to notebook --execute --inplace --allow-errors --ExecutePreprocessor.timeout=-1 "
    "--ExecutePreprocessor.kernel_name={kernel} {name}"
)
_PYTHON_2 = re.compile(r"(?m)^[ \t]*print +[\"'\w]|\bxrange\(|^[ \t]*except \w+, \w+:")


def is_runnable_document(file: SourceFile) -> bool:
    name = file.path.lower().rpartition("/")[2]
    return name.endswith(SUFFIXES) and file.language in ("python", "r") and not name.startswith(("readme", "_"))


def is_python_2(file: SourceFile) -> bool:
    return file.language == "python" and "six" not in file.text and _PYTHON_2.search(file.text) is not None


def for_python_2(line: str) -> str:
    return line.replace("kernel_name=python3", "kernel_name=python2")


def command_for(file: SourceFile) -> str:
    """For the folder that holds the file."""
    name = file.path.rpartition("/")[2]
    quoted = shlex.quote(f"./{name}" if name.startswith("-") else name)
    if name.lower().endswith(".ipynb"):
        return _NOTEBOOK.format(kernel="ir" if file.language == "r" else "python3", name=quoted)
    if file.language == "r":
        code = _FROM_SWEAVE * name.lower().endswith(".rnw") + _KNIT
        return f"Rscript -e {shlex.quote(code.format(name=json.dumps(name, ensure_ascii=False)))}"
    return f"quarto render {quoted} --to gfm"


def without_knitting(line: str) -> str:
    return _KNITTING.sub("true", line)
