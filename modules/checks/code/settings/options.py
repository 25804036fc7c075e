"""The check of stated settings."""

from pathlib import Path

from paperaudit.modules.core.config.section import Options


class SettingsConfig(Options):
    key = "settings"

    vocabulary: Path | None = None
    """A file of further settings and spellings, added to the shipped vocabulary."""
