"""Stand-ins take the clients' places: the search path holds nothing else."""

import fcntl
import json
import sys
import tomllib
from pathlib import Path

import dspy
import pytest
from echo_role import ROLE, ListWords, Words, open_models

from paperaudit.cli.options import build_config
from paperaudit.modules.core.errors import InputError, ModelError, PendingError
from paperaudit.modules.pipeline.keys import config_key
from paperaudit.modules.services.lm.models import NoVisionError
from paperaudit.modules.services.lm.role import Role

ECHO = "print(json.dumps({'words': [sys.stdin.read(), json.dumps(os.listdir()), *sys.argv[1:]]}))"
SEER = Role("seer", "paper", ListWords.prepend("images", dspy.InputField(), list[bytes]), Words)


@pytest.fixture
def command(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setenv("PAPERAUDIT_COMMAND", "")

    def install(line, code=ECHO, **settings):
        program = tmp_path / line.split()[0]
        program.write_text(f"#!{sys.executable} -IS\nimport json, os, sys\n{code}\n")
        program.chmod(0o755)
        return open_models(tmp_path, name=build_config(model=f"command:{line}").model.name, **settings)

    return install


def test_the_question_goes_to_a_command_with_no_shell_in_an_empty_folder(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("ask.py").touch()
    question, listing, *words = command("tool '$HOME; a' * ask.py").ask(ROLE, paper="A draft.").words
    assert "<paper>\nA draft.\n</paper>" in question
    assert (listing, words) == ("[]", ["$HOME; a", "*", str(tmp_path / "ask.py")])


def test_a_paper_cannot_mention_a_file_to_the_client_and_quotes_come_back_whole(command):
    models = command("tool", "text = sys.stdin.read(); print(json.dumps({'words': [str('@' in text), text]}))")
    seen, question = models.ask(ROLE, paper="See @notes.txt and @torch.no_grad()").words
    assert (seen, "See @notes.txt and @torch.no_grad()" in question) == ("False", True)


def test_the_presets_switch_tools_off_and_take_further_arguments(command):
    claude, codex, gemini = (
        command(f"{name} --model m").ask(ROLE, paper="text").words[2:] for name in ("claude", "codex", "gemini")
    )
    assert claude[claude.index("--tools") + 1] == ""
    assert {"features.shell_tool=false", "read-only", 'web_search="disabled"'} <= set(codex)
    (rule,) = tomllib.loads(Path(gemini[gemini.index("--admin-policy") + 1]).read_text())["rule"]
    assert (rule["toolName"], rule["decision"]) == ("*", "deny")
    assert claude[-2:] == codex[-2:] == gemini[-2:] == ["--model", "m"]


def test_images_go_only_to_a_command_that_has_a_place_for_them(command):
    models = command("tool {image}", "print(json.dumps({'words': [open(name).read() for name in sys.argv[1:]]}))")
    assert models.ask(SEER, paper="text", images=[b"one", b"two"]).words == ["one", "two"]
    with pytest.raises(NoVisionError):
        command("tool").ask(SEER, paper="text", images=[b"one"])


@pytest.mark.parametrize(
    ("said", "error"),
    [("You've hit your usage limit.", PendingError), ("Not logged in", InputError), ("It broke", ModelError)],
)
def test_a_failing_command_is_quoted(command, said, error):
    with pytest.raises(error, match=said):
        command("tool", f"sys.exit({json.dumps(said)})", retries=1).ask(ROLE, paper="text")


def test_a_command_that_hangs_is_ended_with_its_children(command, tmp_path):
    (tmp_path / "held").touch()
    code = f"import fcntl, time\nheld = open({str(tmp_path / 'held')!r}, 'w')\nfcntl.flock(held, fcntl.LOCK_EX)\n"
    code += "os.fork()\ntime.sleep(20)\nprint('it lived on', file=held, flush=True)"
    with pytest.raises(ModelError, match="timeout_seconds"):
        command("tool", code, retries=0, timeout_seconds=1).ask(ROLE, paper="text")
    with (tmp_path / "held").open() as held:
        fcntl.flock(held, fcntl.LOCK_EX)  # free once both have died
        assert held.read() == ""


def test_another_command_is_another_model(command):
    keys = []
    for word in "ab":
        assert command(f"tool {word}").ask(ROLE, paper="text").words[-1] == word
        keys.append(config_key(build_config(model="command")))
    assert keys[0] != keys[1]


@pytest.mark.parametrize("settings", ["{name: 'command:tool'}", "{name: x, overrides: {code: {name: 'command:tool'}}}"])
def test_no_config_file_can_hold_a_command(command, tmp_path, settings):
    (tmp_path / "config.yaml").write_text(f"model: {settings}")
    with pytest.raises(InputError, match="only from --model or PAPERAUDIT_COMMAND"):
        build_config(tmp_path / "config.yaml")


@pytest.mark.parametrize(
    ("flag", "words"), [("command", "No command"), ("command:absent", "not found"), ("command:a 'b", "quotes")]
)
def test_a_command_that_cannot_run_is_refused_at_once(command, flag, words):
    with pytest.raises(InputError, match=words):
        build_config(model=flag)
