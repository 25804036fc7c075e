"""Replies as the providers' docs and users show them, replayed on loopback."""

import json
import logging

import dspy
import pytest
from batch_services import anthropic_message
from chat import HANG, ChatServer, Fault, Raw, completion, in_turn
from echo_role import GOOD, ROLE, Words, open_models

from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.errors import InputError, ModelError, PendingError, TooLongError
from paperaudit.modules.services.lm import caller, easiest, live, preflight
from paperaudit.modules.services.lm.choice import EXAMPLE, choose
from paperaudit.modules.services.lm.role import Role

CLAUDE, GEMINI = "anthropic/claude-sonnet-5-5", "gemini/gemini-3.8-flash"
LONG = "A sentence of the paper. " * 400
RESPONSE = {
    "id": "resp_1",
    "status": "completed",
    "output": [{"type": "message", "content": [{"type": "output_text", "text": json.dumps(GOOD)}]}],
    "usage": {"input_tokens": 100, "output_tokens": 10},
}
ANSWERS = {
    CLAUDE: Raw(anthropic_message(GOOD)),
    GEMINI: Raw({"candidates": [{"content": {"parts": [{"text": json.dumps(GOOD)}]}, "finishReason": "STOP"}]}),
}
CLAUDE_LIMIT = Fault(
    429,
    "This request would exceed your organization's rate limit of 30,000 input tokens per minute. "
    "Please reduce the prompt length or the maximum tokens requested, or try again later.",
    {"Retry-After": "20"},
    {"type": "rate_limit_error"},
)
GEMINI_LIMIT = Fault(
    429,
    "You exceeded your current quota, please check your plan and billing details. * Quota exceeded for metric: "
    "generativelanguage.googleapis.com/generate_content_free_tier_input_token_count, limit: 250000\n"
    "Please retry in 56.9s.",
    fields={"code": 429, "status": "RESOURCE_EXHAUSTED"},
)


def per_minute(limit):
    message = (
        f"Request too large for gpt in organization org-x on tokens per min (TPM): Limit {limit}, Requested 245000."
    )
    return Fault(429, message, fields={"type": "tokens", "code": "rate_limit_exceeded"})


def invalid(message):
    return Fault(400, message, fields={"type": "invalid_request_error"})


class CompareWords(dspy.Signature):
    """Compare."""

    paper: str = dspy.InputField()
    code: str = dspy.InputField()
    note: str = dspy.InputField()
    images: list[bytes] = dspy.InputField()
    answer: Words = dspy.OutputField()


@pytest.fixture
def waits(monkeypatch):
    monkeypatch.setattr(caller, "pause", (seconds := []).append)
    return seconds


@pytest.fixture
def hosted(monkeypatch):
    """What would go to the provider's own address goes to this server."""

    def redirect(server):
        options = {"api_base": server.url, "api_key": "x", "cache": False, "num_retries": 0}
        monkeypatch.setattr(live, "client", lambda choice, *rest: dspy.LM(choice.name, **options))

    return redirect


@pytest.mark.parametrize(("name", "limit", "seconds"), [(CLAUDE, CLAUDE_LIMIT, 20), (GEMINI, GEMINI_LIMIT, 56.9)])
def test_a_rate_limit_is_a_wait_and_uses_up_no_try(tmp_path, waits, name, limit, seconds):
    with ChatServer(in_turn(limit, limit, ANSWERS[name])) as server:
        models = open_models(tmp_path, name=name, api_base=server.url, retries=0, max_wait_seconds=60)
        assert models.ask(ROLE, paper="text").words == ["one"]
    assert waits == [seconds, seconds]
    assert server.bodies == [server.bodies[0]] * 3


def test_a_limit_that_never_lifts_is_waited_out_once_and_leaves_the_work_pending(tmp_path, waits):
    with ChatServer(in_turn(CLAUDE_LIMIT)) as server, pytest.raises(PendingError, match="rate limit"):
        models = open_models(tmp_path, name=CLAUDE, api_base=server.url, parallel=1)
        models.ask_all(ROLE, [{"paper": text} for text in "abc"])
    assert (len(waits), len(server.bodies)) == (caller.MOST_WAITS, caller.MOST_WAITS + 3)


