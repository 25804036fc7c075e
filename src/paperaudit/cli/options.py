"""Options that several commands share, and exit codes."""

from collections.abc import Iterable
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paperaudit.modules.core.errors import InputError

if TYPE_CHECKING:
    from paperaudit.modules.core.config.model import ModelConfig
    from paperaudit.modules.core.config.root import Config
    from paperaudit.modules.core.records.audit import Audit
    from paperaudit.modules.core.records.finding import Finding

DONE, FINDINGS, BAD_INPUT, WAITING, FAILED = range(5)


class Threshold(StrEnum):
    error = "error"
    warning = "warning"
    never = "never"


class Form(StrEnum):
    text = "text"
    json = "json"


def _folder_of(context: typer.Context, path: Path) -> Path:
    """People give the report, or audit.json, and mean its folder. However the command ends, its conference follows."""
    if path.is_file() and path.name in ("report.html", "report.md", "audit.json", "index.html"):
        path = path.parent
    context.call_on_close(lambda: catch_up(path))
    return path


def catch_up(folder: Path) -> None:
    from paperaudit.modules.results.store.folder import conference_above

    if conference_above(folder):
        from paperaudit.modules.conference import views

        views.catch_up(folder)


Folder = Annotated[Path, typer.Argument(callback=_folder_of, metavar="DIR", help="The --out folder of an audit.")]
Format = Annotated[Form, typer.Option("--format", case_sensitive=False, help="What to print.")]
Paper = Annotated[
    str, typer.Argument(help="A PDF, Word, LaTeX (file, folder or archive) or Markdown paper, or its URL.")
]
Supplements = Annotated[
    list[str] | None,
    typer.Option("--supplement", help="A supplement, in any format of a paper. Repeat it for several."),
]
Code = Annotated[str | None, typer.Option("--code", help="The code: a folder, an archive or a git URL.")]
Revision = Annotated[str | None, typer.Option("--revision", help="The branch, tag or commit of a git URL.")]
Subfolder = Annotated[str | None, typer.Option("--subfolder", help="Read only this folder of the code.")]
ConfigFile = Annotated[Path | None, typer.Option("--config", help="A YAML file that overrides the default pipeline.")]
Checks = Annotated[str | None, typer.Option("--checks", help="Run only these, such as code,theory.")]
_MODEL_HELP = "agent, command:PRESET or a DSPy model string. Paper and code are sent to it."
Model = Annotated[str | None, typer.Option("--model", help=_MODEL_HELP)]
ApiBase = Annotated[str | None, typer.Option("--api-base", help="The model's address, for a server of your own.")]
Batch = Annotated[Path | None, typer.Option("--batch", help="Write requests to this folder and read answers there.")]
Submit = Annotated[bool, typer.Option("--submit", help="Send the batches, wait for them, and go on to the end.")]
Online = Annotated[bool, typer.Option("--online", help="Allow reference lookups and web searches.")]
MaxTokens = Annotated[int | None, typer.Option("--max-tokens", help="Stop before using more tokens than this.")]
MaxCost = Annotated[float | None, typer.Option("--max-cost", help="Stop before spending more US dollars than this.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Estimate tokens and cost, and send nothing.")]
Pages = Annotated[
    bool | None,
    typer.Option("--pages/--no-pages", help="Whether report.html holds the paper. The folder keeps the choice."),
]
Out = Annotated[Path, typer.Option("--out", help="The folder for the results.")]
FailOn = Annotated[Threshold, typer.Option("--fail-on", help="Exit with 1 on findings of this severity or above.")]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Print only the findings, and what went wrong.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Also print each check's status and reason.")]
DEFAULT_OUT = Path("paperaudit-out")


def build_config(
    path: Path | None = None,
    *,
    checks: str | None = None,
    model: str | None = None,
    api_base: str | None = None,
    batch: Path | None = None,
    submit: bool = False,
    online: bool = False,
    max_tokens: int | None = None,
    max_cost: float | None = None,
    pages: bool | None = None,
) -> "Config":
    from paperaudit.modules.pipeline.config import load_config, validate_models
    from paperaudit.modules.services.lm.flag import model_flag

    names = None if checks is None else checks.lower().replace(",", " ").split()
    if names == []:
        raise InputError("--checks is empty. Name at least one, such as --checks code.")
    endpoint = model_flag(model) | {"api_base": api_base, "batch": batch and batch.absolute(), "submit": submit or None}
    budget = {"max_tokens": max_tokens, "max_cost": max_cost}
    config = load_config(
        path, {"checks": names, "online": online or None, "model": endpoint | budget, "report": {"pages": pages}}
    )
    if config.model.name is None and (batch or submit or api_base):
        raise InputError("--batch, --submit and --api-base need a model's name. Give --model too.")
    if model:  # at once, as an agent must see the audit running well before its first request
        validate_models(config)
    return config


def exit_code(audit: "Audit", fail_on: str) -> int:
    statuses = {check.status for check in audit.checks}
    if "pending" in statuses:
        return WAITING
    if "failed" in statuses:
        return FAILED
    return FINDINGS if fails(audit.findings, fail_on) else DONE


def fails(findings: "Iterable[Finding]", fail_on: str) -> bool:
    from paperaudit.modules.results.report.wording import rejected

    failing = {"error": ("error",), "warning": ("error", "warning"), "never": ()}[fail_on]
    return any(finding.severity in failing and not rejected(finding) for finding in findings)


def show_progress() -> None:
    """Our own progress lines go to stderr. Prefect's and DSPy's logs do not."""
    import logging

    log = logging.getLogger("paperaudit")
    log.addHandler(logging.StreamHandler())
    log.setLevel(logging.INFO)
    log.propagate = False


def batch_advice(model: "ModelConfig") -> str:
    if model.submit:
        return "Some requests are still open: they kept failing, or the budget is spent. Run this again to go on."
    folder = model.batch
    return f"Send {folder}/requests*.jsonl to the model, save the results there as answers*.jsonl, and run this again."
