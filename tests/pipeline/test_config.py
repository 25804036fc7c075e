import pytest

from paperaudit.modules.checks.code.options import CodeConfig
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.pipeline.config import load_config

CLEAN = "# réglages\nchecks: [code]\ncode:\n  rounds: 1\n  anchors: my anchors.yaml\n"


def load(tmp_path, content, overrides=None):
    path = tmp_path / "my config.yaml"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return load_config(path, overrides)


def test_options_override_the_file_and_the_file_the_defaults(tmp_path):
    config = load(tmp_path, CLEAN, {"checks": None, "code": {"salience_filter": False}})
    assert (
        config.checks,
        config.of(CodeConfig).rounds,
        config.of(CodeConfig).salience_filter,
        config.of(CodeConfig).follow_ups,
    ) == (("code",), 1, False, 1)
    assert config.of(CodeConfig).anchors == tmp_path / "my anchors.yaml"


@pytest.mark.parametrize("variant", ["\ufeff" + CLEAN, CLEAN.replace("\n", "\r\n"), f"---\n{CLEAN}\n\n", CLEAN.strip()])
def test_a_file_as_editors_save_it_reads_the_same(tmp_path, variant):
    assert load(tmp_path, variant) == load(tmp_path, CLEAN)


def test_an_empty_file_changes_nothing(tmp_path):
    assert load(tmp_path, "# nothing yet\n") == load_config()


def laughs(levels):
    rows = (f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]" for n in range(1, levels))
    return "\n".join(["a0: &a0 [x]", *rows])


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("code:\n  round: 1", "unknown key `code.round`. Did you mean `rounds`?"),
        ("code:\n  rounds: many", "code.rounds: "),
        ("code:\n\trounds: 1", "line 2"),
        ("code:\n  rounds: 1\ncode:\n  sceptic: false", "line 3: `code` is given twice"),
        ("- code", "expected keys and values"),
        ("a: " + "[" * 500 + "]" * 500, "limits.nesting"),
        (laughs(12), "limits.yaml_aliases"),
    ],
    ids=range(7),
)
def test_a_bad_file_gets_one_line_that_names_it(tmp_path, content, message):
    with pytest.raises(InputError) as caught:
        load(tmp_path, content)
    assert message in str(caught.value)
    assert "my config.yaml" in str(caught.value)
    assert "\n" not in str(caught.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("code:\n\trounds: 1\n", "line 2: indented with a tab"),
        ("online: false\ntask_retries:\xa02\nchecks: [code]\n", "line 2: a no-break space"),
        ("```yaml\nonline: false\n```\n", "line 1: a Markdown fence"),
    ],
)
def test_what_pasting_brings_in_is_named(tmp_path, text, cause):
    (tmp_path / "a.yaml").write_text(text, encoding="utf-8")
    with pytest.raises(InputError, match=cause):
        load_config(tmp_path / "a.yaml")


def test_a_key_left_blank_in_a_list_keeps_its_default(tmp_path):
    (tmp_path / "a.yaml").write_text("ignore:\n  - check: writing\n    reason:\n")
    assert [(rule.check, rule.reason) for rule in load_config(tmp_path / "a.yaml").ignore] == [("writing", "")]


def test_an_override_must_name_a_side_or_a_role():
    assert set(load_config(None, {"model": {"overrides": {"paper": {}, "grader": {}}}}).model.overrides)
    with pytest.raises(InputError, match="`proofreder` is no side or role"):
        load_config(None, {"model": {"overrides": {"proofreder": {}}}})
