"""Outside services."""

from paperaudit.modules.config.section import Section


class LookupConfig(Section):
    pass
