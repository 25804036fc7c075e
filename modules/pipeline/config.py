"""The default pipeline, under a user's file, under the command line."""

import difflib
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ValidationError

from paperaudit.modules.checks.base import Check
from paperaudit.modules.checks.registry import all_checks, shipped_checks
from paperaudit.modules.core.config.model import SIDES
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.config.section import Section
from paperaudit.modules.core.config.yaml_file import read_mapping
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.home import CONFIGS

S = TypeVar("S", bound=Section)
_OWN_ROLES = ("contest",)


def load_config(path: Path | None = None, overrides: Mapping[str, Any] | None = None) -> Config:
    """An override of None changes nothing."""
    config = _validate(read_mapping(CONFIGS / "default.yaml"), "the default configuration")
    if path is not None:
        config = under_file(config, path)
    return override(config, overrides) if overrides else config


def under_file(config: Config, path: Path) -> Config:
    """Relative paths in the file are read from the file's folder."""
    changed: Config = _rooted(override(config, read_mapping(path), str(path)), path.absolute().parent)
    return changed


def override(config: Config, changes: Mapping[str, Any], origin: str = "options") -> Config:
    return _validate(_merged(config.model_dump(exclude_unset=True), changes), origin)


def validate_models(config: Config) -> None:
    if config.model.name is not None:
        from paperaudit.modules.services.lm.preflight import preflight

        checks = all_checks() if config.model.program else {}
        preflight(config.model, {*_OWN_ROLES, *(role for check in checks.values() for role in check.roles)})


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        if isinstance(value, Mapping):
            below = merged.get(key)
            merged[key] = _merged(below if isinstance(below, Mapping) else {}, value)
        elif isinstance(value, list):
            merged[key] = [_merged({}, item) if isinstance(item, Mapping) else item for item in value]
        elif value is not None:
            merged[key] = value
    return merged


def _rooted(value: Any, folder: Path) -> Any:
    match value:
        case Path():
            return folder / value.expanduser()
        case BaseModel():
            fields = value.model_fields_set
            return value.model_copy(update={name: _rooted(getattr(value, name), folder) for name in fields})
        case tuple() | list():
            return type(value)(_rooted(item, folder) for item in value)
        case dict():
            return {key: _rooted(item, folder) for key, item in value.items()}
    return value


def _validate(data: Mapping[str, Any], origin: str) -> Config:
    try:
        return _validate_for(shipped_checks().values(), data, origin)
    except InputError:
        return _validate_for(all_checks().values(), data, origin)


def _validate_for(checks: Iterable[Check], data: Mapping[str, Any], origin: str) -> Config:
    sections: dict[str, type[Section]] = {}
    roles = {*SIDES, *_OWN_ROLES}
    for check in checks:
        sections |= {options.key: options for options in check.options}
        roles |= set(check.roles)
        for key, step in check.retired.items():
            if _holds(data, key.split(".")):
                raise InputError(f"{origin}: `{key}` no longer exists. {step}")
    known = [*Config.model_fields, *sections]
    if unknown := [key for key in data if key not in known]:
        raise _unknown(origin, unknown[:1], known)
    own = {key: _section(kind, data[key], origin, key) for key, kind in sections.items() if key in data}
    config = _section(Config, {**data, **own}, origin)
    if strange := [name for name in config.model.overrides if name not in roles]:
        raise InputError(f"{origin}: model.overrides: `{strange[0]}` is no side or role. docs/models.md lists them.")
    return config


def _holds(data: object, path: Sequence[str]) -> bool:
    return not path or (isinstance(data, Mapping) and path[0] in data and _holds(data[path[0]], path[1:]))


def _section(kind: type[S], data: object, origin: str, *above: str) -> S:
    try:
        return kind.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        path = (*above, *first["loc"])
        if first["type"] == "extra_forbidden":
            raise _unknown(origin, path, _keys_beside(kind, first["loc"])) from error
        raise InputError(f"{origin}: {'.'.join(map(str, path))}: {first['msg']}. See docs/configuration.md.") from error


def _unknown(origin: str, path: Sequence[object], known: Sequence[str]) -> InputError:
    close = difflib.get_close_matches(str(path[-1]), known, n=1)
    remedy = f"Did you mean `{close[0]}`?" if close else "Remove it, or see docs/configuration.md."
    return InputError(f"{origin}: unknown key `{'.'.join(map(str, path))}`. {remedy}")


def _keys_beside(section: Any, location: tuple[int | str, ...]) -> list[str]:
    for name in location[:-1]:
        if field := section.model_fields.get(name):
            kinds = (field.annotation, *get_args(field.annotation))
            section = next((kind for kind in kinds if hasattr(kind, "model_fields")), section)
    return list(section.model_fields)
