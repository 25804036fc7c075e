"""A rate limit that threads and processes share through a folder."""

import os
import time
from pathlib import Path


def wait_turn(folder: Path, name: str, interval: float) -> None:
    """Return at least `interval` seconds after the last call with this folder and name returned."""
    from filelock import FileLock

    folder.mkdir(parents=True, exist_ok=True)
    last = folder / f"{name}.turn"
    with FileLock(folder / f"{name}.turn.lock"):
        if last.exists():
            # Capped, so that a clock that was set back costs one interval and no more.
            time.sleep(min(max(last.stat().st_mtime + interval - time.time(), 0), interval))
        now = time.time()
        last.touch()
        os.utime(last, (now, now))
