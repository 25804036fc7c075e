"""The code that a role asks for. Only the repository's record is consulted, never the disk."""

import re
from collections.abc import Sequence

from paperaudit.modules.checks.code.logic.excerpts import Excerpts
from paperaudit.modules.checks.code.logic.view import Viewer
from paperaudit.modules.checks.code.roles.code_verifier import CodeRequest

MOST_REQUESTS = 12
_MOST_PATHS = 40
_AROUND = 2
_SPAN = re.compile(r"(?:\./)?(.*?)(?::(\d{1,9})(?:-(\d{1,9}))?)?", re.DOTALL)
_ROLE_ORDER = ("experiment", "config", "demo", "vendored", "docs", "test")


def serve(viewer: Viewer, requests: Sequence[CodeRequest], excerpts: Excerpts, room: float) -> list[str]:
    """Adds the code to the excerpts, and returns one line on what each request found."""
    limit = excerpts.used + room
    tools = {"grep": _grep, "glob": _glob, "read": _read}
    outcomes = []
    for done, request in enumerate(requests):
        share = (limit - excerpts.used) * min(2 / (len(requests) - done), 1)
        outcome = tools[request.tool](viewer, request.argument.strip(), excerpts, share)
        outcomes.append(f"{request.tool} {request.argument}: {outcome}")
    return outcomes


def _grep(viewer: Viewer, pattern: str, excerpts: Excerpts, room: float) -> str:
    hits = sorted(viewer.index.grep(pattern), key=lambda hit: _ROLE_ORDER.index(viewer.repo.by_path[hit[0]].role))
    limit = excerpts.used + room / 2
    for reach in (0, _AROUND):
        for path, line, _ in hits:
            excerpts.add(path, line - reach, line + reach, limit - excerpts.used)
    return f"{len(hits)} matching lines, {sum(excerpts.has(path, line, line) for path, line, _ in hits)} shown"


def _glob(viewer: Viewer, pattern: str, excerpts: Excerpts, room: float) -> str:
    paths = viewer.index.glob(pattern)
    return f"{len(paths)} files. {', '.join(paths[:_MOST_PATHS])}"[: int(room)]


def _read(viewer: Viewer, argument: str, excerpts: Excerpts, room: float) -> str:
    match = _SPAN.fullmatch(argument)
    if match is None or match[1] not in viewer.repo.by_path:
        return "no such file"
    span = match[1], int(match[2] or 1), int(match[3]) if match[3] else None
    excerpts.add_start(*span, room)
    return "shown" if excerpts.has(*span) else "shown as far as there is room"
