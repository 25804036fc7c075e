"""The reproduction plan, and what became of each entry."""

from collections.abc import Sequence
from datetime import datetime
from typing import Literal

from paperaudit.modules.core.records.base import Record
from paperaudit.modules.core.records.evidence import CodeEvidence, LogEvidence, PaperEvidence

Mode = Literal["analysis", "evaluation", "training"]
Priority = Literal["high", "medium", "low"]
BlockerKind = Literal[
    "missing_code", "missing_weights", "missing_data", "restricted_data", "wet_lab", "resources", "same_blocker"
]
State = Literal[
    "waiting", "blocked", "over_budget", "approved", "rejected", "expired", "running", "ran", "could_not_run"
]
Grade = Literal["pass", "qualified", "warning", "error"]
"""`qualified` agrees with the paper, but came from code that was changed in more than compatibility."""


class Target(Record):
    """A number of the paper, and where a run should print it."""

    name: str
    value: str
    """As the paper prints it, since its digits give the rounding."""
    evidence: PaperEvidence
    spread: float | None = None
    """The paper's ± beside it."""
    baseline: float | None = None
    """The number that the paper compares it with, which gives the size of the claimed gain."""
    label: str = ""
    """The text before the number in the run's output."""
    line_has: str = ""
    """Further words that the same line must hold."""
    position: int = 1
    """Which number after the label; -1 is the one before it."""
    file: str | None = None
    """A result file, relative to the repository. Unset means the log."""
    scale: float | None = None
    """Turns the run's number into the paper's unit. Unset means 1, or 100 between a fraction and a percentage."""
    certain: bool = True
    """False where the command may measure something else. A difference is then never an error."""
    unplaced: bool = False
    """A table's cell whose label does not tell its row from others. It can then agree, but not differ."""
    matched: bool = False
    """Whether the matcher found it in the run's output, with nobody having aimed at it."""


class Estimate(Record):
    """None is unknown."""

    cpu_hours: float | None = None
    gpu_hours: float | None = None
    download_gb: float | None = None
    storage_gb: float | None = None


class Blocker(Record):
    kind: BlockerKind
    reason: str


class Grant(Record):
    """What a run may use."""

    minutes: float
    memory_mb: int
    disk_mb: int
    output_mb: int
    processes: int
    setup_network: bool = False
    network: bool = False
    gpu: bool = False
    explore: bool = False
    """A model may work in the sandbox, and have its own recipe replayed."""
    tokens: int | None = None
    """The explorer's limit."""


class Recipe(Record):
    """All that a run executes."""

    setup: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    patch: str = ""


class Offer(Record):
    """What a person is shown and decides on."""

    entry: str
    recipe: Recipe
    planned: Recipe
    """The entry's own. It differs from `recipe` where a repair is offered."""
    code: str
    """The hash of every file that a run would be given."""
    configured: Grant
    """The configuration's limits."""
    after: str = ""
    """The id of the entry's latest decision when this was shown. Any later one makes the offer stale."""


class Approval(Record):
    """A person's decision on one entry. The name is self-declared."""

    id: str
    approved: bool
    by: str
    at: datetime
    via: Literal["command line", "dashboard"]
    note: str = ""
    offer: Offer
    grant: Grant
    start: datetime | None = None
    expires: datetime
    seal: str = ""
    """Made with the user's secret, so that a file that was edited, or came with a repository, approves nothing."""


class Comparison(Record):
    target: str
    """The target's name."""
    stated: str
    measured: float | None = None
    """In the paper's unit. None if the output does not hold it."""
    verdict: Grade | None = None
    """None where the run says nothing for or against the number."""
    reason: str
    evidence: LogEvidence | None = None


class Outcome(Record):
    """The latest run of an entry."""

    verdict: Grade | None = None
    """The worst of the comparisons. It is `pass` only if every number passed, and None if one was not compared."""
    comparisons: tuple[Comparison, ...] = ()
    log: str
    """Relative to the audit's folder."""
    seconds: float
    sandboxed: bool = True
    repairs: tuple[str, ...] = ()
    """Dependency pins that were added to the approved set-up."""
    proposal: Recipe | None = None
    """A repair that waits for an approval of its own."""
    explored: bool = False
    """Whether a model wrote the recipe that was run. The entry then shows that one."""
    caveats: tuple[str, ...] = ()
    """What the recipe does beyond starting the authors' code."""
    script: str | None = None
    """The recipe as one script, relative to the audit's folder."""
    versions: tuple[str, ...] = ()
    """The packages that were installed, as `name==version`."""


class PlanEntry(Record):
    id: str
    title: str
    source: Literal["rule", "model", "user"] = "rule"
    mode: Mode = "evaluation"
    priority: Priority = "medium"
    claims: tuple[str, ...] = ()
    targets: tuple[Target, ...] = ()
    setup: tuple[str, ...] = ()
    commands: tuple[str, ...] = ()
    """Shell lines, each run from the root of a copy of the repository."""
    patch: str = ""
    """A unified diff that is applied to the copy first."""
    origin: CodeEvidence | None = None
    """Where the repository gives the command."""
    shortened: bool = False
    """Whether it does less than the paper did. It then never counts against the paper."""
    needs_network: bool = False
    """In the run itself, beyond set-up."""
    needs_gpu: bool = False
    estimate: Estimate = Estimate()
    blocker: Blocker | None = None
    notes: tuple[str, ...] = ()
    state: State = "waiting"
    reason: str = ""
    """The state in one sentence: the blocker, who decided, why it could not run."""
    approval: Approval | None = None
    outcome: Outcome | None = None


class Funnel(Record):
    """From the paper's claims to the numbers that a run confirmed."""

    claims: int
    """Numbers of the paper that the plan aims at."""
    planned: int
    ready: int
    ran: int
    passed: int


def funnel(plan: Sequence[PlanEntry]) -> Funnel:
    return Funnel(
        claims=len({(target.evidence, target.value) for entry in plan for target in entry.targets}),
        planned=len(plan),
        ready=sum(entry.blocker is None for entry in plan),
        ran=sum(entry.state == "ran" or bool(entry.outcome and entry.outcome.comparisons) for entry in plan),
        passed=sum(entry.outcome is not None and entry.outcome.verdict == "pass" for entry in plan),
    )
