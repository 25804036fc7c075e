"""The check of stated settings."""

from paperaudit.modules.config.section import Section


class SettingsConfig(Section):
    pass
