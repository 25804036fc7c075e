"""A request's paper and code."""

from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.inputs.code.reader import read_repo
from paperaudit.modules.inputs.paper.reader import read_paper
from paperaudit.modules.pipeline.request import Request


def read_inputs(request: Request) -> tuple[Paper, Repo | None]:
    return paper_of(request), code_of(request)


def read_isolated(request: Request) -> tuple[Paper, Repo | None]:
    """In a child process, which has a memory cap and can be killed."""
    from paperaudit.modules.core.isolation import isolated

    name = " or ".join(filter(None, (request.paper, request.code)))
    return isolated(read_inputs, request, limits=request.config.limits, name=name)


def paper_of(request: Request) -> Paper:
    return read_paper(request.paper, request.config.limits, request.supplements)


def code_of(request: Request) -> Repo | None:
    if request.code is not None:
        return read_repo(request.code, request.config.limits, request.revision, request.subfolder)
    if request.revision or request.subfolder:
        raise InputError("--revision and --subfolder apply to the code. Give --code too.")
    return None
