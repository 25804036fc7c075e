"""Which command is the model. It comes from the environment alone, where `--model command:...` also puts it."""

import os
import shlex
import shutil
from pathlib import Path

from paperaudit.modules.core.config.model import COMMAND
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.base import digest

IMAGE = "{image}"
_NO_TOOLS = str(Path(__file__).with_name("no_tools.toml"))
_CODEX_TOOLS = "shell_tool unified_exec view_image apps plugins multi_agent browser_use computer_use"
PRESETS = {
    "claude": [
        *shlex.split("--print --output-format text --no-session-persistence --safe-mode --strict-mcp-config"),
        *("--tools", "", "--disallowedTools", "mcp__*"),
    ],
    "codex": [
        *shlex.split("exec --ephemeral --ignore-user-config --skip-git-repo-check --sandbox read-only"),
        *(word for tool in _CODEX_TOOLS.split() for word in ("-c", f"features.{tool}=false")),
        *("-c", 'web_search="disabled"', f"--image={IMAGE}"),
    ],
    "gemini": [
        # An admin policy outranks the user's own, but is ignored on a machine that has system policies.
        *("--admin-policy", _NO_TOOLS, "--policy", _NO_TOOLS),
        *shlex.split("--extensions none --allowed-mcp-server-names none --skip-trust --output-format text"),
        *("--prompt", "Do the task above."),
    ],
}


def command_name() -> str:
    """Answers are stored under it, so it differs between commands. It shows no argument, as one may be a key."""
    words = _words()
    return f"command/{Path(words[0]).name}-{digest(*words)[:8]}"


def command_line() -> list[str]:
    """It will run in an empty folder, so the files that it names get their whole paths."""
    program, *words = _words()
    if (found := shutil.which(Path(program).expanduser() if program.startswith("~") else program)) is None:
        raise InputError(f"The model's command `{program}` was not found. Install it, or give its path.")
    if program in PRESETS:
        return [str(Path(found).absolute()), *PRESETS[program], *words]
    return [str(Path(found).absolute()), *map(_rooted, words)]


def _words() -> list[str]:
    try:
        words = shlex.split(os.environ.get(COMMAND, ""))
    except ValueError as error:
        raise InputError(f"The model's command cannot be read: {error}. Check its quotes.") from error
    if not words:
        raise InputError(f"No command is set. Give --model command:{'|'.join(PRESETS)}|LINE, or set {COMMAND}.")
    return words


def _rooted(word: str) -> str:
    names_file = ("." in word or "/" in word) and os.path.isfile(word)  # noqa: PTH113 (pathlib raises on a long word)
    return str(Path(word).absolute()) if names_file else word
