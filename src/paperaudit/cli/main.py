"""The `paperaudit` command."""

import atexit
import gc
import io
import re
import sys
from typing import Annotated

import typer

import paperaudit
from paperaudit.cli import agent, audit, check, conference, evaluate, reproduce, review, serve
from paperaudit.cli.options import BAD_INPUT, FAILED
from paperaudit.modules.core.errors import InputError, ModelError, UnavailableError

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for commands in (check, audit, review, reproduce, conference, serve, evaluate, agent):
    app.add_typer(commands.app)


@app.callback(invoke_without_command=True)
def root(version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False) -> None:
    """Find where a paper disagrees with its code, its numbers, its references and its rerun experiments."""
    if version:
        print(paperaudit.__version__)
        raise typer.Exit


def main() -> None:
    # At its default pace, the collector takes a fifth of the imports' time, and half a second at exit.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name="paperaudit")
    except InputError as error:
        _stop(error, BAD_INPUT)
    except (ModelError, UnavailableError, OSError) as error:
        _stop(error, FAILED)


def _stop(error: Exception, code: int) -> None:
    print("paperaudit:", re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", str(error)), file=sys.stderr)
    sys.exit(code)