@pytest.mark.parametrize(
    ("name", "reply", "error", "words"),
    [
        (CLAUDE, invalid("Your credit balance is too low to access the Anthropic API."), InputError, "no credit"),
        (
            EXAMPLE,
            Fault(429, "You exceeded your quota", fields={"code": "insufficient_quota"}),
            InputError,
            "no credit",
        ),
        ("deepseek/deepseek-flash", Fault(402, "Insufficient Balance"), InputError, "no credit"),
        (CLAUDE, invalid("prompt is too long: 208310 tokens > 200000 maximum"), TooLongError, "too long"),
        (CLAUDE, Fault(413, "Request exceeds the maximum size"), TooLongError, "too large"),
        (CLAUDE, invalid("max_tokens: 900000 exceeds the limit for output tokens"), ModelError, "max_tokens"),
        (GEMINI, Fault(400, "The input token count (9) exceeds the maximum number of tokens"), TooLongError, "input"),
        (EXAMPLE, per_minute(200_000), TooLongError, "tokens per min"),
        (EXAMPLE, per_minute(30_000), InputError, "max_output_tokens to 7500"),
        ("openai/gpt-5", Fault(404, "No model", fields={"code": "model_not_found"}), InputError, "2026-12-11"),
        (CLAUDE, Raw(anthropic_message(None, "refusal")), ModelError, "declined"),
        (
            EXAMPLE,
            Raw(completion("") | {"choices": [{"message": {"refusal": "I can't."}, "finish_reason": "stop"}]}),
            ModelError,
            "declined to answer as lister: I can't",
        ),
    ],
)
def test_a_lasting_fault_is_named_after_one_request(tmp_path, name, reply, error, words):
    with ChatServer(in_turn(reply)) as server, pytest.raises(error, match=words) as raised:
        open_models(tmp_path, name=name, api_base=server.url).ask(ROLE, paper="text")
    assert (raised.type, len(server.bodies)) == (error, 1)


def test_openai_keeps_no_response_and_gets_no_temperature_that_it_would_refuse(tmp_path, hosted):
    with ChatServer(in_turn(Raw(RESPONSE))) as server:
        hosted(server)
        open_models(tmp_path, name=EXAMPLE, temperature=0.2).ask(ROLE, paper="text")
    (body,) = server.bodies
    assert (server.paths, body["store"], "temperature" in body) == (["/v1/responses"], False, False)
    assert (body["text"]["format"]["strict"], body["prompt_cache_options"]) == (True, {"mode": "explicit"})


@pytest.mark.parametrize(
    ("name", "reply", "turns", "mark"),
    [
        (EXAMPLE, Raw(RESPONSE), "input", "prompt_cache_breakpoint"),
        (CLAUDE, ANSWERS[CLAUDE], "messages", "cache_control"),
    ],
)
def test_roles_differ_only_after_the_cached_paper_and_code(tmp_path, hosted, name, reply, turns, mark):
    class OtherWords(Words):
        count: int = 0

    other = CompareWords.with_instructions("Contrast.").with_updated_fields("answer", type_=OtherWords)
    with ChatServer(in_turn(reply)) as server:
        hosted(server)
        models = open_models(tmp_path, name=name)
        models.ask(Role("one", "code", CompareWords, Words), paper=LONG, code="x = 1", note="a", images=[b"png"])
        models.ask(Role("two", "code", other, OtherWords), paper=LONG, code="x = 1", note="b", images=[])
    ends = [body[turns].pop() for body in server.bodies]
    first, second = server.bodies
    assert first == second
    assert first[turns][-1]["content"][-1].keys() >= {mark}
    assert first[turns][-1]["content"][-1]["text"] == "<code>\nx = 1\n</code>"
    assert [len(end["content"]) for end in ends] == [2, 1]


def test_after_an_answer_of_the_wrong_form_the_schema_is_enforced(tmp_path):
    with ChatServer(in_turn({"word": 1}, GOOD)) as server:
        open_models(tmp_path, name=EXAMPLE, api_base=server.url).ask(ROLE, paper=LONG)
    assert [body["response_format"]["type"] for body in server.bodies] == ["json_object", "json_schema"]


@pytest.mark.parametrize(("name", "requests"), [("deepseek/deepseek-flash", 2), ("openai/unheard-of", 3)])
def test_a_server_without_schemas_is_asked_for_any_json(tmp_path, name, requests):
    def script(body):
        schema = body["response_format"]["type"] == "json_schema"
        return invalid("This response_format type is unavailable now") if schema else GOOD

    with ChatServer(script) as server:
        models = open_models(tmp_path, name=name, api_base=server.url)
        assert [models.ask(ROLE, paper=text).words for text in "ab"] == [["one"]] * 2
    assert len(server.bodies) == requests


def test_the_price_follows_the_cache_and_long_requests(tmp_path):
    choice = choose(ModelConfig(name=EXAMPLE))
    assert choice.cost(100_000, 1_000) == pytest.approx(0.21)
    assert choice.cost(100_000, 0, read=50_000, written=50_000) == pytest.approx(0.005 + 0.125)
    assert choice.cost(300_000, 1_000) == pytest.approx(1.2 + 0.015)
    with ChatServer(in_turn(Raw(anthropic_message(GOOD, cache_creation_input_tokens=10_000)))) as server:
        models = open_models(tmp_path, name=CLAUDE, api_base=server.url)
        models.ask(ROLE, paper=LONG)
    assert models.calls[0].cost == pytest.approx((100 * 2 + 10_000 * 2.5 + 10 * 10) / 1e6)


