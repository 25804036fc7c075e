"""The proofreader's slips as findings."""

import re
from unicodedata import normalize

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.shared.asking import ask_about_paper, result_of
from paperaudit.modules.checks.writing.proofreader import ROLE, Slip
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.result import Result

_LAYOUT = re.compile(r"[\s\-\u2010-\u2014_^`´¨˜ˆ\u0300-\u036f]")
"""Spaces, hyphens, marks of sub- and superscripts, and accents."""
_LIGATURE = re.compile(r"ff[il]?|f[il]")
_UNSURE = {"broken_sentence": "The sentence is broken at “{}”.", "style": "It is unclear what “{}” means."}
"""Extraction breaks sentences too, and style is a matter of taste, so these are warnings."""


def proofread(context: Context) -> Result:
    slips = [slip for answer in ask_about_paper(context, ROLE) for slip in answer.slips]
    findings = [_finding(context, slip) for slip in slips if slip.certain and not _is_artefact(context.paper, slip)]
    return result_of(findings)


def _is_artefact(paper: Paper, slip: Slip) -> bool:
    """Whether the correction changes nothing, or only what reading a PDF may have changed."""
    if paper.format != "pdf":
        return slip.wrong.split() == slip.right.split()
    wrong, right = (_LAYOUT.sub("", normalize("NFKD", text)).replace("ı", "i") for text in (slip.wrong, slip.right))
    return wrong == right or (bool(wrong) and wrong == _LIGATURE.sub("", right))


def _finding(context: Context, slip: Slip) -> Finding | None:
    wrong, right = " ".join(slip.wrong.split()), slip.right.strip()
    quote = context.anchors.find(slip.quote)
    # Anchoring forgives a changed letter, and here that letter is the whole accusation.
    if not (quote and wrong and re.search(rf"(?<!\w){re.escape(wrong)}(?!\w)", quote.quote)):
        return None
    if slip.kind in _UNSURE:
        observation, suggestion = _UNSURE[slip.kind].format(wrong), right or "Reword it."
    elif right:
        observation, suggestion = f"“{wrong}” should be “{right}”.", f"Write “{right}”."
    else:
        observation, suggestion = f"“{wrong}” does not belong here.", "Delete it."
    return Finding(
        check="writing",
        rule=slip.kind.replace("_", "-"),
        subject=wrong,
        severity="warning" if slip.kind in _UNSURE else "error",
        source="model",
        observation=observation,
        suggestion=suggestion,
        evidence=(quote,),
        weight=0.2 if slip.changes_meaning and slip.kind != "style" else 0.1,
    )
