"""Limits on input. Past one, the input is refused."""

from pydantic import PositiveInt

from paperaudit.modules.core.config.section import Section


class Limits(Section):
    paper_mb: PositiveInt = 200
    pages: PositiveInt = 1_000
    text_mb: PositiveInt = 20
    """A paper's text, after `\\input` and macros are expanded."""
    code_file_mb: PositiveInt = 2
    """A larger file is left out and listed. Notebooks are measured without their outputs."""
    code_mb: PositiveInt = 200
    archive_mb: PositiveInt = 2_000
    """Unpacked size."""
    entries: PositiveInt = 100_000
    """Files in an archive or folder."""
    nesting: PositiveInt = 100
    yaml_aliases: PositiveInt = 1_000
    macro_expansions: PositiveInt = 200_000
    read_seconds: PositiveInt = 300
    memory_mb: PositiveInt = 4_096
    """Of a process that reads a paper or repository."""
