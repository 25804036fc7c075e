"""A claim on its way through the code check."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from paperaudit.modules.checks.code.roles.citing import CodeQuote
from paperaudit.modules.core.anchors.code import find_code
from paperaudit.modules.core.records.claim import Claim, Match, Verdict
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence, PaperEvidence
from paperaudit.modules.core.records.finding import DiscrepancyType, Finding, Impact, Turn
from paperaudit.modules.core.records.repo import Repo


@dataclass(eq=False)
class Case:
    claim: Claim
    explanation: str
    match: Match = "unchecked"
    type: DiscrepancyType | None = None
    """Set while it is a candidate for a finding."""
    impact: Impact = "reimplementation"
    fix: str = ""
    code: list[CodeEvidence] = field(default_factory=list)
    names: list[str] = field(default_factory=list)
    """Identifiers whose uses bear on it."""
    search: str = ""
    """How an absence was established. Without it, nothing is called absent."""
    by_rule: Finding | None = None
    setting: str | None = None
    """The name of the settings table's row that it came from."""
    defence: list[Evidence] = field(default_factory=list)
    """The anchored quotes of the defence."""
    trace: list[Turn] = field(default_factory=list)

    @property
    def paper(self) -> list[PaperEvidence]:
        return [item for item in self.claim.evidence if isinstance(item, PaperEvidence)]

    @property
    def evidence(self) -> list[Evidence]:
        return [*self.paper, *self.code]

    def say(self, speaker: str, text: str) -> None:
        self.trace.append(Turn(speaker=speaker, text=text))

    def close(self, match: Match, reason: str) -> None:
        """It will not be reported."""
        self.type, self.match, self.explanation = None, match, reason

    def record(self) -> tuple[Claim, Verdict]:
        evidence = tuple(dict.fromkeys([*self.claim.evidence, *self.code]))
        verdict = Verdict(
            claim=self.claim.id, check="code", outcome=self.match, reason=self.explanation, trace=tuple(self.trace)
        )
        return self.claim.model_copy(update={"match": self.match, "evidence": evidence}), verdict


def anchored_code(repo: Repo, quotes: Iterable[CodeQuote]) -> list[CodeEvidence]:
    """The quotes that are really there. Context stays context only beside lines that decide something."""
    found = [(place, item.context) for item in quotes if (place := find_code(repo, item.path, item.quote, item.line))]
    deciding = [place for place, context in found if not context]
    around = [as_context(place) for place, context in found if context]
    return list(dict.fromkeys([*deciding, *around] if deciding else [place for place, _ in found]))


def as_context(evidence: CodeEvidence) -> CodeEvidence:
    return evidence.model_copy(update={"role": "context"})


def evidence_text(evidence: Iterable[Evidence], code_quotes: bool = True) -> str:
    """A request that shows the cited lines anyway needs only their places."""
    lines = []
    for item in evidence:
        if isinstance(item, PaperEvidence):
            lines.append(f"paper: “{item.quote}”")
        elif isinstance(item, CodeEvidence):
            lines.append(f"{item.path}:{item.line}" + (f": {item.quote.strip()}" if code_quotes else ""))
    return "\n".join(lines)
