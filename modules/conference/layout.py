"""Where a conference keeps what, under its output folder."""

from dataclasses import dataclass
from pathlib import Path

from pydantic import ValidationError

from paperaudit.modules.conference.records import Entry, Outcome, State
from paperaudit.modules.core.atomic import write_atomic
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.records.base import Record
from paperaudit.modules.pipeline.request import Request
from paperaudit.modules.results.store.folder import CONFERENCE_STATE, conference_above

STATE, INDEX = CONFERENCE_STATE, "index.html"


@dataclass(frozen=True)
class Layout:
    out: Path

    @property
    def state(self) -> Path:
        return self.out / STATE

    @property
    def papers(self) -> Path:
        return self.out / "papers"

    @property
    def letters(self) -> Path:
        return self.out / "letters"

    def audit(self, paper_id: str) -> Path:
        return self.out.joinpath("papers", paper_id)

    @property
    def runs(self) -> Path:
        return self.state / "runs"

    def lock(self, paper_id: str) -> Path:
        return self.state / "locks" / paper_id

    def outcome(self, paper_id: str) -> Outcome | None:
        try:
            return Outcome.model_validate_json(self._outcome_file(paper_id).read_bytes())
        except (FileNotFoundError, ValidationError):
            return None

    def record(self, outcome: Outcome) -> Outcome:
        write_atomic(self._outcome_file(outcome.id), outcome.model_dump_json())
        return outcome

    def record_failure(
        self, paper_id: str, run: str, reason: str, config_fault: bool = False, state: State = "failed"
    ) -> Outcome:
        return self.record(Outcome(id=paper_id, run=run, state=state, reason=reason, config_fault=config_fault))

    def outcome_stamp(self, paper_id: str) -> str:
        try:
            status = self._outcome_file(paper_id).stat()
        except FileNotFoundError:
            return ""
        return f"{status.st_ino} {status.st_mtime_ns} {status.st_size}"

    def with_outcomes(self) -> list[str]:
        return sorted(file.stem for file in (self.state / "outcomes").glob("*.json"))

    def _outcome_file(self, paper_id: str) -> Path:
        return self.out.joinpath(STATE, "outcomes", f"{paper_id}.json")


def conference_of(folder: Path) -> Layout | None:
    return Layout(out) if (out := conference_above(folder)) else None


class Job(Record):
    """What any process needs to audit papers for one run."""

    out: Path
    run: str
    config: Config
    key: str
    """Of the config and our version."""

    @property
    def layout(self) -> Layout:
        return Layout(self.out)

    @property
    def shared(self) -> Path:
        """The run's budget, rate limits and shards."""
        return self.layout.runs / self.run

    def request(self, entry: Entry) -> Request:
        out = self.layout.audit(entry.id)
        return Request(
            paper=entry.paper,
            supplements=entry.supplements,
            config=self.config,
            out=out,
            paper_id=entry.id,
            shared=self.shared,
        )

    def result(self, entry: Entry) -> Outcome | None:
        """The paper's outcome, if this run has given it one."""
        outcome = self.layout.outcome(entry.id)
        return outcome if outcome and outcome.run == self.run else None
