"""The whole configuration."""

from pydantic import Field, NonNegativeInt

from paperaudit.modules.config.code import CodeConfig
from paperaudit.modules.config.conference import ConferenceConfig
from paperaudit.modules.config.ignore import IgnoreRule
from paperaudit.modules.config.limits import Limits
from paperaudit.modules.config.lookup import LookupConfig
from paperaudit.modules.config.model import ModelConfig
from paperaudit.modules.config.report import ReportConfig
from paperaudit.modules.config.reproduction import ReproductionConfig
from paperaudit.modules.config.screening import ScreeningConfig
from paperaudit.modules.config.section import Section
from paperaudit.modules.config.settings import SettingsConfig


class Config(Section):
    checks: tuple[str, ...]
    online: bool = False
    task_retries: NonNegativeInt = 1
    model: ModelConfig = Field(default_factory=ModelConfig)
    code: CodeConfig = Field(default_factory=CodeConfig)
    settings: SettingsConfig = Field(default_factory=SettingsConfig)
    screening: ScreeningConfig = Field(default_factory=ScreeningConfig)
    lookup: LookupConfig = Field(default_factory=LookupConfig)
    reproduction: ReproductionConfig = Field(default_factory=ReproductionConfig)
    conference: ConferenceConfig = Field(default_factory=ConferenceConfig)
    report: ReportConfig = Field(default_factory=ReportConfig)
    limits: Limits = Field(default_factory=Limits)
    ignore: tuple[IgnoreRule, ...] = ()
