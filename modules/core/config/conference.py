"""Many papers, and schedules."""

from pathlib import Path
from typing import Literal, Self
from zoneinfo import available_timezones

from pydantic import Field, NonNegativeInt, PositiveInt, field_validator, model_validator

from paperaudit.modules.core.config.section import Section


class Served(Section):
    """A conference that `paperaudit serve` offers as a deployment."""

    name: str = Field(pattern=r"^[a-z0-9][a-z0-9-]*$")
    source: str
    """A path is read from the config file's folder."""
    out: Path
    cron: str | None = None
    timezone: str = "UTC"
    work_pool: str | None = None

    @field_validator("timezone")
    @classmethod
    def _known_zone(cls, zone: str) -> str:
        if zone not in available_timezones():
            raise ValueError(f"`{zone}` is no time zone; write it like Europe/Vienna")
        return zone


class ConferenceConfig(Section):
    workers: PositiveInt | None = None
    """Papers at a time on one machine. Unset means one for each core, up to eight."""
    paper_seconds: PositiveInt = 3_600
    shard_papers: PositiveInt = 20
    lost_seconds: PositiveInt = 300
    """A shard that is silent for this long is run again."""
    gate_priority: Literal["high", "medium", "low"] = "low"
    max_gates: NonNegativeInt = 20
    """Open at one time."""
    openreview_url: str = "https://api2.openreview.net"
    served: tuple[Served, ...] = ()

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        names = ["conference", *(served.name for served in self.served)]
        if len(set(names)) < len(names) or len({served.out for served in self.served}) < len(self.served):
            raise ValueError("each of `served` needs its own `out` and its own `name`, other than `conference`")
        return self
