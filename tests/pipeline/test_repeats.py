from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.pipeline.repeats import without_repeats

TEXT = PaperEvidence(page=1, quote="We train for 200 epochs with a batch of 64.")
TABLE = PaperEvidence(page=2, quote="Epochs | 300")


def code(line):
    return CodeEvidence(path="train.py", line=line, end_line=line, quote="x = 300")


def finding(check, *evidence, observation="It says 200 and 300.", source="model", **fields):
    fixed = {"rule": "x", "severity": "warning", "suggestion": "Mend it."}
    return Finding(check=check, evidence=evidence, observation=observation, source=source, **fixed | fields)


def test_the_code_checks_finding_takes_in_another_checks_on_the_same_words():
    (kept,) = without_repeats([finding("consistency", TEXT, TABLE, severity="error"), finding("code", TEXT, code(3))])
    assert (kept.check, [turn.speaker for turn in kept.trace]) == ("code", ["consistency check"])


def test_readers_who_accuse_either_side_agree_only_if_they_name_the_same_value():
    by_code = finding("code", TEXT, code(3))
    assert len(without_repeats([by_code, finding("consistency", TABLE, TEXT)])) == 1
    assert len(without_repeats([by_code, finding("consistency", TABLE, TEXT, observation="A row is missing.")])) == 2


def test_one_sentence_against_two_places_in_the_code_is_two_faults():
    by_rule = finding("code", TEXT, code(3), source="rule")
    assert len(without_repeats([by_rule, finding("code", TEXT, code(9))])) == 2
    assert len(without_repeats([by_rule, finding("code", TEXT, code(3))])) == 1


def test_it_looks_inside_a_list_of_faults():
    again = finding("experiments", TEXT, observation="Wrong.")
    listing = finding("consistency", TABLE, TEXT, source="rule")
    assert len(without_repeats([listing, again])) == 2
    assert len(without_repeats([listing.model_copy(update={"several": True}), again])) == 1
