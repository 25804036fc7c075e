import json
import re

import pandas as pd
import pytest
from builders import make_context, make_paper, make_repo

from paperaudit.modules.core.errors import InputError, ModelError
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.evaluation.baselines import run_baseline
from paperaudit.modules.evaluation.judging import judge
from paperaudit.modules.evaluation.methods import method_configs
from paperaudit.modules.evaluation.metrics import Share, score_methods
from paperaudit.modules.evaluation.records import Graded, Known, Outcome, Reported, Sought
from paperaudit.modules.evaluation.results import save_results
from paperaudit.modules.pipeline.config import load_config

PAPER, REPO = make_paper("We subtract the mean."), make_repo({"a.py": "x = x + mean\n"})
KNOWN = [Known(id="k", description="The sign differs.")]


def finding(text):
    fields = {"check": "code", "rule": "conflict", "severity": "error", "source": "model", "suggestion": ""}
    return Finding(**fields, observation=text, evidence=())


def names(inputs, word=""):
    return re.findall(rf"\[(f\d+)\] {word}", inputs["findings"])


def grader(inputs):
    grades = [
        {
            "finding": name,
            "reason": "",
            "grade": "valid" if name in names(inputs, "sign") else "wrong",
            "affects_results": True,
        }
        for name in names(inputs)
    ]
    return {"grades": grades, "matches": [{"reference": "r1", "reason": "", "findings": names(inputs, "sign")}]}


def test_one_request_judges_all_methods_and_cannot_tell_them_apart():
    ours, theirs = [finding("other"), finding("sign")], Reported([finding("third")], [finding("sign too")])
    contexts = [make_context(PAPER, REPO, {"grader": grader}) for _ in range(2)]
    judged = judge(contexts[0], KNOWN, {"ours": Reported(ours), "theirs": theirs})
    judge(contexts[1], KNOWN, {"a": theirs, "b": Reported(ours[::-1])})
    assert (len(contexts[0].lm.asked), contexts[0].lm.asked) == (1, contexts[1].lm.asked)
    assert [(item.grade, item.affects_results) for item in judged["ours"][0]] == [("wrong", False), ("matched", True)]
    assert [(item.rank, item.in_appendix) for _, [item] in judged.values()] == [(2, False), (None, True)]


def test_a_finding_that_the_judge_skips_is_never_taken_as_valid():
    context = make_context(PAPER, REPO, {"grader": {"grades": [], "matches": []}})
    with pytest.raises(ModelError, match="left out a finding"):
        judge(context, KNOWN, {"a": Reported([finding("other")])})


def test_findings_from_a_file_are_a_method_and_their_code_is_cited(tmp_path):
    sites = [{"path": "code/a.py", "line": 1}, {"path": "gone.py", "line": 1}, {"path": "a.py", "line": 99}]
    (tmp_path / "agent.json").write_text(json.dumps({"Pair": [{"description": "sign", "code": sites}]}), "utf-16")
    [listed] = method_configs([str(tmp_path / "agent.json")], load_config())["agent"]["pair"]
    assert [item.quote for item in listed.finding(make_context(PAPER, REPO)).evidence] == ["x = x + mean"]
    (tmp_path / "agent.json").write_text('{"pair": [{"text": "sign"}]}')
    with pytest.raises(InputError, match="pair: 0: description"):
        method_configs([str(tmp_path / "agent.json")], load_config())


def test_the_hearing_of_one_request_starts_from_the_same_question():
    real = {"description": "Sign.", "type": "code_omission", "quote": "subtract the mean", "code": [], "fix": "Flip."}
    answers = {
        "single_lm": {"discrepancies": [real]},
        "defender": {"pleas": [], "lookups": []},
        "adjudicator": {"rulings": [], "someone_elses": None},
    }
    alone, heard = (
        make_context(PAPER, REPO, answers, {"code.rules": Result()}, code={"baseline": name})
        for name in ("single_lm", "single_lm_hearing")
    )
    assert [len(run_baseline(context).findings) for context in (alone, heard)] == [1, 1]
    assert (heard.lm.asked[:1], [name for name, _ in heard.lm.asked]) == (alone.lm.asked, list(answers))


def outcomes():
    grades = ["matched", "matched", "valid", "valid", "trivial", "wrong"]
    findings = [Graded(id="", rank=1, severity="error", observation="", grade=grade, reason="") for grade in grades]
    found = [Sought(id="1", type="conflict", rank=5), Sought(id="2", type="paper_omission", rank=6)]
    return [
        Outcome(paper_id="a", method="m", status="judged", findings=findings, references=found),
        Outcome(paper_id="b", method="m", status="failed", references=[Sought(id="3", type="conflict")]),
        Outcome(paper_id="c", method="m", status="unjudged"),
    ]


def test_valid_findings_count_neither_way_and_a_failure_is_a_miss():
    [scores] = score_methods(outcomes())
    shares = scores.recall, scores.recall_top5, scores.precision, scores.noise, scores.recall_by_type["conflict"]
    assert [(share.count, share.of) for share in shares] == [(2, 3), (1, 3), (2, 4), (2, 6), (1, 2)]
    assert [share.count for share in (scores.recall_top10, scores.recall_with_appendix, scores.worth_acting_on)] == [
        2,
        2,
        4,
    ]
    assert (scores.pairs, scores.findings_per_paper, scores.f1) == (2, 3, pytest.approx(4 / 7))


def test_wilson_intervals():
    assert Share(count=7, of=8).interval == pytest.approx((0.529, 0.978), abs=0.001)
    assert Share(count=0, of=0).interval is None


def test_results_are_a_table_and_parquet(tmp_path):
    assert "2/3 = 67% [21, 94]" in save_results(outcomes(), tmp_path)
    assert pd.read_parquet(tmp_path / "metrics.parquet").set_index("metric").loc["precision", "value"] == 0.5
    assert list(pd.read_parquet(tmp_path / "pairs.parquet").status) == ["judged", "failed", "unjudged"]


def test_a_method_is_a_shipped_name_or_a_file(tmp_path):
    (tmp_path / "one round.yaml").write_text("code: {rounds: 1}")
    configs = method_configs(["vanilla_ma", str(tmp_path / "one round.yaml")], load_config())
    assert {name: (c.checks, c.code.rounds) for name, c in configs.items()} == {
        "vanilla_ma": (("code",), 0),
        "one round": (("code",), 1),
    }
    with pytest.raises(InputError, match="single_lm"):
        method_configs(["single"], load_config())


@pytest.mark.parametrize(
    ("method", "roles"),
    [("single_lm", ["single_lm"]), ("prompt_lm", ["prompt_lm"]), ("debate", ["debater"] * 3 + ["moderator"])],
)
def test_baselines_have_their_quotes_checked_too(method, roles):
    real = {"description": "Sign.", "type": "conflict", "quote": "subtract the mean", "code": [], "fix": "Flip."}
    answer = {"rebuttal": "", "discrepancies": [real, real | {"quote": "invented words"}]}
    context = make_context(PAPER, REPO, dict.fromkeys(roles, answer), code={"baseline": method})
    result = run_baseline(context)
    assert ([name for name, _ in context.lm.asked], len(result.findings), result.dropped) == (roles, 1, 1)
