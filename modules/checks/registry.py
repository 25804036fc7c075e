"""The checks that there are: the packages beside this file, and those that a distribution adds."""

import importlib
import pkgutil
from collections.abc import Mapping
from functools import cache

from paperaudit.modules import checks
from paperaudit.modules.checks.base import Check
from paperaudit.modules.core.errors import InputError

ENTRY_POINTS = "paperaudit.checks"


@cache
def shipped_checks() -> Mapping[str, Check]:
    names = (found.name for found in pkgutil.iter_modules(checks.__path__) if found.ispkg)
    packages = (importlib.import_module(f"{checks.__name__}.{name}") for name in names)
    return {package.CHECK.name: package.CHECK for package in packages if hasattr(package, "CHECK")}


@cache
def all_checks() -> Mapping[str, Check]:
    """This reads every installed distribution's entry points, so try `shipped_checks` first."""
    from importlib.metadata import entry_points

    found = dict(shipped_checks())
    for point in entry_points(group=ENTRY_POINTS):
        try:
            check = point.load()
        except Exception as error:
            raise InputError(f"The check {point.value} does not load: {error}. Mend or uninstall it.") from error
        if not isinstance(check, Check) or found.setdefault(check.name, check) is not check:
            raise InputError(f"{point.value} must be a `Check` with a name of its own. Mend or uninstall it.")
    return found


def check_named(name: str) -> Check:
    if check := shipped_checks().get(name) or all_checks().get(name):
        return check
    raise InputError(f"There is no check named `{name}`. Choose from: {', '.join(all_checks())}.")
