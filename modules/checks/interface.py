"""What a check declares, and what it is given.

A check is a file in this package with `LEVEL` (1 to 3) and `STEPS`. It imports roles and other
heavy modules inside its step functions, so that the rules start quickly.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from paperaudit.modules.anchors.paper import PaperAnchors
from paperaudit.modules.config.root import Config
from paperaudit.modules.records.claim import Claim, Tag
from paperaudit.modules.records.paper import Paper
from paperaudit.modules.records.repo import Repo
from paperaudit.modules.records.result import Result

if TYPE_CHECKING:
    from paperaudit.modules.lm.models import Models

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

    def claims(self, tag: Tag) -> list[Claim]:
        """The paper's claims for one verifier. The step must come after `CLAIMS`."""
        return [claim for claim in self.results[CLAIMS].claims if tag in claim.tags]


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
    """Steps that are waited for, but may have been skipped or have failed."""
    supersedes: tuple[str, ...] = ()
    """Steps whose findings this one reviews and repeats. Once it has run, theirs are left out."""
    tokens: Callable[[Paper, Repo | None, Config], tuple[int, int]] | None = None
    """Expected input and output tokens, for a dry run. Unset means one request that holds the paper."""

    @property
    def check(self) -> str:
        return self.name.partition(".")[0]
