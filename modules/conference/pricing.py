"""A dry run: what the papers that are due would use, with nothing sent and no result written."""

import shutil
from collections.abc import Callable
from dataclasses import dataclass, field

from paperaudit.modules.conference.crew import Crew, reason_of
from paperaudit.modules.conference.layout import Job
from paperaudit.modules.conference.paper import estimate_paper
from paperaudit.modules.conference.records import Entry
from paperaudit.modules.core.isolation import Child
from paperaudit.modules.core.records.audit import Usage


@dataclass
class Prices:
    papers: dict[str, Usage] = field(default_factory=dict)
    unread: dict[str, str] = field(default_factory=dict)
    """The reason for each paper that could not be priced."""


def price(job: Job, entries: list[Entry], bring: Callable[[Entry], None], advance: Callable[[str], None]) -> Prices:
    prices = Prices()

    def work(child: Child, entry: Entry) -> None:
        try:
            bring(entry)
            prices.papers[entry.id] = child.call(estimate_paper, job, entry.usable())
        except Exception as error:
            prices.unread[entry.id] = reason_of(error)
        advance(entry.id)

    try:
        Crew(job).each(entries, work)
    finally:
        shutil.rmtree(job.shared, ignore_errors=True)
    return prices
