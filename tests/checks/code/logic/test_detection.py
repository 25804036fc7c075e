import pytest
from builders import make_context, make_paper, make_repo

from paperaudit.modules.checks.code.logic import docket
from paperaudit.modules.checks.code.logic.detection import CodeCheck
from paperaudit.modules.core.records.claim import SettingRow
from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.services.lm.models import NoVisionError

PAPER = make_paper("The loss is the mean absolute error.", "We clip gradients at one.")
FILES = {"train.py": "def loss(y, t):\n    y = sigmoid(y)\n    return ((y - t) ** 2).mean()\n"}
LARGE = FILES | {f"part{n}.py": f"def helper{n}(x):\n" + f"    x = x + offset{n}\n" * 60 for n in range(20)}
SQUARED = {"path": "train.py", "line": 3, "quote": "return ((y - t) ** 2).mean()", "context": False}
SIGMOID = {"path": "train.py", "line": 2, "quote": "y = sigmoid(y)", "context": False}
STATED = {"quote": "mean absolute error", "text": "An L1 loss.", "category": "loss"}
IN_PAPER = PaperEvidence(page=1, quote="mean absolute error")
IN_CODE = CodeEvidence(path="train.py", line=3, end_line=3, quote=SQUARED["quote"])


def difference(**fields):
    usual = {"code": [SQUARED], "observation": "It is squared.", "type": "conflict", "impact": "results"}
    return STATED | usual | {"fix": "Use abs.", "names": [], "claim": None} | fields


def found(*differences, **fields):
    return {"differences": differences, "agreements": [], "open": [], "settled": [], "lookups": []} | fields


def plea(ground, quote=None, code=()):
    one = {"candidate": "v1", "argument": "Not so.", "ground": ground, "quote": quote, "code": code}
    return {"pleas": [one], "lookups": []}


def rulings(*ids, someone_elses=None, **fields):
    usual = {"reason": "So.", "verdict": "certain", "defence": None, "default_only": False, "impact": "results"}
    one = usual | {"ids": ids or ["v1"], "priority": 90, "observation": "", "fix": "", "lookups": []} | fields
    return {"rulings": [one], "someone_elses": someone_elses}


def in_turn(*answers):
    waiting = iter(answers)
    return lambda _: next(waiting)


def run(files=FILES, rules=None, config=None, **answers):
    script = {"code_verifier": found(difference()), "code_claimer": found(), "defender": plea("none")}
    context = make_context(PAPER, make_repo(files), script | {"adjudicator": rulings()} | answers, code=config or {})
    return CodeCheck()(context=context, rules=rules or Result()).result, context.lm.asked


def test_an_undefended_conflict_is_an_error_after_four_requests():
    result, asked = run()
    [finding] = result.findings
    assert (finding.severity, finding.impact, finding.suggestion) == ("error", "results", "Use abs.")
    assert [item.quote.strip() for item in finding.evidence] == [STATED["quote"], SQUARED["quote"]]
    assert [name for name, _ in asked] == ["code_verifier", "code_claimer", "defender", "adjudicator"]
    assert len(CodeCheck().predictors()) == 4


def test_the_second_finder_gets_the_same_prefix_and_the_verified_claims():
    _, [(_, first), (_, second)] = run(code_verifier=found(agreements=[STATED | {"code": SQUARED}]))
    assert (first["paper"], first["code"]) == (second["paper"], second["code"])
    assert second["claims"] == "[v1] matched at train.py:3: An L1 loss."


def test_the_second_finder_can_overturn_a_match():
    agreed = found(agreements=[STATED | {"code": SIGMOID}])
    result, _ = run(code_verifier=agreed, code_claimer=found(difference(claim="v1")))
    assert ([claim.match for claim in result.claims], result.findings[0].claims) == (["mismatch"], ("v1",))


@pytest.mark.parametrize("fields", [{"code": [SQUARED | {"quote": "return huber(y, t)"}]}, {"quote": "We use Huber"}])
def test_an_invented_quote_accuses_nobody(fields):
    result, _ = run(code_verifier=found(difference(**fields)))
    assert (result.findings, result.appendix, result.dropped) == ((), (), 1)


@pytest.mark.parametrize(
    ("defence", "counts"),
    [
        (plea("overridden", code=[SIGMOID]), True),
        (plea("stated_elsewhere", "We clip gradients at one"), True),
        (plea("overridden", "We clip gradients at one"), False),
        (plea("harmless", "The norm makes no difference"), False),
    ],
)
def test_a_defence_counts_only_with_the_right_quote(defence, counts):
    result, asked = run(defender=defence, adjudicator=rulings(verdict="refuted"))
    heard = result.negotiation
    assert (heard.candidates, heard.objections, heard.anchored, heard.changed) == (1, 1, counts, counts)
    assert ("Not so." in dict(asked)["adjudicator"]["candidates"]) == counts
    assert (result.findings, len(result.appendix)) == ((), 0 if counts else 1)
    assert [turn.speaker[:7] for turn in result.verdicts[0].trace] == ["code ve", "defence", "adjudic"]


