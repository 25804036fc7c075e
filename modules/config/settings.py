"""The check of stated settings."""

from pathlib import Path

from paperaudit.modules.config.section import Section


class SettingsConfig(Section):
    vocabulary: Path | None = None
    """A file of further settings and spellings, added to the shipped vocabulary."""
