"""The settings check on a few sentences and files."""

from builders import make_paper

from paperaudit.modules.checks.code.settings.verdict import check_settings
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.paper import Cell, Passage, Place, Row, Table
from paperaudit.modules.core.records.repo import Repo, SourceFile
from paperaudit.modules.inputs.code.commands import find_commands
from paperaudit.modules.inputs.code.languages import language_of
from paperaudit.modules.inputs.code.roles import assign_roles
from paperaudit.modules.pipeline.config import load_config


def repo_of(files):
    sources = [
        SourceFile(path=path, language=language_of(path), role="docs", text=text) for path, text in files.items()
    ]
    commands = find_commands(sources)
    return Repo(root="repo", digest="", files=tuple(assign_roles(sources, commands)), commands=tuple(commands))


def paper_of(text, table=(), caption="Table 1: Hyperparameters."):
    """A sentence per line. Each row of the table has its cells between bars."""
    passages = [Passage(text=caption, kind="caption", section=0, place=Place(page=1))] if table else []
    passages += [Passage(text=row, kind="row", section=0, place=Place(page=1)) for row in table]
    rows = [
        Row(cells=tuple(Cell(text=c.strip()) for c in row.split("|")), passage=at) for at, row in enumerate(table, 1)
    ]
    tables = (Table(number="1", caption=caption, passage=0, rows=tuple(rows)),) if table else ()
    return make_paper(*passages, *text.splitlines(), tables=tables)


def check(text, files, table=(), **config):
    paper = paper_of(text, table)
    return check_settings(paper, repo_of(files), PaperAnchors(paper), load_config(overrides=config))


def cited(finding, role=None):
    """The lines that a finding accuses, or those that it gives in this role."""
    code = [item for item in finding.evidence if item.kind == "code"]
    return [f"{item.path}:{item.line}" for item in code if (item.role == "context") == (role == "context")]


def accused(result):
    return sorted(place for finding in result.findings for place in cited(finding))
