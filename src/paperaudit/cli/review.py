"""`view`, `contest` and `diff`: working through the findings."""

import sys
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from paperaudit.cli import options
from paperaudit.modules.core.errors import InputError, PendingError

if TYPE_CHECKING:
    from paperaudit.modules.conference.desk import Desk
    from paperaudit.modules.core.config.root import Config
    from paperaudit.modules.results.report.viewer import Viewer

app = typer.Typer()
_AUDIT_HELP = "An audit's folder, or the JSON that `check` printed."


@app.command()
def view(
    folder: options.Folder,
    port: Annotated[int, typer.Option("--port", min=0, max=65535, help="By default a free one.")] = 0,
    browser: Annotated[bool, typer.Option("--browser/--no-browser", help="Open the page.")] = True,
    model: options.Model = None,
    api_base: options.ApiBase = None,
    by: Annotated[str | None, typer.Option("--by", help="Your name, for the record. Default: your login.")] = None,
    config_file: options.ConfigFile = None,
) -> None:
    """Show a report, or a conference's desk, on loopback, and save decisions. With a model, contest findings."""
    import signal
    import threading
    import webbrowser

    from paperaudit.modules.results.report.loopback import Loopback

    options.show_progress()
    viewer = _viewer(folder, options.build_config(config_file, model=model, api_base=api_base), by)
    server = Loopback(port, viewer.answer)
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    print(server.url, flush=True)
    print(f"Decisions are saved in {folder} as you make them. Stop with Ctrl-C.", file=sys.stderr)
    if browser:
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    with closing(viewer), suppress(KeyboardInterrupt):
        server.serve()


def _viewer(folder: Path, config: "Config", by: str | None) -> "Desk | Viewer":
    from paperaudit.modules.conference.layout import Layout

    def ask(audit: Path, finding: str, reason: str) -> object:
        from paperaudit.modules.pipeline.contest import contest

        return contest(audit, config, finding, reason)

    if (layout := Layout(folder.expanduser().absolute())).state.is_dir():
        from paperaudit.modules.conference.desk import Desk

        return Desk(layout, ask if config.model.name else None, by or "")
    from paperaudit.modules.pipeline.record.folder import current, draw
    from paperaudit.modules.results.fixes.patches import patch_for
    from paperaudit.modules.results.report.viewer import Viewer

    def redraw(audit: Path) -> None:
        draw(audit)
        options.catch_up(audit)

    current(folder)
    with suppress(OSError):  # a folder that cannot be written to can still be read
        draw(folder)
    asking = partial(ask, folder) if config.model.name else None
    return Viewer(folder, current, redraw, asking, by, patch=patch_for)


@app.command()
def contest(
    folder: options.Folder,
    finding: Annotated[str, typer.Argument(help="The finding's id.")],
    reason: Annotated[str, typer.Argument(help="Why you think that it is wrong.")],
    model: options.Model = None,
    api_base: options.ApiBase = None,
    batch: options.Batch = None,
    submit: options.Submit = False,
    config_file: options.ConfigFile = None,
) -> None:
    """Have one finding verified again, in the light of your reason."""
    from paperaudit.modules.pipeline.contest import contest
    from paperaudit.modules.results.report.wording import one_line

    config = options.build_config(config_file, model=model, api_base=api_base, batch=batch, submit=submit)
    if config.model.name is None:
        raise InputError("Contesting a finding needs a model. Give --model.")
    try:
        print(one_line(contest(folder, config, finding, reason)))
    except PendingError as error:
        print(options.batch_advice(config.model) if config.model.batch else error, file=sys.stderr)
        raise typer.Exit(options.WAITING) from error


@app.command()
def diff(
    old: Annotated[Path, typer.Argument(help=_AUDIT_HELP)],
    new: Annotated[Path | None, typer.Argument(help="Leave it out to compare the last two audits in OLD.")] = None,
    form: options.Format = options.Form.text,
    fail_on: options.FailOn = options.Threshold.never,
) -> None:
    """List the fixed, new and remaining findings. --fail-on counts the new ones."""
    from paperaudit.modules.pipeline.record.difference import between, last_two
    from paperaudit.modules.results.report.terminal import difference_text

    difference = between(old, new) if new else last_two(old)
    print(difference.model_dump_json(indent=2) if form == options.Form.json else difference_text(difference))
    raise typer.Exit(options.FINDINGS if options.fails(difference.new, fail_on) else options.DONE)
