"""`check`: the rules alone, like a linter."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from paperaudit.cli import options

app = typer.Typer()


class Format(StrEnum):
    text = "text"
    json = "json"
    sarif = "sarif"


@app.command()
def check(
    paper: options.Paper,
    supplement: options.Supplements = None,
    code: options.Code = None,
    revision: options.Revision = None,
    subfolder: options.Subfolder = None,
    form: Annotated[Format, typer.Option("--format", case_sensitive=False, help="What to print.")] = Format.text,
    config_file: options.ConfigFile = None,
    checks: options.Checks = None,
    online: options.Online = False,
    decisions: Annotated[
        Path | None,
        typer.Option("--decisions", metavar="DIR", help="Pass over what was rejected in this audit folder."),
    ] = None,
    fail_on: options.FailOn = options.Threshold.error,
) -> None:
    """Run the rule checks in seconds, with no model, and write nothing."""
    from paperaudit.modules.core.isolation import memory_limit
    from paperaudit.modules.pipeline import run
    from paperaudit.modules.pipeline.request import Request
    from paperaudit.modules.results.report import compiler, sarif, terminal, wording
    from paperaudit.modules.results.report.locations import Locations, repository_root

    config = options.build_config(config_file, checks=checks, online=online)
    with memory_limit(config.limits.memory_mb, " or ".join(filter(None, (paper, code)))):
        bundle = run.check(
            Request(
                paper=paper,
                supplements=tuple(supplement or ()),
                code=code,
                revision=revision,
                subfolder=subfolder,
                config=config,
            )
        )
    if decisions:
        from paperaudit.modules.results.triage.decisions import apply_decisions, folder_with_decisions

        bundle = bundle.model_copy(update={"audit": apply_decisions(bundle.audit, folder_with_decisions(decisions))})
    match form:
        case Format.json:
            sys.stdout.buffer.write(bundle.audit.model_dump_json(indent=2).encode() + b"\n")
        case Format.sarif:
            print(sarif.sarif(bundle.audit, Locations.of(bundle, paper, code, repository_root(Path.cwd()))))
        case Format.text:
            print(compiler.compiler_text(bundle.audit, Locations.of(bundle, paper, code, Path.cwd())), end="")
    sys.stdout.flush()
    print(wording.headline(bundle.audit), *terminal.coverage(bundle.audit), sep="\n", file=sys.stderr)
    raise typer.Exit(options.exit_code(bundle.audit, fail_on))
