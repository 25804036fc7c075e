"""The model roles of the code check."""

from pathlib import Path
from typing import Literal

from pydantic import NonNegativeInt, PositiveInt

from paperaudit.modules.core.config.section import Options


class CodeConfig(Options):
    key = "code"

    rounds: NonNegativeInt = 2
    """Of negotiation. 0 switches it off."""
    salience_filter: bool = True
    sceptic: bool = True
    follow_ups: NonNegativeInt = 1
    """How often a role may ask for more code."""
    code_tokens: PositiveInt = 48_000
    """The most code that one request shows. A larger repository is shown as a map and retrieved units."""
    anchors: Path | None = None
    """A file to use in place of the shipped salience anchors."""
    baseline: Literal["single_lm", "prompt_lm", "debate"] = "single_lm"
    """What the `baseline` check runs. That check is there for comparisons, and is not in the default pipeline."""
