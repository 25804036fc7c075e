"""Ways in which the code given with a paper turns out not to be there."""

from paperaudit.modules.core.errors import InputError


class DeadLinkError(InputError):
    """The host answered, and has no such public repository. An outage is an UnavailableError."""


class NoCodeError(InputError):
    """The folder, archive or repository was read and holds no code."""

    readme = ""
    """Its text, which may say where the code is."""
