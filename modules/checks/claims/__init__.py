"""The paper's claims, extracted once and routed to the verifiers by their tags."""

from paperaudit.modules.checks.base import CLAIMS, Check, Context, Step
from paperaudit.modules.core.records.result import Result


def extract(context: Context) -> Result:
    from paperaudit.modules.checks.claims.extraction import extract_claims

    return extract_claims(context)


CHECK = Check(
    name="claims",
    level=1,
    steps=(Step(CLAIMS, extract, needs=("model",)),),
    roles=("paper_claimer",),
)
