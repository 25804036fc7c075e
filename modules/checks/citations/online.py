"""Every reference looked up, and the outcomes as findings."""

from collections import Counter
from collections.abc import Sequence
from functools import partial

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.citations.findings import entry_quote
from paperaudit.modules.checks.citations.legibility import ILLEGIBLE, is_legible
from paperaudit.modules.checks.citations.matcher import Lookup, Matcher
from paperaudit.modules.core.concurrency import gather
from paperaudit.modules.core.records.evidence import UrlEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.services.lookup.catalogues import open_catalogues
from paperaudit.modules.services.lookup.web import Web


def look_up_all(context: Context) -> list[Lookup]:
    matcher = Matcher(open_catalogues(context.config, context.shared), Web(context.config, context.shared))
    lookups = gather(partial(matcher.look_up, reference) for reference in context.paper.references)
    if is_legible(context.paper):
        return lookups
    # A match can be trusted however the entry was read; a mismatch cannot.
    trusted = ("verified", "retracted")
    return [
        one if one.outcome in trusted else Lookup(one.reference, "unavailable", reason=ILLEGIBLE) for one in lookups
    ]


def result_of(context: Context, lookups: Sequence[Lookup]) -> Result:
    if not lookups:
        return Result(status="skipped", reason="no reference list was found")
    counts = Counter(lookup.outcome.replace("_", " ") for lookup in lookups)
    reasons = Counter(lookup.reason for lookup in lookups if lookup.outcome == "unavailable")
    outages = dict.fromkeys(outage for lookup in lookups for outage in lookup.outages)
    return Result(
        status="partial" if reasons else "ran",
        reason=f"{reasons.total()} of {len(lookups)} references could not be checked" if reasons else None,
        findings=tuple(finding for lookup in lookups if (finding := finding_of(context, lookup))),
        notes=(
            "References: " + ", ".join(f"{count} {outcome}" for outcome, count in counts.most_common()) + ".",
            *(f"{count} not checked: {reason}." for reason, count in reasons.most_common()),
            *(f"No answer from {outage}." for outage in outages),
        ),
    )


def finding_of(context: Context, lookup: Lookup) -> Finding | None:
    """Always a warning: catalogues have gaps and mistakes, and a retracted work may be cited on purpose."""
    reference, work = lookup.reference, lookup.work
    if lookup.outcome == "not_found":
        observation = f"No work titled “{reference.title}” was found in {lookup.reason}."
        suggestion, weight = "Check that the work exists as cited, and add its DOI or address.", 0.45
    elif work and lookup.outcome == "wrong_metadata":
        fields = " and ".join(lookup.faults)
        observation = f"The entry differs in its {fields}: {work.source} {'; it '.join(lookup.faults.values())}."
        suggestion, weight = f"Compare the entry with the linked record, and correct its {fields}.", 0.25
    elif work and lookup.outcome == "retracted" and "retract" not in reference.text.lower():
        observation = f"{work.source} marks “{work.title}” as retracted."
        suggestion, weight = "Cite another source, or say that this one was retracted.", 0.6
    else:
        return None
    if (quote := entry_quote(reference, context.anchors)) is None:
        return None
    return Finding(
        check="citations",
        rule=lookup.outcome,
        severity="warning",
        source="rule",
        observation=observation,
        suggestion=suggestion,
        evidence=(quote, UrlEvidence(url=work.url, quote=work.title)) if work else (quote,),
        weight=weight,
        impact="presentation",
    )
