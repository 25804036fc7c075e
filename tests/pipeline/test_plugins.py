"""Checks from another distribution, which the project does not know of."""

import json
import sys

import pytest
from chat import ChatServer

from paperaudit.modules.checks import registry
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.pipeline import run
from paperaudit.modules.pipeline.config import load_config
from paperaudit.modules.pipeline.request import Request

SENTENCE = "The gauge is perfect in every storm!"
PACKAGE = """
from paperaudit.modules.checks.base import CLAIMS, Cap, Check, Step
from paperaudit.modules.core.config.section import Options
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.result import Result

TRIES = []

class Shouting(Options):
    key = "shouting"
    mark: str = "?"

def finding(check, source, quote):
    words = {"observation": "Too loud.", "suggestion": "Calm down."}
    return Finding(check=check, rule="tone", severity="warning", source=source, evidence=(quote,), **words)

def rules(context):
    mark = context.config.of(Shouting).mark
    loud = [index for index, passage in enumerate(context.paper.passages) if passage.text.endswith(mark)]
    return Result(findings=tuple(finding("shouting", "rule", context.anchors.cite(index)) for index in loud))

def roles(context):
    import dspy, pydantic
    from paperaudit.modules.services.lm.role import Role

    class Boasts(pydantic.BaseModel):
        boastful: bool

    class Judge(dspy.Signature):
        "Say whether the claim boasts."
        claim: str = dspy.InputField()
        answer: Boasts = dspy.OutputField()

    role = Role("modesty_judge", "paper", Judge, Boasts)
    loud = [one for one in context.claims("modesty") if context.models.ask(role, claim=one.text).boastful]
    return Result(findings=tuple(finding("modesty", "model", one.evidence[0]) for one in loud))

def flaky(context):
    TRIES.append(1)
    return Result(status="ran" if len(TRIES) == 3 else "failed")

SHOUTING = Check("shouting", 1, (Step("shouting.rules", rules),), options=(Shouting,))
MODESTY = Check(
    "modesty", 2, (Step("modesty.roles", roles, needs=("model",), after=(CLAIMS,)),),
    claims="praise of the authors' own work.", cap=lambda config: Cap(1, 1), roles=("modesty_judge",),
)
FLAKY = Check("flaky", 1, (Step("flaky.rules", flaky),))
"""
POINTS = "[paperaudit.checks]\nshouting = manners:SHOUTING\nmodesty = manners:MODESTY\nflaky = manners:FLAKY\n"


@pytest.fixture
def site(tmp_path, monkeypatch):
    (record := tmp_path / "site" / "manners-1.0.dist-info").mkdir(parents=True)
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: manners\nVersion: 1.0\n")
    (record / "entry_points.txt").write_text(POINTS)
    (record.parent / "manners.py").write_text(PACKAGE)
    monkeypatch.syspath_prepend(record.parent)
    registry.all_checks.cache_clear()
    yield record.parent
    registry.all_checks.cache_clear()
    sys.modules.pop("manners", None)


def audit(folder, **config):
    (paper := folder / "paper.md").write_text(f"# Tides\n\n## Method\n\nWe measure the sea. {SENTENCE}\n")
    return run.audit(Request(paper=str(paper), config=load_config(None, config))).audit


def test_a_rule_check_brings_its_own_options(site):
    assert audit(site, checks=["shouting"]).findings == ()
    (finding,) = audit(site, checks=["shouting"], shouting={"mark": "!"}).findings
    assert (finding.check, finding.evidence[0].quote) == ("shouting", SENTENCE)
    with pytest.raises(InputError, match=r"`shouting.marc`. Did you mean `mark`"):
        load_config(None, {"shouting": {"marc": "!"}})


def test_a_model_check_gets_the_claims_that_it_asks_for(site):
    claim = {"quote": SENTENCE, "text": "It is perfect.", "tags": ["modesty", "made up"], "central": True}

    def reply(body):
        if "praise of the authors" in json.dumps(body):
            return {"claims": [claim | {"category": None, "outside_source": None}]}
        return {"boastful": True}

    with ChatServer(reply) as server:
        model = {"name": "openai/x", "api_base": server.url, "overrides": {"modesty_judge": {"temperature": 0}}}
        result = audit(site, checks=["modesty"], model=model)
    assert [(one.check, one.evidence[0].quote) for one in result.findings] == [("modesty", SENTENCE)]
    assert result.claims[0].tags == ("modesty",)


@pytest.mark.parametrize(("retries", "status"), [(1, "failed"), (2, "ran")])
def test_a_failed_step_is_tried_again_without_prefect_too(site, retries, status):
    assert audit(site, checks=["flaky"], task_retries=retries).checks[0].status == status


def test_a_plug_in_that_does_not_load_is_named(site):
    (site / "manners.py").write_text("import nothing_of_this_name")
    with pytest.raises(InputError, match=r"manners:\w+ does not load"):
        audit(site, checks=["shouting"])
