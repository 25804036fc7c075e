import pytest
from builders import make_context, make_paper

from paperaudit.modules.checks.base import Step
from paperaudit.modules.core.errors import InputError, ModelError, PendingError
from paperaudit.modules.core.records.evidence import PaperEvidence, UrlEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.pipeline import keys
from paperaudit.modules.pipeline.assemble import assemble
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.graph import steps_for
from paperaudit.modules.pipeline.keys import release_key, step_key
from paperaudit.modules.pipeline.merge import merge_findings
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.pipeline.step import run_step

PAPER = make_paper("We train for ten epochs.")


def finding(quote="ten epochs", page=1, **fields):
    defaults = {"check": "writing", "rule": "x", "severity": "warning", "source": "rule", "observation": "o"}
    return Finding(**defaults | {"suggestion": "s", "evidence": (PaperEvidence(page=page, quote=quote),)} | fields)


def test_a_check_brings_the_steps_that_it_needs_first():
    assert [step.name for step in steps_for(["theory"])] == ["claims.extract", "theory.roles"]


def test_an_unknown_check_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"`cod`.*code"):
        steps_for(["cod"])


@pytest.mark.parametrize(
    ("error", "status"), [(PendingError("x"), "pending"), (ModelError("x"), "failed"), (KeyError("x"), "failed")]
)
def test_what_stops_a_step_becomes_its_result(error, status):
    def run(context):
        raise error

    assert run_step(Step("a.b", run), make_context(PAPER), {}).status == status


def test_a_step_without_its_needs_is_skipped_with_the_remedy():
    result = run_step(Step("a.b", lambda context: Result(), ("code", "model")), make_context(PAPER), {})
    assert (result.status, result.reason) == ("skipped", "needs the code (--code) and a model (--model)")


@pytest.mark.parametrize(
    ("link", "earlier", "status"),
    [("after", "failed", "failed"), ("prefers", "failed", "ran"), ("prefers", "pending", "pending")],
)
def test_only_a_required_step_passes_its_failure_on(link, earlier, status):
    step = Step("a.b", lambda context: Result(), **{link: ("c.d",)})
    assert run_step(step, make_context(PAPER), {"c.d": Result(status=earlier, reason="x")}).status == status


@pytest.mark.parametrize(
    ("roles", "reason"),
    [
        (Result(status="skipped", reason="needs a model"), "2 waiting; the rest needs a model"),
        (Result(status="partial", reason="5 waiting"), "5 waiting"),
    ],
)
def test_a_partial_check_says_what_is_left_of_the_steps_that_count(roles, reason):
    request = Request(paper="paper.md", config=load_config(None, {"checks": ["reproduction"]}))
    results = {step.name: roles for step in steps_for(["reproduction"])}
    results["reproduction.rules"] = Result(status="partial", reason="2 waiting")
    check = assemble(request, PAPER, None, results).audit.checks[0]
    assert (check.name, check.status, check.reason) == ("reproduction", "partial", reason)


def test_a_key_follows_the_content_and_not_the_pace():
    def key(paper=PAPER, **config):
        return step_key(Step("a.b", lambda context: Result()), make_context(paper, **config), {})

    assert key() == key(model={"parallel": 9, "max_tokens": 5})
    assert len({key(), key(code={"rounds": 1}), key(make_paper("We train for nine epochs."))}) == 3
    assert key(online=True) is None


@pytest.mark.parametrize(("name", "counts"), [("conference.csv", False), ("mine.yaml", False), ("venues.yaml", True)])
def test_a_release_is_its_source_and_data_but_not_the_examples(tmp_path, monkeypatch, name, counts):
    monkeypatch.setattr(keys, "CONFIGS", tmp_path)
    before = release_key.__wrapped__()
    (tmp_path / name).write_text("edited")
    assert (release_key.__wrapped__() != before) == counts


def test_an_id_survives_a_move_and_new_wording():
    before, after = merge_findings([finding()]), merge_findings([finding(page=4, observation="other"), finding("new")])
    assert before[0].id == after[0].id != after[1].id


def test_merging_ranks_drops_repeats_and_needs_an_anchor():
    unanchored = finding(evidence=(UrlEvidence(url="https://example.org"),), weight=1)
    merged = merge_findings([finding("a"), finding("a"), finding("b", weight=0.9), unanchored, finding("a", page=2)])
    assert [item.evidence[0].quote for item in merged] == ["b", "a", "a"]
    assert len({item.id for item in merged}) == 3
