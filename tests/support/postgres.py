"""A PostgreSQL server on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from programs import missing


@contextmanager
def postgres():
    """Its URL, as Prefect takes it."""
    control = shutil.which("pg_ctl") or max(Path("/usr/lib/postgresql").glob("*/bin/pg_ctl"), default=None)
    if control is None:
        missing("PostgreSQL is not installed: apt install postgresql")
    user = "nobody" if os.geteuid() == 0 else None  # it refuses to run as root
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory(prefix="paperaudit-postgres-") as folder:
        if user:
            shutil.chown(folder, user)

        def pg_ctl(*arguments):
            subprocess.run([control, "-s", "-D", f"{folder}/data", *arguments], cwd=folder, user=user, check=True)

        pg_ctl("initdb", "-o", "--username=prefect --auth=trust --encoding=UTF8 --locale=C --no-sync")
        pg_ctl("start", "-l", f"{folder}/log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F")
        try:
            yield f"postgresql+asyncpg://prefect@127.0.0.1:{port}/postgres"
        finally:
            pg_ctl("stop", "-m", "immediate")
