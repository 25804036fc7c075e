"""Findings that a project has chosen not to see."""

from paperaudit.modules.config.section import Section


class IgnoreRule(Section):
    pass
