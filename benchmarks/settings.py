"""How the settings check grows: a table with one row for each config file, at one size and at ten times that."""

import tempfile
import time
from pathlib import Path

from paperaudit.modules.checks.code.settings.verdict import check_settings
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.inputs.code.reader import read_repo
from paperaudit.modules.inputs.paper.reader import read_paper
from paperaudit.modules.pipeline.config import load_config

SIZES = (50, 500, 5000)
PROGRAM = "import sys, yaml\ncfg = yaml.safe_load(open(sys.argv[1]))\nAdam(w, lr=cfg['lr'])\n"


def seconds(size: int, folder: Path, commanded: bool) -> float:
    """Every tenth config disagrees with its row."""
    (folder / "code" / "configs").mkdir(parents=True)
    rows = ["| Task | Learning rate | Batch size | Epochs |", "|---|---|---|---|"]
    for at in range(size):
        rows.append(f"| Task{at} | {(at + 1) / 1e5:.5f} | 32 | {10 + at % 90} |")
        values = f"lr: {(at + 1) / 1e5:.5f}\nbatch_size: {32 if at % 10 else 64}\nepochs: {10 + at % 90}\n"
        (folder / "code" / "configs" / f"task{at}.yaml").write_text(values)
    (folder / "code" / "train.py").write_text(PROGRAM)
    commands = (f"python train.py configs/task{at}.yaml\n" for at in range(size) if commanded)
    (folder / "code" / "run.sh").write_text("".join(commands))
    (folder / "paper.md").write_text("# Tasks\n\n## Experiments\n\nTable 1: Hyperparameters.\n\n" + "\n".join(rows))
    config = load_config()
    paper, repo = read_paper(str(folder / "paper.md"), config.limits), read_repo(str(folder / "code"), config.limits)
    start = time.process_time()
    findings = check_settings(paper, repo, PaperAnchors(paper), config).findings
    taken = time.process_time() - start
    print(f"{size} configs, {'with' if commanded else 'without'} commands: {taken:.2f} s, {len(findings)} findings")
    return taken


if __name__ == "__main__":
    for with_commands in (False, True):
        for count in SIZES:
            with tempfile.TemporaryDirectory() as scratch:
                seconds(count, Path(scratch), with_commands)
