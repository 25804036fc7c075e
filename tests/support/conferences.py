"""A small conference on disk, and a run over it with no Prefect."""

from paperaudit.modules.conference.crew import record_error
from paperaudit.modules.conference.paper import audit_paper
from paperaudit.modules.conference.run import open_run
from paperaudit.modules.core.errors import InputError, UnavailableError
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.results.store.folder import load_audit
from paperaudit.modules.results.triage.decisions import record_note, record_verdict

CLEAN = "We collect the data first."
MISSPELT = "We recieve the data first."


def write_paper(folder, name, *sentences):
    folder.mkdir(parents=True, exist_ok=True)
    file = folder / f"{name}.md"
    file.write_text(f"# A study of {name}\n\n## Abstract\n\nWe study moons.\n\n## Method\n\n{' '.join(sentences)}\n")
    return file


def writing_config(**changes):
    return load_config(overrides={"checks": ["writing"]} | changes)


def run_here(source, out, config=None):
    """The ids that were due, and the results."""
    with open_run(str(source), out, config or writing_config()) as run:
        for entry in run.arrivals():
            try:
                audit_paper(run.job, entry.usable())
            except (InputError, UnavailableError) as error:
                record_error(run.job, entry, error)
        return [entry.id for entry in run.due], run.finish()


def decide_all(folder, verdict, words="", note=""):
    """On a paper's findings that mention these words. No view is drawn."""
    audit = load_audit(folder)
    for finding in audit.findings:
        if words in finding.observation:
            record_note(audit, folder, finding.id, note, "Reviewer 2")
            record_verdict(audit, folder, finding.id, verdict, "Reviewer 2")
