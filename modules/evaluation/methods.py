"""The methods that can be compared, each a change to the configuration, or a file of findings."""

from collections.abc import Iterable
from pathlib import Path

from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.config.yaml_file import read_mapping
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.home import CONFIGS
from paperaudit.modules.evaluation.imported import Imported, read_imported
from paperaudit.modules.pipeline.config import override, under_file

Method = Config | Imported


def method_configs(names: Iterable[str], base: Config) -> dict[str, Method]:
    """A name is one of the shipped methods, a YAML file that changes the pipeline, or a JSON file of findings."""
    shipped = read_mapping(CONFIGS / "methods.yaml")
    methods: dict[str, Method] = {}
    for name in dict.fromkeys(names):
        file = Path(name)
        method: Method
        if name in shipped:
            method = override(base, shipped[name])
        elif file.suffix.lower() in (".yaml", ".yml"):
            method = under_file(override(base, shipped["pipeline"]), file)
        elif file.suffix.lower() == ".json":
            method = read_imported(file)
        else:
            choices = ", ".join(shipped)
            raise InputError(f"There is no method named `{name}`. Give a YAML or JSON file, or one of: {choices}.")
        if file.stem in methods:
            raise InputError(f"Two methods are named `{file.stem}`. Rename the file.")
        # With lookups, a model could come across the public report that a reference was taken from.
        methods[file.stem] = override(method, {"online": False}) if isinstance(method, Config) else method
    return methods
