"""The paper's claims, extracted once and routed to the verifiers by their tags."""

from paperaudit.modules.checks.interface import CLAIMS, Context, Step
from paperaudit.modules.records.result import Result

LEVEL = 1


def extract(context: Context) -> Result:
    from paperaudit.modules.dude.extraction import extract_claims

    return extract_claims(context)


STEPS = (Step(CLAIMS, extract, needs=("model",)),)
