"""What each file is for. Only experiments and configs can contradict a paper."""

import re
from collections.abc import Sequence

from paperaudit.modules.core.records.repo import Command, FileRole, SourceFile
from paperaudit.modules.inputs.code.languages import CODE_LANGUAGES, CONFIG_LANGUAGES, is_notebook
from paperaudit.modules.inputs.code.libraries import copied_library_files
from paperaudit.modules.inputs.code.reach import Links

_VENDORED = re.compile(
    r"(?:^|/)(?:_?(?:third[_-]?party|3rd[_-]?party|vendor(?:ed)?|externals?|extern|deps|submodules)|_extensions)/"
)
# A lone test.py or test_model.py is usually an evaluation, so a name alone does not make a unit test.
_TEST_FOLDER = re.compile(r"(?:^|/)(?:tests|unit_?tests?|testthat|__tests__)/|(?:^|/)(?:conftest\.py|runtests\.jl)$")
_TEST_NAME = re.compile(r"(?:^|[/_.-])tests?[/_.-]")
_TEST_TEXT = re.compile(r"\b(?:pytest|unittest|absltest|TestCase|gtest|junit|using Test)\b|\ndef test_\w+\(\)")
_DEMO = re.compile(
    r"(?:^|[/_. -])(?:demos?|tutorials?|quick_?start|playground|colab|gradio|streamlit)(?:[/_. -]|$)"
    r"|(?:^|[/_])examples?[/_.]"
)
_DOCS = re.compile(r"(?:^|/)(?:docs?|website|\.github|\.circleci)/")
_TOOLING = re.compile(
    r"(?:^|/)(?:\.[^/]*|setup\.(?:py|cfg)|(?:pyproject|project|artifacts)\.toml|package\.json|tox\.ini"
    r"|(?:mkdocs|_quarto|_pkgdown|environment[^/]*|conda[^/]*)\.ya?ml)$"
)
_PLAIN_CONFIG = re.compile(r"(?:config|param|settings|(?:^|[/_])args)[^.]*(?:\.txt)?$")
_TRAINS = re.compile(r"train|experiment|reproduc|replicat|figure|fig_?\d|table|analy|result|paper|eval|simulat")
_MOSTLY = 0.5


def assign_roles(files: Sequence[SourceFile], commands: Sequence[Command]) -> list[SourceFile]:
    roles = {file.path: _by_name(file) for file in files}
    code = [file for file in files if file.language in CODE_LANGUAGES]
    for path, is_authors in copied_library_files(files, commands).items():
        if roles[path] in ("experiment", "config", "demo") or is_authors:
            roles[path] = "experiment" if is_authors else "vendored"
    _promote_what_is_run(files, commands, roles)
    _promote_notebooks(code, roles)
    # Whatever its folder is called, the only code there is has to be the experiment.
    for fallback in ("demo", "docs", "test", "vendored"):
        if not any(roles[file.path] == "experiment" for file in code):
            roles |= {file.path: "experiment" for file in code if roles[file.path] == fallback}
    roles |= {f.path: "config" for f in files if f.language in CONFIG_LANGUAGES and roles[f.path] == "experiment"}
    return [file.model_copy(update={"role": roles[file.path]}) for file in files]


def _by_name(file: SourceFile) -> FileRole:
    path = file.path.lower()
    if _VENDORED.search(path):
        return "vendored"
    if file.language not in CODE_LANGUAGES | CONFIG_LANGUAGES | {"make", "snakemake"}:
        return "config" if file.language == "text" and _PLAIN_CONFIG.search(path) else "docs"
    if _TEST_FOLDER.search(path) or (_TEST_NAME.search(path) and _TEST_TEXT.search(file.text)):
        return "test"
    if _DOCS.search(path) or _TOOLING.search(path):
        return "docs"
    if _DEMO.search(path) or is_notebook(path):
        return "demo"
    return "config" if file.language in CONFIG_LANGUAGES else "experiment"


def _promote_what_is_run(files: Sequence[SourceFile], commands: Sequence[Command], roles: dict[str, FileRole]) -> None:
    """What a README or an experiment's script runs is an experiment, unless its own name says demo."""
    if "demo" not in roles.values():
        return
    links = Links([file for file in files if roles[file.path] != "vendored"])
    runners = [c for c in commands if roles[c.path] == "experiment" or (roles[c.path] == "docs" and _is_readme(c.path))]
    named = {path for command in runners for path in links.named_by(command)}
    start = {path for path in named if not _DEMO.search(path.lower().rpartition("/")[2])}
    for path in links.closure(start):
        if roles[path] == "demo":
            roles[path] = "experiment"


def _is_readme(path: str) -> bool:
    return "/" not in path or (not _DOCS.search(path.lower()) and "readme" in path.lower())


def _promote_notebooks(code: Sequence[SourceFile], roles: dict[str, FileRole]) -> None:
    """A notebook is an experiment if its name says so, or if notebooks are most of the code."""
    notebooks = [
        f for f in code if roles[f.path] == "demo" and is_notebook(f.path) and not _DEMO.search(f.path.lower())
    ]
    in_notebooks = sum(len(file.text) - file.text.count("\n") for file in notebooks)
    in_scripts = sum(len(file.text) for file in code if roles[file.path] == "experiment")
    for file in notebooks:
        if in_notebooks > _MOSTLY * (in_notebooks + in_scripts) or _TRAINS.search(file.path.lower()):
            roles[file.path] = "experiment"
