"""`audit`: every check, as a Prefect flow."""

import sys
from typing import TYPE_CHECKING

import typer

from paperaudit.cli import options

if TYPE_CHECKING:
    from paperaudit.modules.pipeline.request import Request

app = typer.Typer()


@app.command()
def audit(
    paper: options.Paper,
    supplement: options.Supplements = None,
    code: options.Code = None,
    revision: options.Revision = None,
    subfolder: options.Subfolder = None,
    model: options.Model = None,
    api_base: options.ApiBase = None,
    batch: options.Batch = None,
    submit: options.Submit = False,
    online: options.Online = False,
    out: options.Out = options.DEFAULT_OUT,
    config_file: options.ConfigFile = None,
    checks: options.Checks = None,
    max_tokens: options.MaxTokens = None,
    max_cost: options.MaxCost = None,
    dry_run: options.DryRun = False,
    pages: options.Pages = None,
    fail_on: options.FailOn = options.Threshold.never,
    quiet: options.Quiet = False,
    verbose: options.Verbose = False,
) -> None:
    """Run all checks, and write the report, the tables and the reproduction plan."""
    if not (dry_run or quiet):
        options.show_progress()
        print("Reading the paper.", file=sys.stderr)
    if not dry_run:
        from paperaudit.flows.temporary import start_server

        start_server()
    from paperaudit.modules.pipeline.request import Request
    from paperaudit.modules.results.report.terminal import print_summary

    config = options.build_config(
        config_file,
        checks=checks,
        model=model,
        api_base=api_base,
        batch=batch,
        submit=submit,
        online=online,
        max_tokens=max_tokens,
        max_cost=max_cost,
        pages=pages,
    )
    request = Request(
        paper=paper,
        supplements=tuple(supplement or ()),
        code=code,
        revision=revision,
        subfolder=subfolder,
        config=config,
        out=out,
    )
    if dry_run:
        _print_estimate(request)
        return
    from paperaudit.flows.audit import run_audit
    from paperaudit.modules.pipeline.record.folder import current

    result = run_audit(request)
    print_summary(current(out).model_copy(update={"audit": result}), out, quiet, verbose)
    selected = tuple(finding for finding in result.findings if finding.check in config.checks)
    status = options.exit_code(result.model_copy(update={"findings": selected}), fail_on)
    if status == options.WAITING and config.model.batch:
        print(options.batch_advice(config.model), file=sys.stderr)
    if config.model.name is None and not quiet:
        from paperaudit.modules.services.lm.easiest import model_advice

        print(model_advice(has_code=code is not None))
    raise typer.Exit(status)


def _print_estimate(request: "Request") -> None:
    from paperaudit.modules.pipeline.estimate import estimate_steps, total_of
    from paperaudit.modules.pipeline.inputs import read_isolated

    steps = estimate_steps(request, *read_isolated(request))
    print(f"{'Step':<20}{'Tokens in':>12}{'Tokens out':>12}{'US dollars':>12}")
    for name, usage in (*steps.items(), ("Total", total_of(steps.values()))):
        cost = "unknown" if usage.cost is None else f"{usage.cost:.2f}"
        print(f"{name:<20}{usage.input_tokens:>12,}{usage.output_tokens:>12,}{cost:>12}")
    print("An estimate, at four characters a token and without a model's hidden reasoning. Nothing was sent.")