@pytest.mark.parametrize(("output_tokens", "answered"), [(32_000, 3), (10, 8)])
def test_the_cost_budget_is_a_ceiling_and_stops_no_run_that_fits(tmp_path, output_tokens, answered):
    reply = Raw(completion(GOOD) | {"usage": {"prompt_tokens": 100, "completion_tokens": output_tokens}})
    with ChatServer(in_turn(reply)) as server:
        models = open_models(tmp_path, name=EXAMPLE, api_base=server.url, max_cost=1, parallel=8)
        try:
            models.ask_all(ROLE, [{"paper": text} for text in "abcdefgh"])
        except PendingError as error:
            assert "budget of $1.00" in str(error)
    assert len(server.bodies) == answered
    assert sum(call.cost for call in models.calls) <= 1


def test_a_request_that_timed_out_counts_against_the_ceiling(tmp_path):
    with ChatServer(in_turn(HANG)) as server, pytest.raises(PendingError, match="budget"):
        open_models(tmp_path, name=EXAMPLE, api_base=server.url, max_cost=0.5, timeout_seconds=0.2).ask(ROLE, paper="a")
    assert len(server.bodies) <= 1


def test_a_bare_name_belongs_to_its_own_provider():
    choice = choose(ModelConfig(name="claude-sonnet-5-5"))
    assert (choice.key_variable, choice.cost(1_000_000, 0) > 0) == ("ANTHROPIC_API_KEY", True)


def test_a_model_past_its_end_date_is_named_before_any_work(monkeypatch):
    monkeypatch.setattr(logging.getLogger(preflight.__name__), "warning", (said := []).append)
    preflight.preflight(ModelConfig(name=EXAMPLE, overrides={"code": {"name": "openai/gpt-5-mini"}}), ())
    assert said == ["openai/gpt-5-mini reached its end date on 2026-12-11. Its successor is openai/gpt-6.1-terra."]


def test_the_advice_names_a_way_that_this_machine_has(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    for variable, name in easiest._KEYS.items():
        monkeypatch.delenv(variable, raising=False)
        facts = choose(ModelConfig(name=name)).facts
        assert facts and "deprecation_date" not in facts
    assert "Any coding agent" in easiest.model_advice(True)
    (tmp_path / "codex").touch(0o755)
    assert "ask Codex" in easiest.model_advice(True)
    monkeypatch.setenv("ANTHROPIC_API_KEY", "x")
    assert f"--model {CLAUDE}" in easiest.model_advice(False)


class Ollama(ChatServer):
    """A token is a word or a mark. Past the window, half a window is kept, and nothing is said."""

    def __init__(self, window, tells=True):
        super().__init__(self.answer)
        self.window, self.tells, self.loaded = window, tells, []

    def respond(self, method, path, headers, data):
        if path == "/api/generate":
            self.loaded = [{"name": "qwen3:latest"} | ({"context_length": self.window} if self.tells else {})]
        if path.startswith("/api/"):
            return Raw({"models": self.loaded})
        return super().respond(method, path, headers, data) if path == "/v1/chat/completions" else Fault(404)

    def answer(self, body):
        text = body["messages"][-1]["content"]
        tokens = len(text.split()) + text.count(".") + 100
        seen = tokens if tokens <= self.window else self.window // 2 + 2
        return Raw(completion(GOOD) | {"usage": {"prompt_tokens": seen, "completion_tokens": 10}})

    def models(self, folder):
        return open_models(folder, name="ollama_chat/qwen3", api_base=self.url.removesuffix("/v1"))


def test_ollama_is_given_what_its_window_holds(tmp_path):
    with Ollama(32_768) as server:
        models = server.models(tmp_path)
        assert 60_000 < models.room(ROLE) < 75_000
        assert models.ask(ROLE, paper=LONG).words == ["one"]
        with pytest.raises(TooLongError):
            models.ask(ROLE, paper="a... " * 9_000)


@pytest.mark.parametrize(("tells", "requests"), [(True, 0), (False, 1)])
def test_a_prompt_that_ollama_cuts_is_never_answered(tmp_path, tells, requests):
    with Ollama(4_096, tells) as server, pytest.raises(InputError, match="OLLAMA_CONTEXT_LENGTH"):
        server.models(tmp_path).ask(ROLE, paper=LONG * 3)
    assert len(server.bodies) == requests


def test_a_stored_answer_to_a_cut_prompt_is_not_used(tmp_path, fresh_home):
    with Ollama(32_768) as server:
        server.models(tmp_path).ask(ROLE, paper=LONG * 3)
        (file,) = fresh_home.glob("answers/*/*.json")
        stored = json.loads(file.read_text())
        stored["calls"][0]["input_tokens"] = 2_050
        file.write_text(json.dumps(stored))
        server.models(tmp_path).ask(ROLE, paper=LONG * 3)
    assert len(server.bodies) == 2


def test_an_answer_that_the_release_stored_is_found(tmp_path, fresh_home):
    key = "5cd1e348422d8a2363996c69628134d3"
    call = {"key": key, "step": "", "role": "lister", "model": "openai/local", "input_tokens": 9, "output_tokens": 1}
    (file := fresh_home / "answers" / key[:2] / f"{key}.json").parent.mkdir(parents=True)
    file.write_text(json.dumps({"version": 1, "text": json.dumps(GOOD), "calls": [call]}))
    assert open_models(tmp_path, batch=tmp_path).ask(ROLE, paper="é text").words == ["one"]
