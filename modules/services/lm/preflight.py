"""What can be said about the models before anything is read or paid for."""

import logging
from collections.abc import Collection
from functools import cache

from paperaudit.modules.core.config.model import ModelConfig
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.services.lm.agent.folder import attend
from paperaudit.modules.services.lm.batch.providers import provider_class
from paperaudit.modules.services.lm.choice import every_choice
from paperaudit.modules.services.lm.presets import command_line
from paperaudit.modules.services.lm.program import load_program

_log = logging.getLogger(__name__)


def preflight(config: ModelConfig, roles: Collection[str]) -> None:
    """A model past its end date is no error yet, as its stored answers may be all that the audit needs."""
    choices = every_choice(config)
    if config.submit and config.batch is None:
        raise InputError("--submit needs a folder for its state. Give --batch DIR too.")
    if config.batch and all(choice.route != "api" for choice in choices):
        raise InputError(f"--batch does not go with {choices[0].name}, which answers by itself. Leave it out.")
    if unknown := [name for name in load_program(config.program) if name not in roles]:
        raise InputError(f"{config.program}: `{unknown[0]}` is no role. Optimise the program again.")
    for choice in choices:
        if choice.route == "agent":
            attend(config.requests.absolute())
        elif choice.route == "command":
            command_line()
        elif config.submit:
            provider_class(choice)
        if choice.ended and not choice.endpoint.api_base:
            _warn(choice.ended)
        if choice.temperature != choice.endpoint.temperature:
            _warn(f"{choice.name} takes no temperature, so none is sent.")


@cache
def _warn(words: str) -> None:
    _log.warning(words)
