import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
import yaml
from commands import run
from echo_role import GOOD, ROLE, open_models
from hypothesis import given
from hypothesis import strategies as st

from paperaudit.modules.core.errors import ModelError, TooLongError
from paperaudit.modules.core.isolation import Child
from paperaudit.modules.services.lm.agent import folder, layout, waiting
from paperaudit.modules.services.lm.agent.folder import open_requests
from paperaudit.modules.services.lm.prompt import Question


@pytest.fixture
def desk(tmp_path, monkeypatch):
    monkeypatch.setattr(waiting, "POLL_SECONDS", 0.01)
    monkeypatch.setattr(folder, "POLL_SECONDS", 0.01)
    return tmp_path / "requests"


@pytest.fixture
def ask(desk):
    with ThreadPoolExecutor() as pool:
        yield lambda text: pool.submit(open_models(desk, name="agent", requests=desk).ask, ROLE, paper=text)
        for request in desk.glob("*"):
            (request / "declined.txt").write_text("the test is over")


def until(condition):
    for _ in range(3000):
        if found := condition():
            return found
        time.sleep(0.01)
    raise AssertionError("it never happened")


def test_a_request_names_its_files_and_is_gone_once_answered(desk, ask):
    asked = ask("A draft.")
    (request,) = until(lambda: open_requests(desk))
    guide = (request / "REQUEST.md").read_text()
    assert all(name in guide for name in ("task.txt", "schema.json", "material.txt", str(request / "reply.json")))
    assert (request / "material.txt").read_text() == "<paper>\nA draft.\n</paper>\n"
    assert json.loads((request / "schema.json").read_text())["required"] == ["words"]
    (request / "reply.json").write_bytes(b"\xef\xbb\xbf" + json.dumps(GOOD).encode())
    assert asked.result().words == ask("A draft.").result().words == ["one"]
    assert list(desk.iterdir()) == []


def test_a_half_written_reply_is_waited_for(desk, ask):
    asked = ask("text")
    (request,) = until(lambda: open_requests(desk))
    with (request / "reply.json").open("w") as file:
        print('{"words": ["o', end="", file=file, flush=True)
        time.sleep(0.2)
        assert (open_requests(desk), (request / "problem.txt").exists()) == ([], False)
        file.write('ne"]}')
    assert asked.result().words == ["one"]


@pytest.mark.parametrize(("bad", "said"), [('{"words": 3}', "- words: "), ("Sure! Here", "Invalid JSON")])
def test_a_bad_reply_is_explained_and_offered_again(desk, ask, monkeypatch, bad, said):
    monkeypatch.setattr(waiting, "SETTLE_SECONDS", 0.05)
    asked = ask("text")
    (request,) = until(lambda: open_requests(desk))
    (request / "reply.json").write_text(bad)
    assert until(lambda: open_requests(desk)) == [request]
    assert said in (request / "problem.txt").read_text()
    (request / "reply.json").write_text(json.dumps(GOOD))
    assert asked.result().words == ["one"]


@pytest.mark.parametrize(("reason", "error"), [("too long", TooLongError), ("I will not.", ModelError)])
def test_an_agent_can_decline(desk, ask, reason, error):
    asked = ask("text")
    (until(lambda: open_requests(desk))[0] / "declined.txt").write_text(reason)
    assert type(asked.exception()) is error


def test_two_audits_with_one_question_need_one_reply(desk, ask):
    both = [ask("text"), ask("text")]
    (request,) = until(lambda: open_requests(desk))
    (request / "reply.json").write_text(json.dumps(GOOD))
    assert [asked.result().words for asked in both] == [["one"], ["one"]]


def test_a_kill_leaves_no_work_on_offer_and_loses_no_reply(desk, ask):
    code = "from echo_role import *; open_models(desk, name='agent', requests=desk).ask(ROLE, paper='text')"
    with closing(Child(4000, 60, "seconds")) as child, ThreadPoolExecutor() as pool:
        pool.submit(child.call, exec, code, {"desk": desk})
        (request,) = until(lambda: open_requests(desk))
        child.kill()
    assert folder.next_requests(desk, 0) is None
    assert open_requests(desk) == []
    (request / "reply.json").write_text(json.dumps(GOOD))
    assert ask("text").result().words == ["one"]


def test_waiting_does_not_count_against_a_papers_time_limit():
    code = "import signal, time\nfrom paperaudit.modules.core.isolation import off_the_clock\n"
    code += "signal.setitimer(signal.ITIMER_REAL, 0.5)\nwith off_the_clock():\n  time.sleep(0.7)\n"
    code += "assert signal.getitimer(signal.ITIMER_REAL)[0] > 0"
    with closing(Child(4000, 60, "seconds")) as child:
        assert child.call(exec, code, {}) is None


@given(st.lists(st.tuples(st.text("ab é\n界", max_size=5), st.integers(0, 9000)), max_size=5))
def test_pieces_are_short_and_lose_nothing(tmp_path_factory, runs):
    text, request = "".join(part * times for part, times in runs), tmp_path_factory.mktemp("desk") / "one"
    layout.lay_out(Question((text,), "Do it."), request)
    pieces = [file.read_text() for file in sorted(request.glob("material*"))]
    assert "".join("".join(pieces).split()) == "".join(text.split())
    for piece in pieces:
        assert len(piece.encode()) <= layout.PIECE_BYTES
        assert piece.count("\n") <= layout.PIECE_LINES
        assert max(map(len, piece.split("\n"))) <= layout.LINE_CHARS


def test_the_skill_is_installed_in_the_open_format(tmp_path):
    assert run("skill", cwd=tmp_path).returncode == 0
    head = yaml.safe_load((tmp_path / ".agents/skills/paperaudit/SKILL.md").read_text().split("---")[1])
    assert head["name"] == "paperaudit"
    assert 0 < len(head["description"]) <= 1024
    assert "No audit is running" in run("requests", "--wait", "0", cwd=tmp_path).stdout
