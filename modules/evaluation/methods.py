"""The methods that can be compared, each a change to the configuration."""

from collections.abc import Iterable
from pathlib import Path

from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.config.yaml_file import read_mapping
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.home import CONFIGS
from paperaudit.modules.pipeline.config import override, under_file


def method_configs(names: Iterable[str], base: Config) -> dict[str, Config]:
    """A name is one of the shipped methods, or a YAML file that changes the pipeline."""
    shipped = read_mapping(CONFIGS / "methods.yaml")
    configs = {}
    for name in dict.fromkeys(names):
        file = Path(name)
        if name in shipped:
            label, config = name, override(base, shipped[name])
        elif file.suffix.lower() in (".yaml", ".yml"):
            label, config = file.stem, under_file(override(base, shipped["pipeline"]), file)
        else:
            raise InputError(f"There is no method named `{name}`. Give a YAML file or one of: {', '.join(shipped)}.")
        if label in configs:
            raise InputError(f"Two methods are named `{label}`. Rename the file.")
        # With lookups, a model could come across the public report that a reference was taken from.
        configs[label] = override(config, {"online": False})
    return configs
