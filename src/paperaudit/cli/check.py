"""`check`: the rules alone, like a linter."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paperaudit.cli import options
from paperaudit.modules.core.errors import InputError

if TYPE_CHECKING:
    from paperaudit.modules.core.records.bundle import Bundle
    from paperaudit.modules.pipeline.fixing import Decide
    from paperaudit.modules.pipeline.request import Request
    from paperaudit.modules.results.report.locations import Locations

app = typer.Typer()


class Format(StrEnum):
    text = "text"
    json = "json"
    sarif = "sarif"
    github = "github"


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
    fix: Annotated[bool, typer.Option("--fix", help="Correct sure slips in LaTeX and Markdown sources.")] = False,
    diff: Annotated[bool, typer.Option("--diff", help="Print what --fix would change, as a patch.")] = False,
    fail_on: options.FailOn = options.Threshold.error,
    quiet: options.Quiet = False,
    verbose: options.Verbose = False,
) -> None:
    """Run the rule checks in seconds, with no model. Only --fix writes anything."""
    from paperaudit.modules.core.isolation import memory_limit
    from paperaudit.modules.pipeline import run
    from paperaudit.modules.pipeline.request import Request
    from paperaudit.modules.results.report import compiler, sarif, terminal
    from paperaudit.modules.results.report.locations import Locations, repository_root

    config = options.build_config(config_file, checks=checks, online=online)
    if diff and (fix or form != Format.text):
        raise InputError("--diff prints a patch and changes nothing. Leave out --fix and --format.")
    more = tuple(supplement or ())
    request = Request(paper=paper, supplements=more, code=code, revision=revision, subfolder=subfolder, config=config)
    decide = _deciding(decisions) if decisions else None
    with memory_limit(config.limits.memory_mb, " or ".join(filter(None, (paper, code)))):
        if diff:
            raise typer.Exit(_show_fixes(request, decide))
        if fix:
            from paperaudit.modules.pipeline import fixing

            print(f"Fixed {_places(fixing.fix(request, decide))}.", file=sys.stderr)
        bundle = run.check(request)
    if decide:
        bundle = bundle.model_copy(update={"audit": decide(bundle.audit)})
    here = Locations.of(bundle, paper, code, Path.cwd())
    match form:
        case Format.json:
            sys.stdout.buffer.write(bundle.audit.model_dump_json(indent=2).encode() + b"\n")
        case Format.sarif:
            from paperaudit.modules.results.fixes.patches import Fixes

            locations = Locations.of(bundle, paper, code, repository_root(Path.cwd()))
            print(sarif.sarif(bundle.audit, locations, Fixes(bundle, locations).for_sarif()))
        case Format.github:
            locations = Locations.of(bundle, paper, code, repository_root(Path.cwd()))
            print(compiler.github_text(bundle.audit, locations), end="")
        case Format.text:
            terminal.print_findings(bundle, here)
    sys.stdout.flush()
    for line in terminal.closing(bundle.audit, quiet, verbose, _fixable(bundle, here)):
        print(line, file=sys.stderr)
    raise typer.Exit(options.exit_code(bundle.audit, fail_on))


def _fixable(bundle: "Bundle", locations: "Locations") -> int:
    if not any(edit.sure for finding in bundle.audit.findings for edit in finding.edits):
        return 0
    from paperaudit.modules.results.fixes.patches import Fixes

    return Fixes(bundle, locations).count


def _deciding(folder: Path) -> "Decide":
    from paperaudit.modules.results.triage.decisions import apply_decisions, folder_with_decisions

    found = folder_with_decisions(folder)
    return lambda audit: apply_decisions(audit, found)


def _show_fixes(request: "Request", decide: "Decide | None") -> int:
    from paperaudit.modules.pipeline.fixing import planned_fixes

    fixes = planned_fixes(request, decide)
    sys.stdout.buffer.writelines(source.patch() for source in fixes.sources)
    sys.stdout.flush()
    print(f"Would fix {_places(fixes.count)}.", file=sys.stderr)
    return options.FINDINGS if fixes.count else options.DONE


def _places(count: int) -> str:
    return f"{count} place{'s' * (count != 1)}"
