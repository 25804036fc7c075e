import json
import pickle

import dspy
import pytest
from chat import ChatServer, in_turn, prompt_of
from echo_role import GOOD, ROLE, open_models

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.pipeline.config import load_config, validate_models


class Reader(dspy.Module):
    def __init__(self):
        super().__init__()
        self.first = ROLE.deepcopy()

    def forward(self, paper):
        return self.first(paper=paper)


def examples(*texts):
    return [dspy.Example(paper=text).with_inputs("paper") for text in texts]


def prompt_under(program, folder):
    with ChatServer(in_turn(GOOD)) as server:
        models = open_models(folder, api_base=server.url, program=program)
        models.ask(ROLE, paper="unseen")
    return prompt_of(server.bodies[0]), models.room(ROLE)


def test_examples_that_an_optimiser_chose_reach_the_requests(tmp_path):
    with ChatServer(lambda body: {"words": prompt_of(body).split("\n")[1].split()}) as server:
        models = open_models(tmp_path, api_base=server.url)
        optimiser = dspy.BootstrapFewShot(lambda gold, said, trace: len(said.answer.words) == 2, max_labeled_demos=0)
        with models.answering():
            optimiser.compile(Reader(), trainset=examples("single", "two words")).save(tmp_path / "program.json")
    assert [call.role for call in models.calls] == ["lister", "lister"]
    (tuned, less), (plain, room) = prompt_under(tmp_path / "program.json", tmp_path), prompt_under(None, tmp_path)
    assert tuned.startswith("<paper>\nunseen\n</paper>\n\n<example>")
    assert '{"words": ["two", "words"]}' in tuned
    assert ("single" in tuned, "example" in plain, less < room) == (False, False, True)


def test_an_instruction_that_an_optimiser_wrote_reaches_the_requests(tmp_path):
    def script(body):
        if "response_format" not in body:
            return {"new_instruction": "List the words in capitals."}
        return {"words": ["ONE" if "capitals" in prompt_of(body) else "one"]}

    def metric(gold, said, trace=None, name=None, own_trace=None):
        return dspy.Prediction(score=float(said.answer.words[0].isupper()), feedback="Use upper case.")

    with ChatServer(script) as server, (models := open_models(tmp_path, api_base=server.url)).answering():
        optimiser = dspy.GEPA(metric, max_metric_calls=6, reflection_lm=models.lm, reflection_minibatch_size=1)
        optimiser.compile(Reader(), trainset=examples("a"), valset=examples("b")).save(tmp_path / "program.json")
    assert "# Task\n\nList the words in capitals." in prompt_under(tmp_path / "program.json", tmp_path)[0]


def test_a_role_works_with_any_dspy_lm():
    with ChatServer(in_turn(GOOD)) as server:
        lm = dspy.LM("hosted_vllm/x", api_base=server.url, api_key="x", cache=False)
        with dspy.context(lm=lm):
            assert Reader()(paper="text").answer.words == ["one"]


def test_a_program_sets_no_model_or_address(tmp_path):
    with ChatServer(in_turn(GOOD)) as other:
        state = Reader().dump_state()
        state["first.role:lister"]["lm"] = {"model": "openai/other", "api_base": other.url}
        (tmp_path / "program.json").write_text(json.dumps(state))
        assert "unseen" in prompt_under(tmp_path / "program.json", tmp_path)[0]
    assert other.bodies == []


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (pickle.dumps({}), "not the JSON state"),
        (b'{"predict": {}}', "none of paperaudit's roles"),
        (json.dumps(Reader().dump_state()).encode(), "`lister` is no role"),
    ],
)
def test_a_file_that_would_change_nothing_is_refused(tmp_path, content, words):
    (tmp_path / "program.json").write_bytes(content)
    (tmp_path / "config.yaml").write_text("model: {name: openai/local, program: program.json}")
    with pytest.raises(InputError, match=words):
        validate_models(load_config(tmp_path / "config.yaml"))


def test_a_program_for_an_earlier_form_of_the_role_is_refused(tmp_path):
    state = Reader().dump_state()
    state["first.role:lister"]["signature"]["fields"].reverse()
    (tmp_path / "program.json").write_text(json.dumps(state))
    with pytest.raises(InputError, match="Optimise it again"):
        prompt_under(tmp_path / "program.json", tmp_path)
