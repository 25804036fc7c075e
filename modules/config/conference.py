"""Many papers, and schedules."""

from paperaudit.modules.config.section import Section


class ConferenceConfig(Section):
    pass
