"""The proofreader's slips as findings."""

from paperaudit.modules.checks.interface import Context
from paperaudit.modules.records.finding import Finding
from paperaudit.modules.records.result import Result
from paperaudit.modules.roles.proofreader import ROLE, Slip
from paperaudit.modules.screening.asking import ask_about_paper, result_of


def proofread(context: Context) -> Result:
    slips = [slip for answer in ask_about_paper(context, ROLE) for slip in answer.slips]
    findings = [_finding(context, slip) for slip in slips if slip.wrong.split() != slip.right.split()]
    return result_of(context, findings, most=3, warnings=1)


def _finding(context: Context, slip: Slip) -> Finding | None:
    wrong, right = " ".join(slip.wrong.split()), slip.right.strip()
    quote = context.anchors.find(slip.quote)
    # Anchoring forgives a changed letter, and here that letter is the whole accusation.
    if not (quote and wrong and wrong in quote.quote):
        return None
    observation = {
        "spelling": f"“{wrong}” is mistyped.",
        "grammar": f"“{wrong}” is not grammatical here.",
        "broken_sentence": f"The sentence is broken at “{wrong}”.",
        "style": f"It is unclear what “{wrong}” means.",
    }[slip.kind]
    replacement = f"Write “{right}”." if right else f"Delete “{wrong}”."
    return Finding(
        check="writing",
        rule=slip.kind.replace("_", "-"),
        subject=wrong,
        severity="warning" if slip.kind == "style" else "error",
        source="model",
        observation=observation,
        suggestion=right if right and slip.kind == "broken_sentence" else replacement,
        evidence=(quote,),
        weight=0.2 if slip.changes_meaning and slip.kind != "style" else 0.1,
    )
