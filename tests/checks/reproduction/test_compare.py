import pytest
from hypothesis import given
from hypothesis import strategies as st

from paperaudit.modules.checks.reproduction.comparing.compare import compare
from paperaudit.modules.checks.reproduction.comparing.readings import read_target
from paperaudit.modules.core.records.evidence import PaperEvidence
from paperaudit.modules.core.records.plan import PlanEntry, Target


def judged(value, output, name="accuracy", entry=None, **fields):
    target = Target(**{"label": name} | fields, name=name, value=value, evidence=PaperEvidence(quote=value))
    readings = read_target(target, "run.log", output.split("\n"))
    return compare(target, readings, PlanEntry(id="e", title="e", **entry or {}), tolerance=0.01)


@pytest.mark.parametrize(
    ("value", "output", "fields", "verdict"),
    [
        ("91.5", "accuracy: 0.91538", {}, "pass"),
        ("0.915", "Accuracy = 91.5%", {}, "pass"),
        ("91.5", "accuracy: 90.9", {}, "pass"),
        ("91.5", "accuracy: 89.0", {}, "warning"),
        ("91.5", "accuracy: 80.0", {}, "error"),
        ("80.0", "accuracy: 95.0", {}, "warning"),
        ("91.5", "accuracy: 88.0", {"spread": 2.0}, "pass"),
        ("91.5", "accuracy: 88.0", {"spread": 0.2}, "error"),
        ("91.5", "accuracy: 90.9", {"baseline": 91.0}, "error"),
        ("91.5", "accuracy: 80.0", {"entry": {"shortened": True}}, None),
        ("91.5", "accuracy: 80.0", {"certain": False}, "warning"),
        ("91.5", "accuracy: nan", {}, None),
        ("91.5", "val_accuracy: 80.0", {}, None),
        ("91.5", "accuracy: 91.5\naccuracy: 80.0", {}, None),
        ("91.5", "A accuracy: 91.5\nB accuracy: 80.0", {"line_has": "A"}, "pass"),
        ("91.5", "3 91.5 accuracy 7", {"position": -1}, "pass"),
        ("37", "loss 3.7e-02", {"name": "loss", "scale": 1000}, "pass"),
        ("37", "loss 3.7e-02", {"name": "loss", "certain": False}, None),
        ("0.037", "loss 37", {"name": "loss"}, "warning"),
        ("0.50", "loss tensor(0.70)", {"name": "loss", "entry": {"mode": "training"}}, "warning"),
        ("1.2", "time: 9.9", {"name": "time"}, None),
        ("−0.35", "correlation: -0.351", {"name": "correlation"}, "pass"),
        ("1,234.5", "reward: 1234.5", {"name": "reward"}, "pass"),
    ],
)
def test_verdicts(value, output, fields, verdict):
    assert judged(value, output, **fields).verdict == verdict


@given(st.floats(-1e6, 1e6), st.integers(0, 6), st.sampled_from(["{}", "{:.8e}", "{:.7f}"]))
def test_a_number_passes_against_its_own_rounding(number, digits, form):
    number = round(number, 2)
    assert judged(f"{number:.{digits}f}", f"score: {form.format(number)}", name="score").verdict == "pass"


@given(st.text("0123456789.,eE-+%− naif:\n", max_size=30), st.integers(-2, 2))
def test_any_output_is_read_and_a_shortened_run_never_accuses(text, position):
    comparison = judged("91.5", f"accuracy {text}", entry={"shortened": True}, position=position)
    assert comparison.verdict in ("pass", None)
    assert comparison.evidence is None or comparison.evidence.quote in f"accuracy {text}"


def test_a_long_row_is_quoted_in_whole_numbers():
    row = "wine," + ",".join(["0.43048000000000003"] * 40)
    quote = judged("0.43", row, name="wine", position=20).evidence.quote
    assert len(quote) < len(row)
    assert set(quote.strip(",").split(",")) == {"0.43048000000000003"}
