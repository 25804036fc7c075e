"""Running one step, and turning whatever stops it into a result."""

from collections.abc import Mapping
from dataclasses import replace

from paperaudit.modules.checks.base import Context, Need, Step
from paperaudit.modules.core.errors import InputError, ModelError, PendingError, UnavailableError
from paperaudit.modules.core.records.result import Result

DONE = ("ran", "partial")
_NEEDS = {
    "code": "the code (--code)",
    "model": "a model (--model)",
    "lookups": "lookups (--online)",
    "pdf": "a PDF",
    "folder": "`paperaudit audit`",
}


def run_step(step: Step, context: Context, results: Mapping[str, Result]) -> Result:
    """Only InputError passes: a bad key, say, would fail every other step too."""
    if blocked := obstacle(step, context, results):
        return blocked
    lm = context.lm.for_step(step.name) if context.lm else None
    given = {name: results[name] for name in (*step.after, *step.prefers)}
    try:
        result = step.run(replace(context, lm=lm, results=given))
    except InputError:
        raise
    except PendingError as error:
        result = Result(status="pending", reason=str(error))
    except (ModelError, UnavailableError) as error:
        result = Result(status="failed", reason=str(error))
    except Exception as error:
        result = Result(status="failed", reason=f"internal error: {type(error).__name__}: {error}")
    return result.model_copy(update={"calls": lm.calls}) if lm else result


def unmet_needs(step: Step, context: Context) -> list[Need]:
    met = {
        "code": context.repo is not None,
        "model": context.lm is not None,
        "lookups": context.config.online,
        "pdf": context.paper.format == "pdf",
        "folder": context.out is not None,
    }
    return [need for need in step.needs if not met[need]]


def obstacle(step: Step, context: Context, results: Mapping[str, Result]) -> Result | None:
    """The result of a step that cannot run, or None if it can."""
    if unmet := unmet_needs(step, context):
        return Result(status="skipped", reason=f"needs {' and '.join(_NEEDS[need] for need in unmet)}")
    for name in (*step.after, *step.prefers):
        earlier = results[name]
        if earlier.status == "pending" or (name in step.after and earlier.status not in DONE):
            reason = f"{name} failed: {earlier.reason}" if earlier.status == "failed" else earlier.reason
            return Result(status=earlier.status, reason=reason)
    return None