@pytest.mark.parametrize(
    "answers",
    [
        {"adjudicator": rulings(verdict="likely")},
        {"adjudicator": rulings(default_only=True)},
        {"adjudicator": rulings(someone_elses="The README calls it unofficial.")},
        {"adjudicator": rulings("unknown")},
        {"defender": plea("equivalent", code=[SIGMOID])},
    ],
)
def test_any_doubt_makes_it_a_warning(answers):
    assert [finding.severity for finding in run(**answers)[0].findings] == ["warning"]


def test_trivia_goes_to_the_appendix_and_the_unproven_only_to_the_claims():
    slight, unproven = (run(adjudicator=rulings(**f))[0] for f in ({"impact": "presentation"}, {"verdict": "unproven"}))
    assert [(len(result.findings), len(result.appendix)) for result in (slight, unproven)] == [(0, 1), (0, 0)]
    assert "Not reported: unproven" in unproven.verdicts[0].reason


@pytest.mark.parametrize("rounds", [1, 2, 3])
def test_the_adjudicator_may_ask_for_more_until_the_rounds_run_out(rounds):
    asking = rulings(lookups=[{"tool": "read", "argument": "notes.md"}])
    result, asked = run(FILES | {"notes.md": "A remark."}, config={"rounds": rounds}, adjudicator=asking)
    shown = ["A remark." in inputs["code"] for name, inputs in asked if name == "adjudicator"]
    assert shown == [False] + [True] * (rounds - 1)
    assert (result.negotiation.stop_reason, result.findings[0].severity) == ("round_limit", "warning")


def test_without_the_hearing_only_the_finders_are_asked():
    result, asked = run(config={"rounds": 0})
    assert (len(asked), result.findings[0].severity, result.negotiation.stop_reason) == (2, "warning", "switched_off")


@pytest.mark.parametrize(
    ("files", "names", "search"),
    [(FILES, [], "All 1 first-party files were read."), (LARGE, ["clip"], "searched for `clip`"), (LARGE, [], None)],
)
def test_nothing_is_called_absent_without_a_search(files, names, search):
    absent = found(difference(type="code_omission", code=[], names=names))
    result, _ = run(files, config={"code_tokens": 1_000}, code_verifier=absent)
    assert [search in finding.trace[-1].text for finding in result.findings] == [True] * bool(search)
    assert result.claims[0].match == ("unfound" if search else "unchecked")


def test_code_that_a_finder_asks_for_settles_an_open_claim():
    def wanting(*arguments):
        return [{"tool": "read", "argument": argument} for argument in arguments]

    waiting = found(open=[STATED | {"reason": "Unseen.", "outside_source": None}], lookups=wanting("../secret"))
    claimer = in_turn(found(lookups=wanting("notes.md")), found(settled=[{"claim": "v1", "code": SQUARED}]))
    files = LARGE | {"notes.md": "A remark."}
    result, asked = run(files, config={"code_tokens": 1_000}, code_verifier=waiting, code_claimer=claimer)
    assert "read ../secret: no such file" in asked[1][1]["more"]
    assert "1|A remark." in asked[2][1]["more"]
    assert (len(asked[0][1]["code"]) <= 4_000, result.claims[0].match) == (True, "matched")
    assert "only searched" in result.notes[0]


@pytest.mark.parametrize("filtering", [True, False])
def test_the_filter_keeps_slight_silences_from_the_hearing(filtering):
    slight = found(difference(type="paper_omission", impact="presentation"))
    config = {"salience_filter": filtering}
    result, asked = run(config=config, code_verifier=found(), code_claimer=slight, adjudicator=rulings("c1"))
    assert (bool(asked[1][1]["anchors"]), len(result.findings), len(result.claims)) == (filtering, not filtering, 1)


@pytest.mark.parametrize("rounds", [0, 2])
def test_a_fault_that_a_rule_and_a_role_both_find_is_one_finding(rounds):
    fields = {"check": "code", "rule": "setting", "type": "conflict", "severity": "warning", "source": "rule"}
    by_rule = Finding(**fields, observation="o", suggestion="s", evidence=(IN_PAPER, IN_CODE))
    result, _ = run(rules=Result(findings=(by_rule,)), config={"rounds": rounds}, adjudicator=rulings("v1", "s1"))
    assert [(item.rule, item.claims) for item in result.findings] == [("setting", ("v1", "s1"))]


@pytest.mark.parametrize(
    ("ruled", "reported"), [(rulings("s1"), 1), (rulings("s1", verdict="refuted"), 0), (rulings(), 0)]
)
def test_an_unconfirmed_setting_is_a_finding_only_once_it_is_upheld(ruled, reported):
    row = SettingRow(name="power", stated="1", used="2", match="unchecked", paper=IN_PAPER, code=(IN_CODE,))
    result, _ = run(rules=Result(settings=(row,)), code_verifier=found(), adjudicator=ruled)
    assert (len(result.findings), result.appendix, len(result.claims)) == (reported, (), 1)
    assert [row.match for row in result.settings] == ["mismatch" if reported else "unchecked"]


def test_a_model_that_refuses_images_is_offered_them_once(monkeypatch):
    def verifier(inputs):
        if inputs["images"]:
            raise NoVisionError("text only")
        return found()

    monkeypatch.setattr(docket, "formula_images", lambda paper, near: [b"png"])
    assert [len(inputs["images"]) for _, inputs in run(code_verifier=verifier)[1]] == [1, 0, 0]
