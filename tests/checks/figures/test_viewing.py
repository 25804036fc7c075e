from dataclasses import replace

import pytest
from builders import make_context
from chat import ChatServer, Fault
from pdfs import Sheets

from paperaudit.modules.checks import figures
from paperaudit.modules.services.lm.models import Models

SAID = "Figure 1 shows that the tide falls steadily through the whole of the spring."
FAULT = {
    "figure": "F1",
    "kind": "contradiction",
    "quote": SAID,
    "seen": "The curve rises.",
    "certainty": "sure",
    "observation": "The curve rises.",
    "fix": "Say that it rises.",
}


@pytest.fixture
def paper(tmp_path):
    sheets = Sheets().prose().line(SAID).turn().figure("Figure 1: Heights.").prose()
    return sheets.turn().figure("Figure 2: Depths.").prose().read(tmp_path)


def view(paper, config=None, **fault):
    context = make_context(paper, answers={"figure_reader": {"faults": [FAULT | fault]}}, **config or {})
    return figures.roles(context), context.lm.asked


def test_a_contradiction_has_the_quote_and_the_figures_region(paper):
    result, [(_, inputs)] = view(paper)
    (finding,) = result.findings
    quote, region = finding.evidence
    assert (finding.severity, quote.quote, region.page, region.bbox) == ("error", SAID, 2, paper.figures[0].bbox)
    assert len(inputs["images"]) == 2
    assert f"F1, in image 1\nCaption: Figure 1: Heights.\nText: {SAID}" in inputs["figures"]


@pytest.mark.parametrize(
    ("fault", "dropped"),
    [
        ({"figure": "F9"}, 1),
        ({"quote": "Nobody ever wrote a single one of these words."}, 1),
        ({"quote": None}, 1),
        ({"certainty": "withdrawn"}, 0),
    ],
)
def test_what_cannot_be_anchored_is_dropped(paper, fault, dropped):
    result, _ = view(paper, **fault)
    assert (result.findings, result.dropped) == ((), dropped)


def test_figures_past_the_limit_are_counted(paper):
    result, [(_, inputs)] = view(paper, {"screening": {"figure_pages": 1}}, kind="unreadable", quote=None)
    assert len(inputs["images"]) == 1
    assert [finding.severity for finding in result.findings] == ["warning"]
    assert "not shown to the model: 1" in result.notes[0]


def test_a_paper_without_figures_costs_nothing(tmp_path):
    result, asked = view(Sheets().prose().read(tmp_path))
    assert (result.status, asked) == ("ran", [])


@pytest.mark.parametrize(
    ("answer", "status", "findings"),
    [({"faults": [FAULT]}, "ran", 1), (Fault(400, "This model does not support image input"), "skipped", 0)],
)
def test_through_an_endpoint(paper, tmp_path, answer, status, findings):
    with ChatServer(lambda body: answer) as server:
        context = make_context(paper, model={"name": "openai/scripted", "api_base": server.url})
        result = figures.roles(replace(context, lm=Models.open(context.config.model, tmp_path)))
    assert (result.status, len(result.findings)) == (status, findings)
    assert [part["type"] for part in server.bodies[0]["messages"][-1]["content"]] == ["text", "image_url", "image_url"]
