"""Reports."""

from paperaudit.modules.core.config.section import Section


class ReportConfig(Section):
    pages: bool = True
    """Without the paper's pages and text, `report.html` holds only the quotes, and can be published."""
