from paperaudit.modules.conference.gates import gates_to_open, mark_opened
from paperaudit.modules.conference.layout import Layout
from paperaudit.modules.core.config.conference import ConferenceConfig

WAITING = [("a", "e1", "low"), ("a", "e2", "medium"), ("b", "e1", "high"), ("c", "e1", "medium")]


def test_gates_open_by_priority_up_to_the_cap_and_never_twice(tmp_path):
    layout, config = Layout(tmp_path), ConferenceConfig(gate_priority="medium", max_gates=2)
    assert gates_to_open(layout, WAITING, config) == {"b": ["e1"], "a": ["e2"]}
    mark_opened(layout, "b", ["e1"])
    mark_opened(layout, "a", ["e2"])
    assert gates_to_open(layout, WAITING, config) == {}
    still_waiting = [item for item in WAITING if item[0] != "b"]
    assert gates_to_open(layout, still_waiting, config) == {"c": ["e1"]}
