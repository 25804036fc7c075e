"""Errors that cross module boundaries."""


class InputError(Exception):
    """The user's input cannot be used. The message is one line that names the file and the remedy."""


class InUseError(InputError):
    """Another run holds the folder."""


class UnavailableError(Exception):
    """An outside service could not be reached or gave no usable reply. This says nothing about the paper."""


class PendingError(Exception):
    """The work stopped cleanly, for batch answers or at a budget. The same command resumes it."""


class ModelError(Exception):
    """A model gave no usable answer within the allowed tries."""


class TooLongError(ModelError):
    """The request or its answer does not fit the model. The caller may split the input and ask again."""
