"""Outside services."""

from typing import Literal

from pydantic import Field, NonNegativeFloat, PositiveFloat

from paperaudit.modules.core.config.section import Section

Service = Literal["crossref", "openalex", "arxiv", "dblp", "semantic_scholar"]


class Endpoint(Section):
    """What is unset keeps the service's own value."""

    url: str | None = Field(default=None, pattern=r"^https?://")
    interval_seconds: NonNegativeFloat | None = None


class LookupConfig(Section):
    services: tuple[Service | Literal["web"], ...] = (
        "crossref",
        "semantic_scholar",
        "dblp",
        "openalex",
        "arxiv",
        "web",
    )
    """In the order in which titles are searched. The web is always asked last."""
    endpoints: dict[Service, Endpoint] = Field(default_factory=dict)
    mailto: str | None = None
    timeout_seconds: PositiveFloat = 20
    cache_days: NonNegativeFloat = 30
