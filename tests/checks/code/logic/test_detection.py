import pytest
from builders import make_context, make_paper, make_repo

from paperaudit.modules.checks.base import CLAIMS
from paperaudit.modules.checks.claims.extraction import extract_claims
from paperaudit.modules.checks.code.logic.detection import detect
from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.result import Result

PAPER = make_paper("The loss is the mean absolute error.", "We clip gradients at one.")
FILES = {"train.py": "def loss(y, t):\n    y = sigmoid(y)\n    return ((y - t) ** 2).mean()\n"}
SQUARED = {"path": "train.py", "line": 3, "quote": "return ((y - t) ** 2).mean()", "context": False}
SIGMOID = {"path": "train.py", "line": 2, "quote": "y = sigmoid(y)", "context": False}
OBJECTION = {"claim": "p1", "reason": "Too loose.", "sharpened": "It is an L1 loss.", "quote": "mean absolute error"}
LARGE = FILES | {f"part{n}.py": f"def helper{n}(x):\n" + "    x = x + offset\n" * 60 for n in range(20)}


def claim(quote, **fields):
    return {"quote": quote, "text": quote, "tags": ["code"], "category": "loss", "central": True} | {
        "outside_source": None,
        **fields,
    }


def check(match, *code):
    assessment = {"explanation": f"It is {match}.", "match": match, "code": list(code), "fix": "Use abs."}
    return {"claim": "p1", "assessment": assessment}


def verifier(*checks, requests=()):
    return {"checks": list(checks), "missed": [], "requests": list(requests)}


def ruling(*ids, **fields):
    defaults = {"defence": "None.", "verdict": "certain", "default_only": False, "impact": "major"}
    return {"ids": list(ids), "observation": "", "fix": ""} | defaults | fields


def rulings(*items, someone_elses=None):
    return {"rulings": list(items), "someone_elses": someone_elses}


def paper_check(name="c1", **fields):
    defaults = {"irrelevant_because": None, "quote": None, "explanation": "Unstated.", "match": "unfound", "fix": None}
    return {"claim": name} | defaults | fields


def run(files=FILES, rules=(), config=None, **answers):
    script = {
        "paper_claimer": {"claims": [claim("The loss is the mean absolute error")]},
        "code_verifier": verifier(check("mismatch", SQUARED)),
        "paper_negotiator": {"objections": [], "accepted": ["p1"]},
        "code_claimer": {"claims": []},
        "sceptic": rulings(ruling("f1"), ruling("f2")),
    } | answers
    results = {}
    context = make_context(PAPER, make_repo(files), script, results, code=config or {})
    context.results[CLAIMS] = extract_claims(context)
    return detect(context, Result(findings=tuple(rules))), context.lm.asked


def test_an_accepted_mismatch_is_an_error_with_both_quotes():
    result, _ = run()
    [finding] = result.findings
    assert (finding.type, finding.severity, finding.suggestion) == ("conflict", "error", "Use abs.")
    assert [item.quote.strip() for item in finding.evidence] == [
        "The loss is the mean absolute error",
        SQUARED["quote"],
    ]
    assert (result.negotiation.rounds, result.negotiation.stop_reason) == (1, "all_valid")


def test_a_claim_with_an_invented_quote_is_dropped_and_counted():
    context = make_context(PAPER, answers={"paper_claimer": {"claims": [claim("We use Adam"), claim("We clip")]}})
    result = extract_claims(context)
    assert ([item.text for item in result.claims], result.dropped) == (["We clip"], 1)


def test_a_verdict_with_invented_code_accuses_nobody():
    result, _ = run(code_verifier=verifier(check("mismatch", SQUARED | {"quote": "return huber(y, t)"})))
    assert (result.findings, result.claims[0].match, result.dropped) == ((), "unchecked", 1)


def test_an_objection_can_clear_a_claim():
    turns = iter([{"objections": [OBJECTION], "accepted": []}, {"objections": [], "accepted": ["p1"]}])
    result, asked = run(paper_negotiator=lambda _: next(turns), code_negotiator={"checks": [check("matched", SQUARED)]})
    assert (result.findings, result.claims[0].match) == ((), "matched")
    assert "It is an L1 loss." in dict(asked)["code_negotiator"]["verdicts"]


@pytest.mark.parametrize("rounds", [1, 2, 3])
def test_a_dispute_ends_at_the_round_limit_as_a_warning(rounds):
    result, asked = run(
        config={"rounds": rounds},
        paper_negotiator={"objections": [OBJECTION], "accepted": []},
        code_negotiator={"checks": [check("mismatch", SQUARED)]},
    )
    assert result.negotiation.model_dump() == {"rounds": rounds, "stop_reason": "round_limit", "disputed": ("p1",)}
    assert [name for name, _ in asked].count("code_negotiator") == rounds
    assert result.findings[0].severity == "warning"


def test_switched_off_roles_are_not_asked():
    result, asked = run(config={"rounds": 0, "sceptic": False})
    assert {name for name, _ in asked} == {"paper_claimer", "code_verifier", "code_claimer"}
    assert (len(result.findings), result.negotiation.stop_reason) == (1, "switched_off")


@pytest.mark.parametrize(
    ("fields", "severities"),
    [
        ({"verdict": "refuted"}, []),
        ({"verdict": "unproven"}, []),
        ({"impact": "none", "verdict": "likely"}, []),
        ({"impact": "none"}, ["warning"]),
        ({"verdict": "likely"}, ["warning"]),
        ({"default_only": True}, ["warning"]),
        ({"impact": "minor"}, ["warning"]),
    ],
)
def test_the_sceptic_removes_or_softens(fields, severities):
    result, _ = run(sceptic=rulings(ruling("f1", **fields)))
    assert [finding.severity for finding in result.findings] == severities
    assert ("Not reported" in result.verdicts[0].reason) == (not severities)


