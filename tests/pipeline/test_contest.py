from chat import ChatServer
from drafts import Project, of_check

from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.contest import contest
from paperaudit.modules.results.triage.decisions import record_note


def test_a_withdrawal_keeps_the_note_and_outlasts_the_next_audit(tmp_path):
    project = Project(tmp_path)
    first = project.audit()
    (finding,) = of_check(first, "writing")
    record_note(first, project.out, finding.id, "Ask Bo.", "Ada")
    with ChatServer(lambda body: {"explanation": "It is a quotation.", "stands": False}) as server:
        config = load_config(overrides={"model": {"name": "openai/x", "api_base": server.url}})
        contest(project.out, config, finding.id, "The manual spells it so.")
    assert "1 model call" in (project.out / "report.md").read_text()
    (finding,) = of_check(project.audit(), "writing")
    assert (finding.decision.verdict, finding.decision.note) == ("reject", "Ask Bo.\n\nWithdrawn. It is a quotation.")
    assert [turn.speaker for turn in finding.trace] == ["objection", "arbiter"]
