"""Reports."""

from paperaudit.modules.config.section import Section


class ReportConfig(Section):
    pass
