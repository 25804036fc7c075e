"""One shell line, run within a grant. Nothing that it started outlives it."""

import json
import os
import select
import signal
import subprocess
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO

import psutil

from paperaudit.modules.core.records.plan import Grant
from paperaudit.modules.rerun.running import gateway, sandbox
from paperaudit.modules.rerun.running.indexes import Access
from paperaudit.modules.rerun.running.meter import MB, THREADS_PER_PROCESS, Meter
from paperaudit.modules.rerun.running.syscalls import compiled_filter
from paperaudit.modules.rerun.running.workspace import INTERPRETER, Workspace, variables

_TICK = 0.05
_END_SECONDS = 10
# UV_PYTHON makes uv install into a conda environment, once the set-up has made one.
_WRAPPER = """
if [ -n "$4" ]; then
  port=$("$6" -I -S -c "$5" "$4") || exit
  eval "exec $4>&-"
  for name in http_proxy https_proxy HTTP_PROXY HTTPS_PROXY; do export "$name=http://127.0.0.1:$port"; done
fi
{ ulimit -c 0; ulimit -f "$2"; [ -z "$3" ] || ulimit -u "$3"; } 2>/dev/null
[ -x "$CONDA_ENV/bin/python" ] && export UV_PYTHON="$CONDA_ENV/bin/python"
exec nice bash -e -o pipefail -c "$1"
"""


@dataclass(frozen=True)
class Stop:
    """Why a line did not end well."""

    reason: str
    at_limit: bool = False


@dataclass
class Shell:
    space: Workspace
    grant: Grant
    deadline: float
    """By the monotonic clock."""
    sandboxed: bool = True
    _written: int = field(default=0, init=False)

    def run(self, line: str, log: Path, access: Access | None = None, gpu: bool = False) -> Stop | None:
        """Only a line that is given `access` has the network. Its output is added to the log."""
        with ExitStack() as held:
            return self._follow(*self._start(line, access, gpu, held), log)

    def _follow(self, process: subprocess.Popen[bytes], tree: set[psutil.Process], log: Path) -> Stop | None:
        assert process.stdout is not None
        meter = Meter(self.space.root, self.grant, self.deadline)
        with process, log.open("ab", buffering=0) as output:
            try:
                excess = self._watch(process, tree, meter, output)
            finally:
                _end(process, tree)
            while not excess and self._copy(process.stdout, output, wait=0):
                excess = self._too_much_output()
        if excess := excess or Meter(self.space.root, self.grant, float("inf")).excess([]):
            return Stop(f"was stopped at {excess}", at_limit=True)
        return Stop(f"exited with {process.returncode}") if process.returncode else None

    def _start(
        self, line: str, access: Access | None, gpu: bool, held: ExitStack
    ) -> tuple[subprocess.Popen[bytes], set[psutil.Process]]:
        given = access or Access()
        environment = variables(Path("/") if self.sandboxed else self.space.root) | given.variables
        if not gpu or "CUDA_VISIBLE_DEVICES" in os.environ:
            environment["CUDA_VISIBLE_DEVICES"] = os.environ["CUDA_VISIBLE_DEVICES"] if gpu else ""
        passed = [held.enter_context(gateway.gateway(access.reach)).fileno()] if access else []
        # Outside a sandbox, the limit on processes would count all of the user's.
        tasks = str(self.grant.processes * THREADS_PER_PROCESS) if self.sandboxed else ""
        command = ["/bin/bash", "-c", _WRAPPER, "bash", line, str(self.grant.disk_mb * 1024), tasks]
        command += [*map(str, passed), gateway.HAND_OVER, str(INTERPRETER)] if access else []
        reader, writer = os.pipe()
        with os.fdopen(reader, "rb") as info:
            with os.fdopen(writer, "wb"):
                if self.sandboxed:
                    calls = held.enter_context(compiled_filter()).fileno()
                    walls = sandbox.arguments(self.space, given.files | self._settings(given), gpu=gpu)
                    command = [*walls, "--seccomp", str(calls), "--info-fd", str(writer), *command]
                    passed += [calls, writer]
                process = subprocess.Popen(
                    command,
                    cwd="/" if self.sandboxed else self.space.code,
                    env=environment,
                    stdin=subprocess.DEVNULL,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT,
                    pass_fds=passed,
                    start_new_session=True,
                )
            with suppress(ValueError, psutil.Error):
                # The sandbox's first process ends only after all others in it.
                return process, {psutil.Process(json.loads(info.read())["child-pid"])}
        return process, set()

    def _settings(self, access: Access) -> dict[str, Path]:
        files = {place: self.space.root / Path(place).name for place in access.settings}
        for place, file in files.items():
            file.write_text(access.settings[place], encoding="utf-8")
        return files

    def _watch(
        self, process: subprocess.Popen[bytes], tree: set[psutil.Process], meter: Meter, output: IO[bytes]
    ) -> str | None:
        assert process.stdout is not None
        top, due = psutil.Process(process.pid), 0.0
        while process.poll() is None:
            if not self._copy(process.stdout, output, wait=_TICK):
                with suppress(subprocess.TimeoutExpired):
                    process.wait(_TICK)
            if excess := self._too_much_output():
                return excess
            if time.monotonic() >= due:
                with suppress(psutil.Error):
                    tree.update([top, *top.children(recursive=True)])
                tree.intersection_update([member for member in tree if member.is_running()])
                if excess := meter.excess(list(tree)):
                    return excess
                due = time.monotonic() + _TICK
        return None

    def _copy(self, source: IO[bytes], output: IO[bytes], wait: float) -> bool:
        data = os.read(source.fileno(), MB) if select.select([source], [], [], wait)[0] else b""
        output.write(data[: max(self.grant.output_mb * MB - self._written, 0)])
        self._written += len(data)
        return bool(data)

    def _too_much_output(self) -> str | None:
        limit = self.grant.output_mb
        return f"the output limit of {limit} MB" if self._written > limit * MB else None


def _end(process: subprocess.Popen[bytes], tree: set[psutil.Process]) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(process.pid, signal.SIGKILL)
    for member in tree:
        with suppress(psutil.Error):
            member.kill()
    process.wait()
    deadline = time.monotonic() + _END_SECONDS
    for member in tree:
        with suppress(psutil.Error):
            while member.is_running() and member.status() != psutil.STATUS_ZOMBIE and time.monotonic() < deadline:
                time.sleep(0.005)
