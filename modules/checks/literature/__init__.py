"""Novelty claims, cited facts and baseline results against the sources that a search returns."""

from paperaudit.modules.checks.base import CLAIMS, Check, Context, Step
from paperaudit.modules.core.records.result import Result

_WANTED = "a claim of novelty, or a fact or baseline result credited to other work. At most 8."


def verify_claims(context: Context) -> Result:
    from paperaudit.modules.checks.literature.verify import verify_literature

    return verify_literature(context)


CHECK = Check(
    name="literature",
    level=2,
    steps=(Step("literature.roles", verify_claims, needs=("model", "lookups"), after=(CLAIMS,)),),
    claims=_WANTED,
    roles=("literature_searcher", "literature_verifier"),
)
