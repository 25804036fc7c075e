"""The paper's conclusions against the experiments that it reports."""

from paperaudit.modules.checks.base import CLAIMS, Cap, Check, Context, Step
from paperaudit.modules.core.records.result import Result

_WANTED = "a conclusion that the paper draws from its results, or a headline number. At most 12."


def roles(context: Context) -> Result:
    from paperaudit.modules.checks.experiments.experiments_verifier import ROLE
    from paperaudit.modules.checks.shared.reviewing import Kinds, review

    if not context.claims("experiments"):
        return Result(notes=("The paper draws no conclusion from experiments.",))
    kinds = Kinds(
        provable={"contradicted-claim"},
        two_sided={"contradicted-claim"},
        absences={"untested-claim", "missing-ablation", "missing-baseline", "unsupported"},
    )
    return review(context, "experiments", ROLE, kinds)


CHECK = Check(
    name="experiments",
    level=2,
    steps=(Step("experiments.roles", roles, needs=("model",), after=(CLAIMS,)),),
    claims=_WANTED,
    cap=lambda config: Cap(config.screening.errors.experiments, config.screening.warnings),
    roles=("experiments_verifier",),
)
