"""The temporary server's process. Its argument is a listening socket, and it ends when its input closes."""

import gc
import os
import socket
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

from paperaudit.modules.core.scratch import scratch_folder

_SETTINGS = {"PREFECT_UI_ENABLED": "false", "PREFECT_API_BLOCKS_REGISTER_ON_START": "false"}
_DATABASE_KEYS = ("PREFECT_SERVER_DATABASE_CONNECTION_URL", "PREFECT_API_DATABASE_CONNECTION_URL")


def main(listener: socket.socket) -> None:
    """Runs go into the dashboard's database if there is one. Making that takes longer than a whole audit."""
    gc.disable()  # a fifth of the time of the imports
    kept = any(map(os.environ.get, _DATABASE_KEYS)) or (Path(os.environ["PREFECT_HOME"]) / "prefect.db").exists()
    held = ExitStack()
    scratch = None if kept else held.enter_context(scratch_folder())
    threading.Thread(target=_end_with_input, args=(held,), daemon=True).start()
    os.environ.update(_SETTINGS)
    if scratch:
        os.environ[_DATABASE_KEYS[0]] = f"sqlite+aiosqlite:///{scratch / 'prefect.db'}"
        os.environ["PREFECT_SERVER_DATABASE_MIGRATE_ON_START"] = "false"
        _create_tables(scratch / "prefect.db")
    import uvicorn
    from prefect.server.api.server import create_app

    app = create_app(ephemeral=True)
    gc.freeze()
    gc.enable()
    uvicorn.Server(uvicorn.Config(app, log_level="critical", lifespan="on")).run([listener])


def _create_tables(file: Path) -> None:
    from prefect.server.database.orm_models import Base
    from sqlalchemy import URL, create_engine
    from sqlalchemy.schema import CreateIndex, CreateTable

    with create_engine(URL.create("sqlite", database=str(file))).begin() as database:
        database.exec_driver_sql("PRAGMA synchronous = OFF")
        for table in Base.metadata.tables.values():
            database.execute(CreateTable(table))
            for index in (index for index in table.indexes if index.unique):
                database.execute(CreateIndex(index, if_not_exists=True))


def _end_with_input(held: ExitStack) -> None:
    """SQLite loses nothing that it committed, and an orderly end would record nothing more."""
    os.read(0, 1)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # a server that is still starting would miss its database
    held.close()
    os._exit(0)


if __name__ == "__main__":
    main(socket.socket(fileno=int(sys.argv[1])))
