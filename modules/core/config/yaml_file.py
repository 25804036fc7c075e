"""YAML from people and from untrusted repositories."""

import re
from pathlib import Path
from typing import Any

import yaml

from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.text import read_text

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_LARGEST_FILE = 1_000_000
_NODES_PER_ALIAS = 1_000
_PASTED = {
    r"^ *\t": "indented with a tab, where YAML needs spaces",
    r"(?:^ *|[:-])\xa0": "a no-break space stands where YAML needs a plain one",
    r"^```": "a Markdown fence was copied along",
}


class _OnceOnly(_LOADER):  # type: ignore[misc, valid-type]
    """Refuses a key that is given twice, as YAML would silently lose the first."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        seen = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(problem=f"`{key.value}` is given twice", problem_mark=key.start_mark)
            seen.add(key.value)
        return super().construct_mapping(node, deep)


def read_mapping(path: Path) -> dict[str, Any]:
    try:
        if path.stat().st_size > _LARGEST_FILE:
            raise ValueError("larger than 1 MB")
        data = load_yaml(read_text(path), Limits())
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}. Give the path of a YAML file.") from error
    except ValueError as error:
        raise InputError(f"{path}: {error}. Correct it and save it as YAML.") from error
    if not isinstance(data, dict | None):
        raise InputError(f"{path}: expected keys and values, such as `checks: [code]`.")
    return data or {}


def load_yaml(text: str, limits: Limits) -> Any:
    """Plain data from YAML. Raises ValueError, with the line where there is one."""
    try:
        check_yaml(text, limits)
        return yaml.load(text, _OnceOnly)
    except yaml.MarkedYAMLError as error:
        raise ValueError(_explained(error, text)) from error
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from error


def _explained(error: yaml.MarkedYAMLError, text: str) -> str:
    """The parser does not name what pasting brings in, and an editor does not show it."""
    lines = text.splitlines()
    marks = [mark for mark in (error.problem_mark, error.context_mark) if mark]
    for mark in (mark for mark in marks if mark.line < len(lines)):
        for pattern, cause in _PASTED.items():
            if re.search(pattern, lines[mark.line]):
                return f"line {mark.line + 1}: {cause}"
    return f"line {marks[0].line + 1}: {error.problem}" if marks else str(error.problem)


def check_yaml(text: str, limits: Limits) -> None:
    """Refuse deep nesting, and aliases that are too many or multiply, before anything is built."""
    sizes: dict[str | None, int] = {}
    opened: list[tuple[str | None, int]] = []
    nodes = aliases = copied = 0
    for event in yaml.parse(text, _LOADER):
        nodes += 1
        if isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes))
            if len(opened) > limits.nesting:
                raise ValueError(f"nested deeper than limits.nesting ({limits.nesting})")
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = nodes - start
        elif isinstance(event, yaml.AliasEvent):
            size = sizes.get(event.anchor, 1)
            nodes, aliases, copied = nodes + size, aliases + 1, copied + size
            if aliases > limits.yaml_aliases or copied > limits.yaml_aliases * _NODES_PER_ALIAS:
                raise ValueError(f"its aliases exceed limits.yaml_aliases ({limits.yaml_aliases})")
