"""Sites in YAML and JSON."""

import re
from collections.abc import Iterator

import yaml

from paperaudit.modules.checks.code.settings.used.site import Site, Source
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.config.yaml_file import check_yaml
from paperaudit.modules.core.records.repo import SourceFile

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_INTERPOLATION = re.compile(r"\$\{\.*([\w.]+)\}")
_HOLDS_VALUE = frozenset(("value", "values", "default"))
_MOST_LINES = 3_000
"""A longer file is data or results."""


def read_config(file: SourceFile, limits: Limits) -> list[Site]:
    """Raises ValueError if the file cannot be parsed."""
    if len(file.lines) > _MOST_LINES or len(file.text) > 50 * _MOST_LINES:
        return []
    text = file.text.replace("\t", " ")
    try:
        check_yaml(text, limits)
        return [site for root in yaml.compose_all(text, _LOADER) for site in _sites(file, root, (), set())]
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from error


def _sites(file: SourceFile, node: yaml.Node, keys: tuple[str, ...], seen: set[int]) -> Iterator[Site]:
    if isinstance(node, yaml.ScalarNode):
        reference = _INTERPOLATION.fullmatch(node.value)
        yield from _site(file, node, keys, f"config.{reference[1]}" if reference else literal(node.value))
    elif id(node) not in seen:
        seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            for key, value in node.value:
                named = isinstance(key.value, str) and key.value not in _HOLDS_VALUE
                yield from _sites(file, value, (*keys, key.value) if named else keys, seen)
        elif all(isinstance(item, yaml.ScalarNode) for item in node.value):
            yield from _site(file, node, keys, f"[{', '.join(literal(item.value) for item in node.value)}]")
        else:
            for item in node.value:
                yield from _sites(file, item, keys, seen)


def _site(file: SourceFile, node: yaml.Node, keys: tuple[str, ...], written: str) -> Iterator[Site]:
    if keys:
        last = node.value[-1] if isinstance(node, yaml.SequenceNode) and node.value else node
        line, end_line = (min(item.start_mark.line + 1, len(file.lines)) for item in (node, last))
        owner, _, name = ".".join(keys).rpartition(".")
        note = file.lines[line - 1][:300].partition(" #")[2]
        yield Site(name, written, Source.CONFIG, file.path, line, max(line, end_line), owner, note=note)


def literal(text: str) -> str:
    """A bare word in a config file or a command is a string."""
    return text if re.match(r"-?[\d.]|[\[(]", text) else f"'{text}'"
