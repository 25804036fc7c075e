import json

import pytest
from chat import answer_batch, in_turn, waiting_requests
from echo_role import GOOD, ROLE, open_models

from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.errors import InputError, PendingError, TooLongError
from paperaudit.modules.services.lm.batch import files as batch
from paperaudit.modules.services.lm.choice import choose


def ask(folder, *texts):
    try:
        with batch.batching(ModelConfig(name="openai/local", batch=folder)):
            answers = open_models(folder, batch=folder).ask_all(ROLE, [{"paper": text} for text in texts])
    except PendingError:
        return None
    return [answer.words for answer in answers]


def test_only_unanswered_requests_are_written(tmp_path):
    assert ask(tmp_path, "a", "b") is None
    row = waiting_requests(tmp_path)[0]
    assert (row["method"], row["url"], row["body"]["model"]) == ("POST", "/v1/chat/completions", "local")
    assert answer_batch(tmp_path, in_turn(GOOD)) == ["lister", "lister"]
    assert ask(tmp_path, "a", "b", "c") is None
    assert answer_batch(tmp_path, in_turn(GOOD)) == ["lister"]
    assert ask(tmp_path, "a", "b", "c") == [["one"]] * 3
    assert waiting_requests(tmp_path) == []


def test_requests_do_not_depend_on_where_the_files_lie(tmp_path):
    for name in ("here", "over there"):
        ask(tmp_path / name, "b", "a")
    assert waiting_requests(tmp_path / "here") == waiting_requests(tmp_path / "over there") != []


def test_a_broken_answer_is_asked_for_under_a_new_id(tmp_path):
    ask(tmp_path, "a")
    first = waiting_requests(tmp_path)[0]["custom_id"]
    answer_batch(tmp_path, in_turn('{"words": ["o'))
    assert ask(tmp_path, "a") is None
    assert waiting_requests(tmp_path)[0]["custom_id"] != first


def failed_row(folder, response, error):
    row = {"custom_id": waiting_requests(folder)[0]["custom_id"], "response": response, "error": error}
    (folder / "answers.jsonl").write_bytes(b"\xef\xbb\xbf" + json.dumps(row).encode() + b"\r\n\r\n")


def test_an_expired_request_waits_again(tmp_path):
    ask(tmp_path, "a")
    before = waiting_requests(tmp_path)
    failed_row(tmp_path, None, {"code": "batch_expired"})
    assert ask(tmp_path, "a") is None
    assert waiting_requests(tmp_path) == before


def test_an_overflow_in_a_batch_lets_the_caller_split(tmp_path):
    ask(tmp_path, "a")
    failed_row(tmp_path, {"status_code": 400, "body": {"error": {"code": "context_length_exceeded"}}}, None)
    with pytest.raises(TooLongError):
        ask(tmp_path, "a")


def test_a_damaged_answer_file_is_named_with_its_line(tmp_path):
    (tmp_path / "answers.jsonl").write_text('\n{"custom_id": "x", "resp')
    with pytest.raises(InputError, match=r"answers\.jsonl:2: "):
        ask(tmp_path, "a")


def test_files_are_split_at_the_providers_limit(tmp_path, monkeypatch):
    monkeypatch.setattr(batch, "MOST_REQUESTS", 2)
    ask(tmp_path, "a", "b", "c")
    assert [len((tmp_path / name).read_text().splitlines()) for name in ("requests.jsonl", "requests-2.jsonl")] == [
        2,
        1,
    ]
    ask(tmp_path, "a")
    assert not (tmp_path / "requests-2.jsonl").exists()


def test_a_wrong_model_name_is_said_once_and_asked_again(tmp_path):
    ask(tmp_path, "a")
    failed_row(tmp_path, {"status_code": 404}, {"error": {"message": "The model `local` does not exist.", "code": 404}})
    with pytest.raises(InputError, match="The model `local` does not exist"):
        ask(tmp_path, "a")
    assert (ask(tmp_path, "a"), len(waiting_requests(tmp_path))) == (None, 1)


@pytest.mark.parametrize(
    ("name", "served"), [("Qwen/Qwen3-32B", "Qwen/Qwen3-32B"), ("hosted_vllm/openai/gpt-oss-20b", "openai/gpt-oss-20b")]
)
def test_only_a_provider_is_taken_off_the_models_name(name, served):
    assert choose(ModelConfig(name=name)).served_name == served
