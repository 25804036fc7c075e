"""What a run can see: bubblewrap's arguments, and whether it works here."""

import shutil
import subprocess
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from pathlib import Path

from paperaudit.modules.core.home import home
from paperaudit.modules.rerun.running.syscalls import compiled_filter
from paperaudit.modules.rerun.running.workspace import INTERPRETER, Workspace, installers, workspace

_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/sys/devices/system/cpu")
# All of /etc would hand a run that root started the machine's passwords and keys.
_ETC = (
    *("alternatives", "ld.so.cache", "ld.so.conf", "ld.so.conf.d", "localtime", "timezone", "os-release", "fonts"),
    *("R", "matplotlibrc", "ssl/certs", "ssl/cert.pem", "pki/tls/certs", "pki/ca-trust"),
)
_GPU_DEVICES = ("nvidia*", "dri", "kfd", "dxg")
_INSTALL = "Install it with `sudo apt install bubblewrap` or `sudo dnf install bubblewrap`"


def why_no_sandbox() -> str | None:
    """None if a sandbox works on this machine."""
    if sys.platform != "linux":
        return "The sandbox needs Linux. Use a Linux machine or a virtual one"
    if shutil.which("bwrap") is None:
        return f"The sandbox needs bubblewrap. {_INSTALL}"
    try:
        calls = compiled_filter()
    except RuntimeError:
        return "The sandbox needs libseccomp. Install it with `sudo apt install libseccomp2` or your system's like"
    with calls, workspace() as space:
        space.code.mkdir()
        command = [*arguments(space, {}), "--seccomp", str(calls.fileno()), "/bin/true"]
        trial = subprocess.run(command, capture_output=True, text=True, env={}, pass_fds=[calls.fileno()], check=False)
    if trial.returncode:
        return f"bubblewrap does not work here ({trial.stderr.strip()}). {_INSTALL}, and allow it user namespaces"
    return None


def arguments(space: Workspace, extra: Mapping[str, Path], gpu: bool = False) -> list[str]:
    """The command line up to the program. `extra` is shown read-only."""
    bwrap = shutil.which("bwrap") or "bwrap"
    options = [bwrap, "--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent", "--new-session"]
    options += ["--disable-userns"] * _can_forbid_nesting(bwrap)
    options += ["--hostname", "sandbox", "--proc", "/proc", "--dev", "/dev"]
    for device in (path for pattern in _GPU_DEVICES for path in Path("/dev").glob(pattern)) if gpu else ():
        options += ["--dev-bind", str(device), str(device)]
    shown = {path: Path(path) for path in _programs(gpu)} | dict(extra) | {"/tools": space.tools}
    hidden = [str(folder) for folder in _private() if any(folder.is_relative_to(path) for path in shown)]
    mounts = [("--bind", str(source), place) for place, source in space.writable.items()]
    mounts += [("--ro-bind", str(source), place) for place, source in shown.items() if source.exists()]
    # A later mount covers an earlier one, so folders go before what lies in them.
    for mount in sorted([*mounts, *(("--tmpfs", place) for place in hidden)], key=lambda mount: mount[-1].count("/")):
        options += mount
    # These live in memory, where no cap would count what is written.
    for place in (*hidden, "/dev", "/"):
        options += ["--remount-ro", place]
    return [*options, "--chdir", "/work/code"]


def _programs(gpu: bool) -> Iterator[str]:
    yield from _SYSTEM
    yield from (f"/etc/{name}" for name in _ETC)
    yield from ["/sys"] * gpu
    python = [Path(sys.base_prefix).resolve() / part for part in ("lib", "lib64", "include")]
    for path in (INTERPRETER, *python, *installers().values()):
        if not path.is_relative_to("/usr") or any(path.is_relative_to(folder) for folder in _private()):
            yield str(path)


def _private() -> list[Path]:
    """Hidden even where they lie inside a folder that is shown."""
    folders = {folder.resolve() for folder in (home(), Path.home(), Path("/usr/src"), Path("/usr/local/etc"))}
    return sorted(folder for folder in folders if folder.is_dir() and folder != folder.parent)


@cache
def _can_forbid_nesting(bwrap: str) -> bool:
    """The option came with bubblewrap 0.8."""
    return "--disable-userns" in subprocess.run([bwrap, "--help"], capture_output=True, text=True, check=False).stdout
