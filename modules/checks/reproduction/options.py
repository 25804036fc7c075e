"""Plans, approvals and the sandbox."""

from typing import Annotated

from pydantic import Field, NonNegativeInt, PositiveInt

from paperaudit.modules.core.config.section import Options

Amount = Annotated[float, Field(ge=0, le=1_000_000)]
Span = Annotated[float, Field(gt=0, le=100_000)]
Count = Annotated[int, Field(gt=0, le=10**9)]


class ReproductionConfig(Options):
    key = "reproduction"

    cpu_hours: Amount | None = None
    """The budget at which the plan is cut. An entry of unknown cost counts as its time limit."""
    gpu_hours: Amount | None = None
    entries: PositiveInt = 20
    """The most entries that a planner proposes."""
    minutes: Span = 60
    """Of one approved run, with its set-up and repairs."""
    memory_mb: Count = 8_192
    disk_mb: Count = 20_480
    output_mb: Count = 20
    processes: Count = 256
    approval_days: Span = 14
    """After this an unused approval, or an unanswered form, expires."""
    repairs: NonNegativeInt = 2
    turns: PositiveInt = 10
    tokens: Count = 400_000
    """The explorer's answers and tokens in one run."""
    tolerance: Annotated[float, Field(ge=0, le=1)] = 0.01
    """The relative difference that passes where the paper gives no variance."""
