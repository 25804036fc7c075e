import json
from itertools import count

import pytest
from batch_services import EXPIRED, AnthropicBatches, OpenAIBatches
from chat import Fault, in_turn, prompt_of
from echo_role import GOOD, ROLE

from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.errors import InputError, ModelError, PendingError
from paperaudit.modules.services.lm.batch import submit
from paperaudit.modules.services.lm.batch.files import batching
from paperaudit.modules.services.lm.models import Models

both = pytest.mark.parametrize("service", [OpenAIBatches, AnthropicBatches])
_ROUNDS = count()


class Killed(BaseException):
    pass


def run(server, folder, texts="ab", **settings):
    """Two rounds: the second question depends on the first answers."""
    defaults = {"name": server.name, "api_base": server.url, "max_wait_seconds": 0.001}
    config = ModelConfig(batch=folder / "batch", submit=True, **defaults | settings)

    def work():
        with batching(config):
            models = Models.open(config, folder / str(next(_ROUNDS)))
            answers = models.ask_all(ROLE, [{"paper": text} for text in texts])
            return models.ask(ROLE, paper=f"{len(answers)} answers").words

    return submit.in_rounds(config, work)


def sizes(server):
    return [len(ids) for ids in server.sent]


@both
def test_rows_that_expire_or_fail_in_passing_are_sent_again_and_nothing_is_left(service, tmp_path):
    with service(in_turn(GOOD, EXPIRED, Fault(500), GOOD)) as server:
        assert run(server, tmp_path, "abc") == ["one"]
    assert (sizes(server), server.held) == ([3, 2, 1], {})


@both
@pytest.mark.parametrize("writes", range(1, 6))
def test_a_kill_before_any_write_of_the_state_submits_nothing_twice(service, tmp_path, monkeypatch, writes):
    save, saves = submit._Sender._save, count()

    def save_or_die(sender):
        if next(saves) == writes:
            raise Killed
        save(sender)

    monkeypatch.setattr(submit._Sender, "_save", save_or_die)
    with service(in_turn(GOOD)) as server:
        with pytest.raises(Killed):
            run(server, tmp_path)
        assert run(server, tmp_path) == ["one"]
    assert (sizes(server), server.held) == ([2, 1], {})


@both
def test_a_batch_whose_receipt_was_lost_is_found(service, tmp_path):
    lost = in_turn(Fault(502), None)
    with service(in_turn(GOOD), on_create=lambda: lost(None)) as server:
        assert run(server, tmp_path) == ["one"]
    assert (sizes(server), server.held) == ([2, 1], {})


@pytest.mark.parametrize("readable", [True, False])
def test_a_colleagues_batch_of_the_same_size_is_left_alone(tmp_path, readable):
    class Busy(AnthropicBatches):
        def on_create_with(self, requests):
            if self.sent:
                return super().on_create_with(requests)
            self.add([row | {"custom_id": f"theirs-{number}"} for number, row in enumerate(requests)])
            if not readable:
                self.held["msgbatch_1"] = []
            return Fault(502)

    with Busy(in_turn(GOOD)) as server:
        assert run(server, tmp_path) == ["one"]
    assert (sizes(server), list(server.held)) == ([2, 2, 1], ["msgbatch_1"])


@both
def test_a_row_that_always_fails_says_why_and_a_corrected_setting_asks_again(service, tmp_path):
    def script(body):
        too_much = body.get("max_tokens", body.get("max_completion_tokens")) > 8_000
        return Fault(400, "max_tokens is too large: 32000") if too_much else GOOD

    with service(script) as server:
        for _ in range(2):
            with pytest.raises(ModelError, match="max_tokens is too large"):
                run(server, tmp_path)
        assert run(server, tmp_path, max_output_tokens=8_000) == ["one"]
    assert sizes(server) == [2, 2, 1]


def test_a_row_that_never_gets_through_is_left_pending(tmp_path):
    with OpenAIBatches(in_turn(EXPIRED)) as server, pytest.raises(PendingError):
        run(server, tmp_path, retries=1)
    assert sizes(server) == [2, 2]


def test_an_unknown_model_ends_the_run_and_leaves_no_file(tmp_path):
    with (
        OpenAIBatches(in_turn(Fault(404, "No such model"))) as server,
        pytest.raises(InputError, match="No such model"),
    ):
        run(server, tmp_path)
    assert (sizes(server), server.held) == ([2], {})


def test_a_full_queue_gets_smaller_batches(tmp_path):
    with OpenAIBatches(in_turn(GOOD), queue_rows=2) as server:
        assert run(server, tmp_path, "abcdef") == ["one"]
    assert (max(sizes(server)), sum(sizes(server)), server.held) == (2, 7, {})


def test_a_stated_queue_limit_is_never_passed(tmp_path):
    open_batches = []
    with OpenAIBatches(in_turn(GOOD)) as server:
        server.on_create = lambda: open_batches.append(
            sum(one["status"] == "validating" for one in server.batches.values())
        )
        run(server, tmp_path, "abcd", batch_tokens=800)
    assert (sizes(server), set(open_batches)) == ([2, 2, 1], {1})


def test_one_budget_covers_all_rounds(tmp_path):
    prices = {"input_price": 2_000_000 / 100_000, "output_price": 2_000_000, "max_output_tokens": 10}
    with OpenAIBatches(in_turn(GOOD)) as server, pytest.raises(PendingError, match="budget"):
        run(server, tmp_path, max_cost=25, **prices)
    assert sizes(server) == [2]


def test_anthropic_gets_its_own_form_of_request(tmp_path):
    seen = []
    with AnthropicBatches(lambda params: seen.append(params) or GOOD) as server:
        run(server, tmp_path, "a")
    assert (seen[0]["model"], seen[0]["max_tokens"]) == ("claude-sonnet-5-5", 32_000)
    assert prompt_of(seen[0]).startswith("<paper>\na\n")
    assert seen[0]["output_config"]["format"]["schema"]["required"] == ["words"]
    assert json.loads((tmp_path / "batch/.jobs.json").read_text()) == []
