"""Plans, approvals and the sandbox."""

from paperaudit.modules.config.section import Section


class ReproductionConfig(Section):
    pass
