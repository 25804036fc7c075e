"""Small papers, repositories and contexts, and a scripted model. A script tests wiring, never quality."""

from pathlib import Path, PurePosixPath

from paperaudit.modules.checks.base import Context
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.paper import Paper, Passage, Place, Section
from paperaudit.modules.core.records.repo import Repo, SourceFile
from paperaudit.modules.pipeline.config import load_config

DATA = Path(__file__).parents[2] / "data"
LANGUAGES = {".py": "python", ".sh": "shell", ".yaml": "yaml", ".json": "json", ".md": "markdown", ".R": "r"}
ROLES = {".yaml": "config", ".json": "config", ".md": "docs"}


def make_paper(*sentences, **fields):
    """One section on page 1. A sentence may also be a ready Passage."""
    passages = [
        Passage(text=item, section=0, place=Place(page=1)) if isinstance(item, str) else item for item in sentences
    ]
    defaults = {"title": "A study", "format": "pdf", "source": "paper.pdf", "sections": (Section(title="Method"),)}
    return Paper(**defaults | fields, digest=digest(*(p.text for p in passages)), passages=tuple(passages))


def make_repo(files, **fields):
    def source(path, text):
        suffix = PurePosixPath(path).suffix
        return SourceFile(
            path=path, language=LANGUAGES.get(suffix, "text"), role=ROLES.get(suffix, "experiment"), text=text
        )

    sources = tuple(source(path, text) for path, text in files.items())
    return Repo(root="repo", digest=digest(*files, *files.values()), files=sources, **fields)


class ScriptedModels:
    """Answers by role name: a dict, or a function from the inputs to one. `asked` records the questions."""

    def __init__(self, answers, room=400_000):
        self.answers, self.asked, self._room = answers, [], room

    def ask(self, role, **inputs):
        assert set(inputs) == set(role.predict.signature.input_fields)
        self.asked.append((role.name, inputs))
        answer = self.answers[role.name]
        return role.answer.model_validate(answer(inputs) if callable(answer) else answer)

    def ask_all(self, role, questions):
        return [self.ask(role, **inputs) for inputs in questions]

    def room(self, role):
        return self._room


def make_context(paper, repo=None, answers=None, results=None, out=None, **config):
    return Context(
        paper=paper,
        repo=repo,
        config=load_config(overrides=config),
        anchors=PaperAnchors(paper),
        lm=None if answers is None else ScriptedModels(answers),
        out=out,
        results={} if results is None else results,
    )
