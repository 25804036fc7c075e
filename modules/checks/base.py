"""What a check declares, and what it is given.

A check is a package with a `CHECK`. It imports roles and other heavy modules inside its step functions,
so that the rules start quickly.
"""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.config.section import Options
from paperaudit.modules.core.records.claim import Claim
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.records.result import Result

if TYPE_CHECKING:
    from paperaudit.modules.services.lm.models import Models

Need = Literal["code", "model", "lookups", "pdf", "folder"]
CLAIMS = "claims.extract"


@dataclass(frozen=True)
class Context:
    """A step is run only when its needs are met, so the accessors below do not fail for it."""

    paper: Paper
    config: Config
    anchors: PaperAnchors
    repo: Repo | None = None
    lm: "Models | None" = None
    out: Path | None = None
    shared: Path | None = None
    """Where the processes of one run keep their common budget and rate limits."""
    results: Mapping[str, Result] = field(default_factory=dict)
    """Of the steps named in `after` and `prefers`."""

    @property
    def code(self) -> Repo:
        assert self.repo is not None, "the step must declare that it needs code"
        return self.repo

    @property
    def models(self) -> "Models":
        assert self.lm is not None, "the step must declare that it needs a model"
        return self.lm

    def claims(self, check: str) -> list[Claim]:
        """The paper's claims of the kind that this check declares. The step must come after `CLAIMS`."""
        return [claim for claim in self.results[CLAIMS].claims if check in claim.tags]


@dataclass(frozen=True)
class Step:
    name: str
    """`check.part`, such as `writing.rules`."""
    run: Callable[[Context], Result]
    needs: tuple[Need, ...] = ()
    """`lookups` is `--online`; `folder` is an output folder, which `check` does not have."""
    after: tuple[str, ...] = ()
    """Steps that must have run. If one has not, neither does this."""
    prefers: tuple[str, ...] = ()
    """Steps that are waited for, but may be left out, skipped or failed."""
    supersedes: tuple[str, ...] = ()
    """Steps whose findings this one reviews and repeats. Once it has run, theirs are left out."""
    tokens: Callable[[Paper, Repo | None, Config], tuple[int, int]] | None = None
    """Expected input and output tokens, for a dry run. Unset means one request that holds the paper."""
    cached: bool = True
    """False for a step that reads files of which `Repo` holds no text, such as data."""

    @property
    def check(self) -> str:
        return self.name.partition(".")[0]


@dataclass(frozen=True)
class Cap:
    """How many findings a check's roles may take up. Lesser errors share the last; lesser warnings are counted."""

    errors: int
    warnings: int


@dataclass(frozen=True)
class Check:
    name: str
    level: Literal[1, 2, 3]
    steps: tuple[Step, ...]
    options: tuple[type[Options], ...] = ()
    """Its sections of the configuration."""
    claims: str | None = None
    """The claims that it wants, in words for the role that extracts them."""
    cap: Callable[[Config], Cap] | None = None
    topics: Callable[[str], Collection[str]] = lambda rule: ("content",)
    """What a rule's findings are about. Findings on the same words are one fault only if they share a topic."""
    roles: tuple[str, ...] = ()
    """The names under which `model.overrides` can give its roles another model."""
    retired: Mapping[str, str] = field(default_factory=dict)
    """Configuration keys that it no longer has, dotted, each with the step to take."""

    def __post_init__(self) -> None:
        if strays := [step.name for step in self.steps if step.check != self.name]:
            raise ValueError(f"the steps of `{self.name}` must be named `{self.name}.PART`, unlike {strays[0]}")
