"""The paper's mathematics, derived again."""

from paperaudit.modules.checks.base import CLAIMS, Cap, Check, Context, Step
from paperaudit.modules.core.records.result import Result

_WANTED = "a theorem, derivation or mathematical statement. At most 10."


def roles(context: Context) -> Result:
    from paperaudit.modules.checks.shared.reviewing import Kinds, review
    from paperaudit.modules.checks.theory.theory_verifier import ROLE

    if not (context.claims("theory") or context.paper.equations):
        return Result(notes=("The paper has no equation or mathematical claim to derive.",))
    kinds = Kinds(
        provable={"wrong-step", "notation"},
        absences={"hidden-assumption", "undefined-symbol", "needs_assumption", "gap"},
    )
    return review(context, "theory", ROLE, kinds)


CHECK = Check(
    name="theory",
    level=2,
    steps=(Step("theory.roles", roles, needs=("model",), after=(CLAIMS,)),),
    claims=_WANTED,
    cap=lambda config: Cap(config.screening.errors.theory, config.screening.warnings),
    roles=("theory_verifier",),
)
