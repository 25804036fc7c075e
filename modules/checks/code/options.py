"""The model roles of the code check."""

from pathlib import Path
from typing import Literal

from pydantic import NonNegativeInt, PositiveInt

from paperaudit.modules.core.config.section import Options


class CodeConfig(Options):
    key = "code"

    rounds: NonNegativeInt = 2
    """How often the adjudicator may rule on a candidate. 0 switches the hearing off."""
    salience_filter: bool = True
    follow_ups: NonNegativeInt = 1
    """How many further requests the finders may make to read code that they asked for."""
    code_tokens: PositiveInt = 96_000
    """The code that both finders see. Of a larger repository the second sees half as much again."""
    anchors: Path | None = None
    """A file to use in place of the shipped salience anchors."""
    baseline: Literal["single_lm", "single_lm_hearing", "prompt_lm", "debate"] = "single_lm"
    """What the `baseline` check runs. That check is there for comparisons, and is not in the default pipeline."""
