"""`skill` and `requests`: a coding agent as the model."""

from pathlib import Path
from typing import Annotated

import typer

from paperaudit.modules.core.errors import InputError

app = typer.Typer()
_SKILLS_HELP = "Where your agent looks for skills, such as .claude/skills or ~/.agents/skills."


@app.command()
def skill(folder: Annotated[Path, typer.Argument(metavar="[DIR]", help=_SKILLS_HELP)] = Path(".agents/skills")) -> None:
    """Install the skill with which a coding agent audits a paper, and needs no API key."""
    from importlib.resources import files

    from paperaudit.modules.core.atomic import write_atomic

    target = folder.expanduser() / "paperaudit" / "SKILL.md"
    try:
        write_atomic(target, (files("paperaudit.modules.services.lm.agent") / "SKILL.md").read_bytes())
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}. Name a folder that you can write to.") from error
    print(f'Installed {target}. Now ask your agent: "audit this paper against this repository".')


@app.command()
def requests(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="As in --model agent:DIR.")] = None,
    wait: Annotated[float, typer.Option("--wait", min=0, help="How many seconds to wait for one.")] = 50,
) -> None:
    """List the requests that audits with --model agent are waiting on."""
    from paperaudit.modules.core.config.model import REQUESTS
    from paperaudit.modules.services.lm.agent.folder import REQUEST, next_requests

    folder = (folder or REQUESTS).absolute()
    if folder.is_file():
        raise InputError(f"{folder} is a file. Give the folder of requests.")
    waiting = next_requests(folder, wait)
    if waiting is None:
        print(f"No audit is running with its requests in {folder}.")
    elif not waiting:
        print("An audit is at work, and has no open request yet. Run this again.")
    for request in waiting or ():
        print(request / REQUEST)
