"""The whole configuration."""

from typing import TypeVar

from pydantic import ConfigDict, Field, NonNegativeInt

from paperaudit.modules.core.config.conference import ConferenceConfig
from paperaudit.modules.core.config.ignore import IgnoreRule
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.config.lookup import LookupConfig
from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.config.report import ReportConfig
from paperaudit.modules.core.config.screening import ScreeningConfig
from paperaudit.modules.core.config.section import Options, Section

T = TypeVar("T", bound=Options)


class Config(Section):
    """Any further key is a check's section, which the loader has validated."""

    model_config = ConfigDict(extra="allow")

    checks: tuple[str, ...]
    online: bool = False
    task_retries: NonNegativeInt = 1
    model: ModelConfig = Field(default_factory=ModelConfig)
    screening: ScreeningConfig = Field(default_factory=ScreeningConfig)
    lookup: LookupConfig = Field(default_factory=LookupConfig)
    conference: ConferenceConfig = Field(default_factory=ConferenceConfig)
    report: ReportConfig = Field(default_factory=ReportConfig)
    limits: Limits = Field(default_factory=Limits)
    ignore: tuple[IgnoreRule, ...] = ()

    def of(self, options: type[T]) -> T:
        return options.model_validate((self.model_extra or {}).get(options.key, {}))
