"""`view`, `contest` and `diff`: working through the findings."""

import sys
from contextlib import closing, suppress
from pathlib import Path
from typing import Annotated

import typer

from paperaudit.cli import options
from paperaudit.modules.core.errors import InputError, PendingError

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
    """Show the report on loopback, and save your decisions. With a model, findings can be contested."""
    import signal
    import threading
    import webbrowser
    from functools import partial

    from paperaudit.modules.pipeline.record.folder import current, draw
    from paperaudit.modules.results.report.loopback import Loopback
    from paperaudit.modules.results.report.viewer import Viewer

    config, ask = options.build_config(config_file, model=model, api_base=api_base), None
    if config.model.name:
        from paperaudit.modules.pipeline.contest import contest

        ask = partial(contest, folder, config)
    options.show_progress()
    current(folder)
    with suppress(OSError):  # a folder that cannot be written to can still be read
        draw(folder)
    viewer = Viewer(folder, current, draw, ask, by)
    server = Loopback(port, viewer.answer)
    for ending in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(ending, signal.default_int_handler)
    print(server.url, flush=True)
    print(f"Decisions are saved in {folder} as you make them. Stop with Ctrl-C.", file=sys.stderr)
    if browser:
        threading.Thread(target=webbrowser.open, args=(server.url,), daemon=True).start()
    with closing(viewer), suppress(KeyboardInterrupt):
        server.serve()


@app.command()
def contest(
    folder: options.Folder,
    finding: Annotated[str, typer.Argument(help="The finding's id.")],
    reason: Annotated[str, typer.Argument(help="Why you think that it is wrong.")],
    model: options.Model = None,
    api_base: options.ApiBase = None,
    batch: options.Batch = None,
    config_file: options.ConfigFile = None,
) -> None:
    """Have one finding verified again, in the light of your reason."""
    from paperaudit.modules.pipeline.contest import contest
    from paperaudit.modules.results.report.wording import one_line

    config = options.build_config(config_file, model=model, api_base=api_base, batch=batch)
    if config.model.name is None:
        raise InputError("Contesting a finding needs a model. Give --model.")
    try:
        print(one_line(contest(folder, config, finding, reason)))
    except PendingError as error:
        print(options.batch_advice(config.model.batch) if config.model.batch else error, file=sys.stderr)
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
