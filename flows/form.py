"""The form at which a gate waits."""

from collections.abc import Iterable
from datetime import datetime
from textwrap import TextWrapper
from typing import Any, Literal

from prefect.input import RunInput
from pydantic import Field, create_model

from paperaudit.modules.conference.addresses import address_of
from paperaudit.modules.core.records.base import digest
from paperaudit.modules.core.records.plan import Offer, PlanEntry
from paperaudit.modules.rerun.deciding import describe
from paperaudit.modules.rerun.deciding.study import Study
from paperaudit.modules.results.report.markdown import markdown_text

_COLUMNS = 64
_ACCESS = {
    "setup_network": "Network during set-up",
    "network": "Network during the run",
    "gpu": "GPU",
    "explore": "Let a model explore, and replay its recipe unasked",
}


def form_for(entry: PlanEntry, offer: Offer, description: str) -> type[RunInput]:
    """The switches start at what the entry needs, so that the form can be approved as it stands."""
    limits, needed = offer.configured, describe.needs(entry, offer.recipe)
    fields: dict[str, Any] = {
        "decision": (Literal["approve", "reject"], ...),
        "name": (str, Field(title="Your name", pattern=r"\S")),
        **{name: (bool, Field(name in needed, title=title)) for name, title in _ACCESS.items()},
        "minutes": (float, Field(limits.minutes, title="Time limit in minutes", gt=0, le=100_000)),
        "memory_mb": (int, Field(limits.memory_mb, title="Memory limit in MB", gt=0, le=10**9)),
        "disk_mb": (int, Field(limits.disk_mb, title="Disk limit in MB", gt=0, le=10**9)),
        "tokens": (int | None, Field(None, title="Token limit for exploring", gt=0, le=10**9)),
        "start": (datetime | None, Field(None, title="Start time")),
        "note": (str, ""),
    }
    form: type[RunInput] = create_model("Approval", __base__=RunInput, **fields)
    return form.with_initial_data(description=description)


def mark_of(offer: Offer) -> str:
    """Part of a form's key, so that an answer counts only for the offer that was shown."""
    return digest(offer.model_dump_json())[:16]


def description_of(study: Study, entry: PlanEntry, offer: Offer) -> str:
    what = "A repair of this entry" if offer.recipe != offer.planned else "This entry"
    lines = [f"{entry.id}, code {offer.code[:12]}", *describe.offer_lines(entry, offer.recipe)]
    return f"{heading(study)}\n\n{what} runs once, in a sandbox, if you approve it.\n\n{as_code(lines)}"


def heading(study: Study) -> str:
    paper, report = f"{study.paper_id}: {study.bundle.audit.paper.title}", address_of(study.out)
    return f"**{markdown_text(paper)}**" + (f" ([report]({report}))" if report else "")


def as_code(lines: Iterable[str]) -> str:
    """An indented block, in which Markdown is inert. It is wrapped, so that no command's end is out of sight."""
    wrapper = TextWrapper(_COLUMNS, initial_indent=" " * 4, subsequent_indent=" " * 20, break_on_hyphens=False)
    return "\n".join(map(wrapper.fill, lines))
