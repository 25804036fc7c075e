"""The proofreader's slips as findings."""

import re

from paperaudit.modules.checks.interface import Context
from paperaudit.modules.records.finding import Finding
from paperaudit.modules.records.result import Result
from paperaudit.modules.roles.proofreader import ROLE, Slip
from paperaudit.modules.screening.asking import ask_about_paper, result_of

_UNSURE = {"broken_sentence": "The sentence is broken at “{}”.", "style": "It is unclear what “{}” means."}
"""Extraction breaks sentences too, and style is a matter of taste, so these are warnings."""


def proofread(context: Context) -> Result:
    slips = [slip for answer in ask_about_paper(context, ROLE) for slip in answer.slips]
    findings = [_finding(context, slip) for slip in slips if slip.certain and slip.wrong.split() != slip.right.split()]
    return result_of(context, "writing", findings)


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
