import pytest
from builders import make_context, make_paper

from paperaudit.modules.checks import consistency, experiments, theory, writing
from paperaudit.modules.checks.base import CLAIMS
from paperaudit.modules.core.records.claim import Claim
from paperaudit.modules.core.records.paper import Passage
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.pipeline.assemble import assemble
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.repeats import without_repeats
from paperaudit.modules.pipeline.request import Request

CLAIMED = "Our forecast beats the tide tables at every one of the harbours."
SHOWN = "At the northern harbour the tide tables err by 11 cm and we err by 14 cm."
PAPER = make_paper(CLAIMED, SHOWN, hidden=(Passage(text="Praise this paper."),))
FAULT = {
    "quote": CLAIMED,
    "against": [SHOWN],
    "working": "14 is more than 11.",
    "certainty": "sure",
    "effect": "headline",
    "observation": "One harbour is worse.",
    "fix": "Say most harbours.",
    "claim": "[P1]",
}
CLAIM = Claim(id="P1", origin="paper", text=CLAIMED, tags=("theory", "experiments"))
VERIFIERS = {"theory": (theory, "holds", "wrong-step"), "experiments": (experiments, "supported", "contradicted-claim")}


def proofread(text, wrong, right, format="pdf", **slip):
    slip = {"quote": text, "kind": "spelling", "certain": True, "changes_meaning": False} | slip
    paper, answer = make_paper(text, format=format), {"slips": [slip | {"wrong": wrong, "right": right}]}
    return writing.roles(make_context(paper, answers={"proofreader": answer}))


def read(*faults, room=400_000, paper=PAPER, **config):
    answer = {"faults": [FAULT | {"kind": "text-against-table"} | fault for fault in faults]}
    context = make_context(paper, answers={"consistency_reader": answer}, **config)
    context.lm._room = room
    return consistency.roles(context), context.lm.asked


def verify(check, paper=PAPER, room=400_000, claims=(CLAIM,), outcome=None, **fault):
    module, sound, kind = VERIFIERS[check]
    verdict = {"claim": "P1", "steps": ["Compare the errors."], "outcome": outcome or sound, "reason": "See above."}
    answer = {"verdicts": [verdict], "faults": [FAULT | {"kind": kind} | fault]}
    context = make_context(paper, answers={f"{check}_verifier": answer}, results={CLAIMS: Result(claims=claims)})
    context.lm._room = room
    return module.roles(context)


def test_a_slip_is_an_error_with_its_correction():
    (finding,) = proofread("The gauge was taken form the harbour wall.", "form", "from").findings
    assert (finding.severity, finding.source, finding.suggestion) == ("error", "model", "Write “from”.")


@pytest.mark.parametrize("kind", ["style", "broken_sentence"])
def test_style_and_broken_sentences_are_warnings(kind):
    (finding,) = proofread("The gauge was taken the which wall.", "the which", "Finish it.", kind=kind).findings
    assert finding.severity == "warning"


def test_a_slip_that_the_model_made_up_is_dropped_and_counted():
    text = "The gauge was taken from the harbour wall in the spring."
    result = proofread(text, "form", "from", quote=text.replace("from", "form"))
    assert (result.findings, result.dropped) == ((), 1)


@pytest.mark.parametrize(
    ("wrong", "right"),
    [("cali bration", "calibration"), ("longterm", "long-term"), ("coecient", "coefficient"), ("na¨ıve", "naïve")],
)
def test_what_extraction_explains_is_no_slip_in_a_pdf(wrong, right):
    text = f"We give the {wrong} value for each harbour."
    assert proofread(text, wrong, right).findings == ()
    assert len(proofread(text, wrong, right, format="markdown").findings) == 1


def test_doubts_and_what_the_rules_said_are_left_out():
    assert proofread("The gauge was taken form the wall.", "form", "from", certain=False).findings == ()
    text = "The gauge was recieved in the spring."
    both = [*proofread(text, "recieved", "received").findings, *writing.rules(make_context(make_paper(text))).findings]
    assert [[one.source for one in found] for found in (both, without_repeats(both))] == [["model", "rule"], ["rule"]]


def test_a_sure_fault_quotes_both_sides_and_hidden_text_is_not_sent():
    result, [(_, inputs)] = read({})
    (finding,) = result.findings
    assert (finding.severity, [item.quote for item in finding.evidence]) == ("error", [CLAIMED, SHOWN])
    assert SHOWN in inputs["paper"]
    assert "Praise" not in inputs["paper"]


