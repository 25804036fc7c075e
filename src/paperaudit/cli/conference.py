"""`conference` and `letters`: many papers, and what their authors are told."""

import os
import shlex
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paperaudit.cli import options
from paperaudit.modules.core.errors import InputError

if TYPE_CHECKING:
    from paperaudit.modules.conference.run import Run
    from paperaudit.modules.conference.tally import Results
    from paperaudit.modules.core.config.root import Config

app = typer.Typer()
Source = Annotated[
    str,
    typer.Argument(help="A CSV or XLSX file, a folder of papers, a PMLR clone, pmlr:VOLUME or openreview:VENUE."),
]
WorkPool = Annotated[str | None, typer.Option("--work-pool", help="Send shards of papers to this Prefect work pool.")]


@app.command()
def conference(
    source: Source,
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
    fail_on: options.FailOn = options.Threshold.never,
    work_pool: WorkPool = None,
) -> None:
    """Audit many papers. A rerun audits only what has changed or failed."""
    from paperaudit.modules.conference.layout import INDEX
    from paperaudit.modules.conference.run import run_to_the_end
    from paperaudit.modules.conference.summary import summary_lines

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
    )
    if dry_run:
        raise typer.Exit(_print_prices(source, out, config))
    if config.model.submit:
        options.show_progress()
    results = run_to_the_end(source, out, config, lambda run: _audit(run, work_pool) if run.due else run.finish())
    print(*summary_lines(results), f"Index: {out / INDEX}", sep="\n")
    if results.total("undecided"):
        print(f"To go through the findings: paperaudit view {shlex.quote(str(out))}", file=sys.stderr)
    if results.having("pending") and config.model.batch:
        print(options.batch_advice(config.model), file=sys.stderr)
    raise typer.Exit(_exit_code(results, fail_on))


@app.command()
def letters(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The --out folder of a conference.")],
    template: Annotated[
        Path | None, typer.Option("--template", help="Markdown with Jinja. Default: DIR/letter-template.md.")
    ] = None,
) -> None:
    """Write a letter for each paper with an accepted finding, and a table for a mail merge. Nothing is sent."""
    from paperaudit.modules.conference.layout import Layout
    from paperaudit.modules.conference.letters import TABLE, TEMPLATE, write_letters
    from paperaudit.modules.results.report.wording import counted

    if not (layout := Layout(folder.expanduser())).state.is_dir():
        raise InputError(f"{folder} holds no conference. Give the --out folder of `paperaudit conference`.")
    written = write_letters(layout, template)
    if written.letters:
        print(f"{counted(len(written.letters), 'letter')} in {layout.letters}, and {TABLE} for a mail merge.")
        print(f"Nothing was sent. To change the wording, edit {template or folder / TEMPLATE} and repeat this.")
    else:
        print(f"No finding is accepted, so there is no letter. Decide with: paperaudit view {shlex.quote(str(folder))}")
    for note in written.notes:
        print(note)


def _audit(run: "Run", work_pool: str | None) -> "Results":
    with _progress(len(run.due)) as advance:
        from paperaudit.flows.conference import run_conference

        if work_pool and not os.environ.get("PREFECT_API_URL"):
            raise InputError("--work-pool needs a running server. Start `paperaudit serve`, or set PREFECT_API_URL.")
        run.watcher = lambda outcome: advance(f"{outcome.id}: {outcome.state}")
        return run_conference(run, work_pool)


def _exit_code(results: "Results", fail_on: str) -> int:
    if results.having("pending"):
        return options.WAITING
    if results.having("failed"):
        return options.FAILED
    columns = {"error": ("errors",), "warning": ("errors", "warnings"), "never": ()}[fail_on]
    return options.FINDINGS if any(map(results.total, columns)) else options.DONE


def _print_prices(source: str, out: Path, config: "Config") -> int:
    from paperaudit.modules.conference.listings import read_source
    from paperaudit.modules.conference.pricing import price
    from paperaudit.modules.conference.run import due_papers, new_job
    from paperaudit.modules.pipeline.estimate import total_of
    from paperaudit.modules.results.report.wording import counted, one_line

    job = new_job(out, config)
    listed = read_source(source, config, job.layout)
    due = due_papers(job, listed.entries)
    with _progress(len(due)) as advance:
        prices = price(job, due, listed.bring, advance)
    total = total_of(prices.papers.values())
    cost = "price unknown" if total.cost is None else f"${total.cost:,.2f}"
    print(f"{counted(len(listed.entries), 'paper')}: {len(due):,} to audit, {len(prices.papers):,} priced.")
    print(f"About {total.input_tokens:,} tokens in, {total.output_tokens:,} out, {cost}.")
    for paper, reason in sorted(prices.unread.items()):
        print(one_line(f"Not priced: {paper}: {reason}"))
    print("An estimate, at four characters a token and without a model's hidden reasoning. Nothing was sent.")
    return options.FAILED if prices.unread else options.DONE


@contextmanager
def _progress(total: int) -> Iterator[Callable[[str], None]]:
    """A bar in a terminal, and a line for each paper in a log."""
    from itertools import count

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    console, done = Console(stderr=True), count(1)
    columns = "Papers", BarColumn(), MofNCompleteColumn(), TimeRemainingColumn()
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as bar:
        task = bar.add_task("", total=total)

        def advance(line: str) -> None:
            bar.advance(task)
            if not console.is_terminal:
                sys.stderr.write(f"[{next(done)}/{total}] {line}\n")

        yield advance
