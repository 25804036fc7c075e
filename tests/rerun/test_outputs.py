import pytest

from paperaudit.modules.rerun.running.outputs import hidden_failure


@pytest.mark.parametrize(("program", "fails"), [("tally", True), ("kpsewhich", False), ("nvidia-smi", False)])
def test_only_a_program_that_computes_is_missed(tmp_path, program, fails):
    (log := tmp_path / "run.log").write_text(f"sh: 1: {program}: not found\n")
    assert (hidden_failure(log) is not None) == fails