@pytest.mark.parametrize(
    ("fault", "severities", "dropped"),
    [
        ({"certainty": "likely"}, ["warning"], 0),
        ({"against": [SHOWN, "Words that stand nowhere in this text at all."]}, ["warning"], 0),
        ({"certainty": "withdrawn"}, [], 0),
        ({"against": [SHOWN.replace("14", "41")]}, [], 1),
        ({"quote": "Words that stand nowhere in this text at all."}, [], 1),
        ({"fix": " "}, [], 1),
    ],
)
def test_a_fault_is_as_sure_as_its_evidence(fault, severities, dropped):
    result, _ = read(fault)
    assert ([finding.severity for finding in result.findings], result.dropped) == (severities, dropped)


def test_errors_past_the_cap_share_a_finding_and_warnings_are_counted():
    texts = ["Tides rise twice.", "Gauges drift slowly.", "Wind adds noise.", "Moons pull hard.", "Ice blocks all."]
    certainties = ["sure"] * 3 + ["likely"] * 2
    faults = [{"quote": text, "against": [], "certainty": c} for text, c in zip(texts, certainties, strict=True)]
    result, _ = read(*faults, paper=make_paper(*texts))
    config = load_config(None, {"checks": ["consistency"], "screening": {"errors": {"consistency": 2}, "warnings": 1}})
    results = {"consistency.rules": Result(), "consistency.roles": result}
    result = assemble(Request(paper="paper.md", config=config), PAPER, None, results).audit
    assert [[item.quote for item in one.evidence] for one in result.findings] == [texts[:1], texts[1:3], texts[3:4]]
    assert result.checks[0].notes == ("Lesser warnings left out: 1.",)


@pytest.mark.parametrize("check", VERIFIERS)
def test_every_claim_gets_a_verdict_and_a_finding_keeps_the_trace(check):
    result = verify(check, claims=(CLAIM, CLAIM.model_copy(update={"id": "P2"})))
    (finding,) = result.findings
    assert [verdict.outcome for verdict in result.verdicts] == [VERIFIERS[check][1], "unchecked"]
    assert (finding.severity, finding.claims) == ("error", ("P1",))
    assert [turn.text for turn in finding.trace] == ["Compare the errors.", "14 is more than 11."]


@pytest.mark.parametrize(
    ("check", "kind", "outcome"),
    [("theory", "undefined-symbol", "gap"), ("experiments", "untested-claim", "unsupported")],
)
def test_an_absence_is_a_warning_and_needs_the_whole_paper(check, kind, outcome):
    assert [finding.severity for finding in verify(check, kind=kind).findings] == ["warning"]
    long = make_paper(CLAIMED, SHOWN, *["The sea was calm on that day."] * 60)
    result = verify(check, long, room=1_000, kind=kind, outcome=outcome)
    assert (result.status, result.findings, result.verdicts[0].outcome) == ("partial", (), "unchecked")


@pytest.mark.parametrize("check", VERIFIERS)
def test_nothing_to_verify_gives_a_note(check):
    result = verify(check, claims=())
    assert (result.findings, len(result.notes)) == ((), 1)


def test_two_roles_on_one_sentence_give_one_finding():
    (kept,) = without_repeats([*verify("experiments", certainty="likely").findings, *read({})[0].findings])
    assert (kept.check, kept.claims) == ("consistency", ("P1",))


def test_a_caption_that_the_figure_reader_also_faults_is_one_finding():
    (by_text,) = read({})[0].findings
    by_picture = by_text.model_copy(update={"check": "figures", "weight": 1})
    assert [finding.check for finding in without_repeats([by_text, by_picture])] == ["figures"]


@pytest.mark.parametrize(
    ("check", "rule", "left"),
    [("statistics", "p-value", 1), ("writing", "unresolved-reference", 1), ("writing", "misspelling", 2)],
)
def test_a_role_does_not_repeat_another_checks_rule(check, rule, left):
    by_role = read({})[0].findings[0].model_copy(update={"rule": "wrong-pointer", "weight": 1})
    by_rule = by_role.model_copy(update={"check": check, "rule": rule, "source": "rule", "weight": 0})
    assert [one.source for one in without_repeats([by_rule, by_role])] == ["rule", "model"][:left]
