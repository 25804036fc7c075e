"""The default pipeline, under a user's file, under the command line."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError

from paperaudit.modules.config.limits import Limits
from paperaudit.modules.config.root import Config
from paperaudit.modules.config.yaml_file import load_yaml
from paperaudit.modules.errors import InputError
from paperaudit.modules.home import CONFIGS

_LARGEST_FILE = 1_000_000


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


def read_mapping(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise ValueError("larger than 1 MB")
        data = load_yaml(path.read_text(encoding="utf-8-sig"), Limits())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a YAML file.") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}. Correct it and save it as UTF-8 YAML.") from error
    if not isinstance(data, dict | None):
        raise InputError(f"{path}: expected keys and values, such as `checks: [code]`.")
    return data or {}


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
        return Config.model_validate(data)
    except ValidationError as error:
        first = error.errors()[0]
        key = ".".join(map(str, first["loc"]))
        if first["type"] != "extra_forbidden":
            raise InputError(f"{origin}: {key}: {first['msg']}. See docs/configuration.md.") from error
        close = difflib.get_close_matches(str(first["loc"][-1]), _keys_beside(first["loc"]), n=1)
        remedy = f"Did you mean `{close[0]}`?" if close else "Remove it, or see docs/configuration.md."
        raise InputError(f"{origin}: unknown key `{key}`. {remedy}") from error


def _keys_beside(location: tuple[int | str, ...]) -> list[str]:
    section: Any = Config
    for name in location[:-1]:
        if field := section.model_fields.get(name):
            kinds = (field.annotation, *get_args(field.annotation))
            section = next((kind for kind in kinds if hasattr(kind, "model_fields")), section)
    return list(section.model_fields)
