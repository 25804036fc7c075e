"""A claim on its way through the code check."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from paperaudit.modules.checks.code.roles.citing import Assessment, CodeQuote
from paperaudit.modules.core.anchors.code import find_code
from paperaudit.modules.core.records.claim import Claim, Match, Verdict
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence, PaperEvidence
from paperaudit.modules.core.records.finding import DiscrepancyType, Turn
from paperaudit.modules.core.records.repo import Repo


@dataclass
class Case:
    claim: Claim
    match: Match = "unchecked"
    explanation: str = "the model gave no verdict"
    fix: str = ""
    paper: list[PaperEvidence] = field(default_factory=list)
    code: list[CodeEvidence] = field(default_factory=list)
    trace: list[Turn] = field(default_factory=list)
    search: str = ""
    """How an absence was established. Without it, nothing is called absent."""
    disputed: bool = False
    dismissed: str = ""
    """Why it is not reported although it did not match."""
    dropped: int = 0

    @classmethod
    def of(cls, claim: Claim) -> "Case":
        paper = [item for item in claim.evidence if isinstance(item, PaperEvidence)]
        return cls(claim, paper=paper, code=[item for item in claim.evidence if isinstance(item, CodeEvidence)])

    @property
    def type(self) -> DiscrepancyType | None:
        if self.match in ("partial", "mismatch"):
            return "conflict"
        if self.match == "unfound":
            return "code_omission" if self.claim.origin == "paper" else "paper_omission"
        return None

    def assess(self, speaker: str, assessment: Assessment, repo: Repo) -> None:
        """Take a verdict from the code's side. It counts only with a quote that is really there."""
        self.code = anchored_code(repo, assessment.code)
        self.dropped += sum(find_code(repo, item.path, item.quote) is None for item in assessment.code)
        self.settle(speaker, assessment.match, assessment.explanation, assessment.fix)
        if not self.code and self.match in ("matched", "partial", "mismatch"):
            self.give_up("the model's quote is not in the code")

    def settle(self, speaker: str, match: Match, explanation: str, fix: str | None) -> None:
        self.match, self.explanation, self.fix = match, explanation, fix or ""
        self.trace.append(Turn(speaker=speaker, text=f"{match}: {explanation}"))

    def give_up(self, reason: str) -> None:
        self.match, self.explanation = "unchecked", reason

    def text(self) -> str:
        """The case as a negotiator reads it."""
        lines = [f"[{self.claim.id}] {self.claim.text}", *(f"{turn.speaker}: {turn.text}" for turn in self.trace)]
        return "\n".join([*lines, evidence_text(self.code)]).strip()

    def record(self) -> tuple[Claim, Verdict]:
        evidence = tuple(dict.fromkeys([*self.claim.evidence, *self.paper, *self.code]))
        reason = f"{self.explanation} Not reported: {self.dismissed}" if self.dismissed else self.explanation
        verdict = Verdict(claim=self.claim.id, check="code", outcome=self.match, reason=reason, trace=tuple(self.trace))
        return self.claim.model_copy(update={"match": self.match, "evidence": evidence}), verdict


def anchored_code(repo: Repo, quotes: Iterable[CodeQuote]) -> list[CodeEvidence]:
    """The quotes that are really there. Context stays context only beside lines that decide something."""
    found = [(place, item.context) for item in quotes if (place := find_code(repo, item.path, item.quote, item.line))]
    deciding = [place for place, context in found if not context]
    around = [as_context(place) for place, context in found if context]
    return list(dict.fromkeys([*deciding, *around] if deciding else [place for place, _ in found]))


def as_context(evidence: CodeEvidence) -> CodeEvidence:
    return evidence.model_copy(update={"role": "context"})


def evidence_text(evidence: Iterable[Evidence]) -> str:
    lines = []
    for item in evidence:
        if isinstance(item, PaperEvidence):
            lines.append(f"paper: “{item.quote}”")
        elif isinstance(item, CodeEvidence):
            lines.append(f"{item.path}:{item.line}: {item.quote.strip()}")
    return "\n".join(lines)
