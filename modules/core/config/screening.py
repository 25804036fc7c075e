"""How much the roles that read the paper alone may report."""

from pydantic import Field, NonNegativeInt, PositiveInt

from paperaudit.modules.core.config.section import Section


class ErrorCaps(Section):
    """The most findings that a check's errors take up. Past that, the lesser errors share the last one."""

    writing: PositiveInt = 3
    figures: PositiveInt = 2
    consistency: PositiveInt = 6
    theory: PositiveInt = 2
    experiments: PositiveInt = 2


class ScreeningConfig(Section):
    errors: ErrorCaps = Field(default_factory=ErrorCaps)
    warnings: NonNegativeInt = 2
    """The most warnings from each role. Lesser ones are counted and left out."""
    slips: PositiveInt = 5
    """The most findings that the rules' errors of spelling and grammar take up. The rest share the last one."""
    figure_pages: PositiveInt = 10
    """The most pages that a vision model is shown."""
