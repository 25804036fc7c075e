"""Every site in the files that some run leads to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from paperaudit.modules.checks.code.settings.used.assignments import read_assignments
from paperaudit.modules.checks.code.settings.used.configs import read_config
from paperaudit.modules.checks.code.settings.used.python import Call, Module, named_arguments, read_python
from paperaudit.modules.checks.code.settings.used.site import Site, Source
from paperaudit.modules.checks.code.settings.vocabulary import Vocabulary
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.records.repo import SourceFile

_SEEDS = re.compile(r"seeds?(?:_list)?$", re.IGNORECASE)
_PAIR = re.compile(r"""[(\['"]*+([^,()]+),([^,()'"]+?)[)\]'"]*""")


def find_sites(files: Iterable[SourceFile], vocabulary: Vocabulary, limits: Limits) -> tuple[list[Site], list[str]]:
    """The sites, and the paths of config files that could not be parsed."""
    sites: list[Site] = []
    modules: dict[str, Module] = {}
    unread = []
    for file in files:
        if file.language == "python":
            modules[file.path] = read_python(file)
        elif file.language in ("yaml", "json"):
            try:
                sites += read_config(file, limits)
            except ValueError:
                unread.append(file.path)
        else:
            sites += read_assignments(file)
    return list(unpacked((*sites, *_joined(modules, vocabulary)))), unread


def unpacked(sites: Iterable[Site]) -> Iterator[Site]:
    """A list of seeds says how many runs there are, and Adam's `betas` are two settings."""
    for site in sites:
        if "," in site.written and _SEEDS.search(site.name) and len(seeds := site.expression.constant) > 1:
            yield replace(site, name="n_seeds", written=str(len(seeds)))
        elif site.name.lower().endswith("betas") and (pair := _PAIR.fullmatch(site.written)):
            yield from (replace(site, name=f"{site.name[:-1]}{at}", written=pair[at], flags=()) for at in (1, 2))
        else:
            yield site


def _joined(modules: dict[str, Module], vocabulary: Vocabulary) -> Iterator[Site]:
    """Calls meet their functions: arguments get names, and a default that every call replaces is dropped."""
    signatures: dict[str, set[tuple[str, ...]]] = defaultdict(set)
    for module in modules.values():
        for name, parameters in module.signatures.items():
            signatures[name].add(parameters)
    always_passed: dict[str, set[str]] = {}
    for module in modules.values():
        for call in module.calls:
            callee = call.site.written[1:-1]
            own = signatures.get(callee, set())
            parameters = module.signatures.get(callee) or (min(own) if len(own) == 1 else ())
            parameters = parameters or vocabulary.signatures.get(callee, ())
            passed = call.keywords.union(parameters[: len(call.positional)])
            always_passed[callee] = always_passed.get(callee, passed) & passed
            yield from named_arguments(call, parameters)
            if chosen := vocabulary.choice_of(callee):
                yield replace(call.site, name=vocabulary.settings[chosen[0]].code[0])
            if not own:
                yield from _library_defaults(call, passed, vocabulary)
    for module in modules.values():
        yield from _hidden_widths(module)
        for site in module.sites:
            if site.source != Source.PARAMETER or site.name not in always_passed.get(site.owner, ()):
                yield site


def _hidden_widths(module: Module) -> Iterator[Site]:
    """A number that one `Linear` layer puts out and another takes in."""
    layers = [call.positional for call in module.calls if call.site.written == "'Linear'" and len(call.positional) > 1]
    taken = {first.written for first, *_ in layers if first}
    for _, width, *_ in layers:
        if width and width.written.isdigit() and width.written in taken:
            yield replace(width, name="hidden_units")


def _library_defaults(call: Call, passed: set[str], vocabulary: Vocabulary) -> Iterator[Site]:
    callee = call.site.written[1:-1]
    defaults = {} if call.open_ended else vocabulary.library_defaults.get(callee, {})
    for name, value in defaults.items():
        # `betas` gives beta1 and beta2, and `learning_rate` gives lr.
        if vocabulary.term_of(name) not in map(vocabulary.term_of, passed) and name[:-1] + "s" not in passed:
            yield replace(call.site, name=name, written=str(value), source=Source.LIBRARY, owner=callee)
