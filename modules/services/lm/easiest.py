"""What to tell someone who ran an audit with no model. Nothing is started or contacted to find out."""

import os
import shutil

from paperaudit.modules.services.lm.choice import EXAMPLE

_KEYS = {
    "OPENAI_API_KEY": EXAMPLE,
    "ANTHROPIC_API_KEY": "anthropic/claude-sonnet-5-5",
    "GEMINI_API_KEY": "gemini/gemini-3.8-flash",
}
_CLIENTS = {"claude": ("Claude Code", " .claude/skills"), "codex": ("Codex", ""), "gemini": ("Gemini CLI", "")}


def model_advice(has_code: bool) -> str:
    gain = "compare the method with the code's logic, and read" if has_code else "read"
    return f"A model would also {gain} the proofs, figures and experiments. {_easiest()}"


def _easiest() -> str:
    for variable, model in _KEYS.items():
        if os.environ.get(variable):
            return f"{variable} is set: add --model {model} (--dry-run gives the price)."
    for program, (client, folder) in _CLIENTS.items():
        if shutil.which(program):
            return f"Run `paperaudit skill{folder}`, and ask {client} to audit this paper."
    if shutil.which("ollama"):
        return "Add --model ollama_chat/NAME, with a name from `ollama list`."
    return "Any coding agent can be that model: run `paperaudit skill`, and ask it to audit this paper."
