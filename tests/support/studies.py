"""An audited study on disk, whose plan can be approved and run."""

import yaml
from programs import missing
from typer.testing import CliRunner

from paperaudit.cli.main import app
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.record.folder import publish
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.pipeline.run import audit
from paperaudit.modules.rerun.deciding import gate
from paperaudit.modules.rerun.deciding.study import Study
from paperaudit.modules.rerun.running.executor import execute
from paperaudit.modules.rerun.running.sandbox import why_no_sandbox

SENTENCE = "Our model reaches a test accuracy of 91.5% on the benchmark."
SCRIPT = 'print(f"test accuracy: {183 / 2}")\n'
TARGET = {"name": "test accuracy", "quote": SENTENCE, "value": "91.5", "label": "test accuracy"}


def require_sandbox():
    if problem := why_no_sandbox():
        missing(problem)


def audit_into(out, paper, code, **reproduction):
    config = load_config(overrides={"checks": ["reproduction"], "reproduction": reproduction})
    publish(audit(Request(paper=str(paper), code=str(code), config=config, out=out)), out)
    return out


def write_study(folder, files, text=SENTENCE):
    (folder / "paper.md").write_text(f"# A study\n\n## Results\n\n{text}\n")
    for name, content in files.items():
        (file := folder / "code" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content)
    return folder / "paper.md", folder / "code"


def make_study(folder, script=SCRIPT, entry=None, files=None, **reproduction):
    """Its entry `run` starts the script."""
    paper, code = write_study(folder, {"run.py": script} | (files or {}))
    out = audit_into(folder / "out", paper, code, **reproduction)
    edit_plan(out, **entry or {})
    return Study(out)


def edit_plan(out, **fields):
    entry = {"id": "run", "commands": ["python run.py"], "targets": [TARGET]} | fields
    (out / "plan.yaml").write_text(yaml.safe_dump({"entries": [entry]}))


def decide(study, approved=True, **fields):
    answer = gate.Answer(approved=approved, by="tester", via="command line", **fields)
    return gate.decide(study, gate.offer_of(study, study.entry("run")), answer)


def approve_and_run(study, **grant):
    decide(study, **grant)
    return execute(study, "run")


def log_of(study, entry):
    return (study.out / entry.outcome.log).read_text()


def cli(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