def test_an_omission_from_code_that_was_all_read_records_that():
    result, _ = run(code_verifier=verifier(check("unfound")))
    [finding] = result.findings
    assert (finding.type, finding.severity) == ("code_omission", "error")
    assert "All 1 first-party files were read." in [turn.text for turn in finding.trace]


def test_absence_from_a_large_repository_needs_a_search():
    result, asked = run(LARGE, config={"code_tokens": 1_000}, code_verifier=verifier(check("unfound")))
    assert (result.findings, result.claims[0].match) == ((), "unchecked")
    assert len(dict(asked)["code_verifier"]["code"]) < 4_400
    assert "only searched" in result.notes[0]


def test_a_role_may_search_but_not_leave_the_repository():
    wanted = [("grep", "abs|l1"), ("read", "../../etc/passwd"), ("read", "train.py:2-3")]
    requests = [{"tool": tool, "argument": argument, "claims": ["p1"]} for tool, argument in wanted]
    result, asked = run(
        LARGE, config={"code_tokens": 1_000}, code_verifier=verifier(check("unfound"), requests=requests)
    )
    follow_up = dict(asked)["code_verifier"]["code"]
    assert "read ../../etc/passwd: no such file" in follow_up
    assert "2|    y = sigmoid(y)" in follow_up
    assert "All 21 first-party files were searched for `abs|l1`." in [turn.text for turn in result.findings[0].trace]


def test_a_claim_that_defers_to_other_work_is_not_called_missing():
    deferring = {"claims": [claim("We clip gradients at one", outside_source="the recipe of [3]")]}
    result, _ = run(paper_claimer=deferring, code_verifier=verifier(check("unfound")))
    assert (result.findings, result.verdicts[0].reason) == ((), "needs the outside source: the recipe of [3]")


def from_code(*checks, **more):
    claims = [{"code": [code], "text": "It does more.", "category": "model"} for code in (SIGMOID, SQUARED)]
    return run(
        code_verifier=verifier(check("matched", SQUARED)),
        code_claimer={"claims": claims[: len(checks)]},
        paper_verifier={"checks": list(checks)},
        **more,
    )[0]


@pytest.mark.parametrize(
    ("fields", "types"),
    [
        ({}, ["paper_omission"]),
        ({"match": "mismatch", "quote": "mean absolute error"}, ["conflict"]),
        ({"match": "mismatch", "quote": "outputs are unbounded"}, []),
        ({"match": "matched"}, []),
        ({"irrelevant_because": "It is plumbing."}, []),
        ({"irrelevant_because": "It is tiny.", "match": "partial", "quote": "mean absolute error"}, ["conflict"]),
    ],
)
def test_the_codes_claims_are_typed_by_what_the_paper_says(fields, types):
    assert [finding.type for finding in from_code(paper_check(**fields)).findings] == types


def test_without_the_filter_an_irrelevant_detail_is_reported():
    result = from_code(paper_check(irrelevant_because="It is plumbing."), config={"salience_filter": False})
    assert len(result.findings) == 1


def test_minor_omissions_fold_into_one_finding():
    sceptic = rulings(ruling("f1", impact="minor"), ruling("f2", impact="minor"))
    [finding] = from_code(paper_check(), paper_check("c2"), sceptic=sceptic).findings
    assert (finding.rule, [item.line for item in finding.evidence]) == ("minor-paper-omissions", [2, 3])


def test_negligible_conflicts_fold_into_one_finding_with_both_sides():
    stated = {"match": "mismatch", "quote": "mean absolute error"}
    sceptic = rulings(ruling("f1", impact="none"), ruling("f2", impact="none"))
    [finding] = from_code(paper_check(**stated), paper_check("c2", **stated), sceptic=sceptic).findings
    assert (finding.rule, finding.severity) == ("minor-conflicts", "warning")
    assert [item.kind for item in finding.evidence] == ["paper", "code", "code"]


def test_someone_elses_code_gives_no_error_and_one_finding_for_its_omissions():
    sceptic = rulings(ruling("f1"), ruling("f2"), someone_elses="The README calls it unofficial.")
    result, _ = run(sceptic=sceptic)
    assert [finding.severity for finding in result.findings] == ["warning"]
    assert "calls it unofficial" in result.notes[-1]
    assert len(from_code(paper_check(), paper_check("c2"), sceptic=sceptic).findings) == 1


@pytest.mark.parametrize(("sceptic", "severity"), [(True, "error"), (False, "warning")])
def test_a_fault_that_a_rule_and_a_role_both_find_is_one_finding(sceptic, severity):
    evidence = (
        PaperEvidence(page=1, quote="mean absolute error"),
        CodeEvidence(path="train.py", line=3, end_line=3, quote=SQUARED["quote"]),
    )
    fields = {"check": "code", "rule": "setting", "type": "conflict", "severity": "warning", "source": "rule"}
    by_rule = Finding(**fields, observation="o", suggestion="s", evidence=evidence)
    result, _ = run(rules=[by_rule], config={"sceptic": sceptic}, sceptic=rulings(ruling("f2", "f1")))
    assert [(item.rule, item.claims, item.severity) for item in result.findings] == [("setting", ("p1",), severity)]
