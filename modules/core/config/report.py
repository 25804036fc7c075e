"""Reports."""

from paperaudit.modules.core.config.section import Section


class ReportConfig(Section):
    pages: bool | None = None
    """Without the paper's pages and text, `report.html` holds only the quotes, and can be published.

    Unset, a folder keeps its last choice, and a new one has the pages.
    """
