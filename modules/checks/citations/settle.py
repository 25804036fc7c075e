"""Ambiguous lookups, put to a model. It chooses among fetched records and can add nothing of its own."""

from dataclasses import replace

from paperaudit.modules.checks.base import Context
from paperaudit.modules.checks.citations.compare import Field
from paperaudit.modules.checks.citations.matcher import Lookup
from paperaudit.modules.checks.citations.online import look_up_all, result_of
from paperaudit.modules.checks.citations.reference_judge import ROLE, Ruling
from paperaudit.modules.core.records.result import Result
from paperaudit.modules.services.lm.fitting import packed, shrinking


def settle_lookups(context: Context) -> Result:
    lookups = look_up_all(context)  # from the cache, which the step before has filled
    cases = [_case(number, lookup) for number, lookup in enumerate(lookups) if lookup.candidates]

    def ask(room: int) -> list[Ruling]:
        questions = [{"cases": "\n\n".join(group)} for group in packed(cases, len, room)]
        return [ruling for answer in context.models.ask_all(ROLE, questions) for ruling in answer.rulings]

    rulings = {one.case: one for one in shrinking(context.models.room(ROLE), sum(map(len, cases)), ask)}
    settled = [
        _settled(lookup, rulings[number]) if lookup.candidates and number in rulings else lookup
        for number, lookup in enumerate(lookups)
    ]
    result = result_of(context, settled)
    changed = [new for old, new in zip(lookups, settled, strict=True) if new != old]
    by_model = result_of(context, changed).findings
    findings = tuple(one.model_copy(update={"source": "model"}) if one in by_model else one for one in result.findings)
    # The notes of the lookups stand beside these, so only what has changed is said again.
    notes = (f"A model settled {len(changed)} of {len(cases)} ambiguous lookups. {result.notes[0]}",) if changed else ()
    return Result(findings=findings, notes=notes) if lookups else result


def _case(number: int, lookup: Lookup) -> str:
    records = [
        f"  record {index}: {', '.join(one.work.authors[:12])}. {one.work.title}. "
        f"{one.work.venue or 'No venue'}, {one.work.year}. ({one.work.source})"
        for index, one in enumerate(lookup.candidates, 1)
    ]
    return "\n".join([f"case {number}: {lookup.reference.text}", *records])


def _settled(lookup: Lookup, ruling: Ruling) -> Lookup:
    if ruling.record is None or not 1 <= ruling.record <= len(lookup.candidates):
        if lookup.outcome == "wrong_metadata":
            return Lookup(lookup.reference, "unavailable", reason="only other works of a similar title were found")
        return lookup
    chosen = lookup.candidates[ruling.record - 1]
    if chosen.work.retracted:
        return Lookup(lookup.reference, "retracted", chosen.work)
    # A field is wrong only if the program and the model both find it so.
    faults: dict[Field, str] = {name: how for name, how in chosen.faults.items() if name in ruling.wrong}
    if "identifier" in lookup.faults:
        faults["identifier"] = lookup.faults["identifier"]
    return replace(lookup, outcome="wrong_metadata" if faults else "verified", work=chosen.work, faults=faults)
