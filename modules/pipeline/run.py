"""A whole audit in this process, with no Prefect."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from paperaudit.modules.checks.base import Context
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.interruption import passing_on_interrupts
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.scratch import scratch_folder
from paperaudit.modules.pipeline.assemble import assemble
from paperaudit.modules.pipeline.config import validate_models
from paperaudit.modules.pipeline.executor import in_threads, run_graph
from paperaudit.modules.pipeline.graph import steps_for
from paperaudit.modules.pipeline.inputs import read_inputs
from paperaudit.modules.pipeline.request import Request


def check(request: Request) -> Bundle:
    """The rules alone. One config file serves `audit` too, and a hook must never send a draft to its model."""
    return audit(request.model_copy(update={"config": request.config.model_copy(update={"model": ModelConfig()})}))


def audit(request: Request) -> Bundle:
    validate(request)
    return run_steps(request, *read_inputs(request))


def validate(request: Request) -> None:
    """Mistakes that should be named before anything is read or paid for."""
    steps_for(request.config.checks)
    validate_models(request.config)
    if request.out is not None:
        require_writable(request.out)


def require_writable(out: Path) -> None:
    nearest = next(path for path in (out, *out.absolute().parents) if path.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(f"{nearest}: not a folder that you can write to. Give another --out.")


def run_steps(request: Request, paper: Paper, repo: Repo | None) -> Bundle:
    with open_context(request, paper, repo) as context, in_threads(context) as submit:
        results = run_graph(context, submit)
    return assemble(request, paper, repo, results)


@contextmanager
def open_context(request: Request, paper: Paper, repo: Repo | None) -> Iterator[Context]:
    """What the steps of one audit share."""
    config, anchors = request.config, PaperAnchors(paper)
    if config.model.name is None:
        yield Context(paper, config, anchors, repo, None, request.out, request.shared)
        return
    from paperaudit.modules.services.lm.models import Models

    with scratch_folder() as own, passing_on_interrupts():
        models = Models.open(config.model, request.shared or own)
        yield Context(paper, config, anchors, repo, models, request.out, request.shared)
