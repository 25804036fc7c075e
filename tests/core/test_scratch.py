import subprocess
import sys

from paperaudit.modules.core.atomic import replacing, sweep_drafts
from paperaudit.modules.core.scratch import scratch_folder

KILLED = """
import os, pathlib, sys
from paperaudit.modules.core.atomic import replacing
from paperaudit.modules.core.scratch import scratch_folder
with scratch_folder(pathlib.Path(sys.argv[1])) as folder, replacing(folder.with_name("report")):
    (folder / "closed").mkdir(mode=0)
    os._exit(0)
"""


def test_what_a_killed_process_left_is_removed_and_what_a_live_one_holds_is_not(tmp_path):
    (own := tmp_path / ".chapter.draft").touch()
    with scratch_folder(tmp_path) as live, replacing(tmp_path / "table") as draft:
        subprocess.run([sys.executable, "-c", KILLED, tmp_path], check=True)
        assert len(list(tmp_path.iterdir())) == 5
        sweep_drafts(tmp_path)
        with scratch_folder(tmp_path) as another:
            assert set(tmp_path.iterdir()) == {own, live, draft, another}
    assert set(tmp_path.iterdir()) == {own, tmp_path / "table"}
