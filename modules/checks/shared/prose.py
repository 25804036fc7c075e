"""The running text that rules read, and how they quote it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.evidence import PaperEvidence
from paperaudit.modules.core.records.finding import Finding, Impact, Severity
from paperaudit.modules.core.records.paper import Paper

_PROSE = ("title", "heading", "sentence", "caption", "footnote")
_WORDS_AROUND = 6
_QUOTATION = re.compile(r"“[^”]*”?|``.*?''|`[^`]*`|\"[^\"]*\"|(?<!\w)‘[^’]*’")


def prose(paper: Paper) -> Iterator[tuple[int, str]]:
    """Each passage of the authors' own wording, with its index."""
    return ((index, passage.text) for index, passage in enumerate(paper.passages) if passage.kind in _PROSE)


def is_quoted(match: re.Match[str]) -> bool:
    """Words in quotation marks are shown as found, mistakes included."""
    return any(quoted.start() <= match.start() < quoted.end() for quoted in _QUOTATION.finditer(match.string))


def around(anchors: PaperAnchors, index: int, match: re.Match[str]) -> PaperEvidence:
    """The match with a few words on each side."""
    text, start, end = match.string, match.start(), match.end()
    for _ in range(_WORDS_AROUND + 1):
        start = max(text.rfind(" ", 0, start), 0)
        end = after if (after := text.find(" ", end + 1)) >= 0 else len(text)
    return anchors.cite(index, start, end)


@dataclass(frozen=True)
class Rule:
    """What all the findings of one rule share."""

    check: str
    name: str
    severity: Severity
    weight: float
    impact: Impact = "presentation"

    def finding(self, subject: str, observation: str, suggestion: str, *evidence: PaperEvidence) -> Finding:
        return Finding(
            check=self.check,
            rule=self.name,
            subject=subject,
            severity=self.severity,
            source="rule",
            observation=observation,
            suggestion=suggestion,
            evidence=evidence,
            weight=self.weight,
            impact=self.impact,
        )

    def listing(self, subject: str, observation: str, suggestion: str, *places: PaperEvidence) -> Finding:
        """One finding for a fault that stands in several places."""
        return self.finding(subject, observation, suggestion, *places).model_copy(update={"several": len(places) > 1})
