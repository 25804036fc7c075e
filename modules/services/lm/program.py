"""A program that a DSPy optimiser saved as JSON. Only its instructions and examples are read, never its LM."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from paperaudit.modules.core.errors import InputError

ATTRIBUTE = "role:"
"""A role keeps its predictor under this and its name, so in any program the saved path ends with the name."""


class _Signature(BaseModel):
    instructions: str
    fields: list[dict[str, str]]


class Tuned(BaseModel):
    signature: _Signature
    demos: list[dict[str, Any]] = []


def load_program(path: Path | None) -> Mapping[str, Tuned]:
    """By role."""
    if path is None:
        return {}
    remedy = 'model.program takes the file of `program.save("NAME.json")`.'
    try:
        state = json.loads(path.read_bytes())
        found = [(key.rpartition(ATTRIBUTE)[2], Tuned.model_validate(state[key])) for key in state if ATTRIBUTE in key]
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. {remedy}") from error
    except (ValueError, TypeError, ValidationError) as error:
        raise InputError(f"{path}: not the JSON state of a DSPy program. {remedy}") from error
    program = dict(found)
    if not program:
        raise InputError(f"{path} holds none of paperaudit's roles. Optimise a program that is made of them.")
    if twice := [name for name, tuned in found if tuned != program[name]]:
        raise InputError(f"{path} holds two versions of the role `{twice[0]}`. Keep one.")
    return program
