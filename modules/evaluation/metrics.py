"""A method's figures over many pairs."""

from collections import Counter
from collections.abc import Iterable, Sequence
from math import sqrt
from statistics import median

from paperaudit.modules.core.records.base import Record
from paperaudit.modules.evaluation.records import Outcome, Sought

_Z = 1.96


class Share(Record):
    count: int
    of: int

    @property
    def value(self) -> float | None:
        return self.count / self.of if self.of else None

    @property
    def interval(self) -> tuple[float, float] | None:
        """Wilson's, at 95%. It takes the cases as independent, which those of one paper are not."""
        if self.value is None:
            return None
        spread = _Z * sqrt(self.value * (1 - self.value) / self.of + _Z**2 / (4 * self.of**2))
        centre, scale = self.value + _Z**2 / (2 * self.of), 1 + _Z**2 / self.of
        return max((centre - spread) / scale, 0), min((centre + spread) / scale, 1)


class Scores(Record):
    method: str
    pairs: int
    recall: Share
    recall_with_appendix: Share
    recall_top5: Share
    recall_top10: Share
    precision: Share
    """Known discrepancies found, among those and the wrong or trivial findings. Other valid ones count neither way."""
    noise: Share
    """Wrong or trivial findings among all."""
    worth_acting_on: Share
    wrong_errors: Share
    results_agreed: Share
    """Of the findings rated `results`, those that the judge rates so too."""
    recall_by_type: dict[str, Share]
    findings_per_paper: float
    median_tokens: float
    tokens_by_role: dict[str, float]
    """The mean for a paper."""

    @property
    def f1(self) -> float | None:
        recall, precision = self.recall.value, self.precision.value
        if recall is None or precision is None:
            return None
        return 2 * recall * precision / (recall + precision) if recall else 0


def score_methods(outcomes: Iterable[Outcome]) -> list[Scores]:
    """Pairs that could not be read or judged are left out, for all methods alike."""
    counted = [outcome for outcome in outcomes if outcome.status in ("judged", "failed")]
    methods = dict.fromkeys(outcome.method for outcome in counted)
    return [_scores(method, [outcome for outcome in counted if outcome.method == method]) for method in methods]


def _scores(method: str, outcomes: Sequence[Outcome]) -> Scores:
    sought = [item for outcome in outcomes for item in outcome.references]
    findings = [item for outcome in outcomes for item in outcome.findings]
    errors = [item for item in findings if item.severity == "error"]
    weighty = [item for item in findings if item.impact == "results"]
    recall, noise = _recall(sought), sum(item.grade in ("wrong", "trivial") for item in findings)
    tokens: Counter[str] = Counter()
    for call in (call for outcome in outcomes for call in outcome.calls):
        tokens[call.role] += call.input_tokens + call.output_tokens
    kinds = sorted({item.type for item in sought if item.type})
    return Scores(
        method=method,
        pairs=len(outcomes),
        recall=recall,
        recall_with_appendix=Share(count=sum(bool(item.rank or item.in_appendix) for item in sought), of=len(sought)),
        recall_top5=_recall(sought, 5),
        recall_top10=_recall(sought, 10),
        worth_acting_on=Share(count=len(findings) - noise, of=len(findings)),
        results_agreed=Share(count=sum(item.affects_results for item in weighty), of=len(weighty)),
        precision=Share(count=recall.count, of=recall.count + noise),
        noise=Share(count=noise, of=len(findings)),
        wrong_errors=Share(count=sum(item.grade == "wrong" for item in errors), of=len(errors)),
        recall_by_type={kind: _recall([item for item in sought if item.type == kind]) for kind in kinds},
        findings_per_paper=len(findings) / len(outcomes),
        median_tokens=median(outcome.tokens for outcome in outcomes),
        tokens_by_role={role: total / len(outcomes) for role, total in tokens.most_common()},
    )


def _recall(sought: Sequence[Sought], within: float = float("inf")) -> Share:
    return Share(count=sum(item.rank is not None and item.rank <= within for item in sought), of=len(sought))
