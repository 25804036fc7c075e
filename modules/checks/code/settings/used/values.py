"""The value that a site has in each run, with its chain of evidence."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePosixPath

from paperaudit.modules.checks.code.settings.used.flags import UNKNOWN
from paperaudit.modules.checks.code.settings.used.runs import Run, find_runs
from paperaudit.modules.checks.code.settings.used.site import Site, Source
from paperaudit.modules.checks.code.settings.used.sites import find_sites
from paperaudit.modules.checks.code.settings.vocabulary import Vocabulary
from paperaudit.modules.checks.code.settings.words import key_of
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.records.repo import Repo

_IMPORT = re.compile(r"^(?:from|import) .*", re.MULTILINE)
_PASSED = r"""(?:[ =]["']?[${%]|[ =]["'] ?\+|["'], ?(?:str\(|f["']))"""
_NUMBER = re.compile(r"(?:\d+(?:_\d{3})*(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,3})?")
_GIVEN = re.compile(
    r"""(?<![\w-])(?:--?([A-Za-z][\w-]*+)|([A-Za-z_][\w-]*+)(?=["'\]]{0,2} *(?:[=:,|]|<-|in )))"""
    r"""(?:\W{1,6}(?:type|default|choices|int|float|str|in)\b){0,4}[^\w\n.]{1,8}"""
    rf"((?:{_NUMBER.pattern}[, ]{{0,3}}){{1,20}})"
)
"""A name with its number or numbers, in code of any language, a config, a command, a comment or a log."""
_LICENCE = re.compile(r"(.+/)(?:licen[cs]e|copying)[^/]*$", re.IGNORECASE)
_MOST_COMMANDED_RUNS = 60
_MOST_RUNS = 20
"""In how many runs one code file is evaluated. Further runs still count with their flags and config files."""
_DEEPEST = 4
_MOST_MEANINGS = 8
"""A name that is set in more places than this is not followed."""
_OVERRIDDEN_FROM = {
    Source.PARAMETER: Source.OPTION,
    Source.FIELD: Source.CONFIG,
    Source.OPTION: Source.CONFIG,
    Source.CONFIG: Source.CONFIG,
}


@dataclass(frozen=True, eq=False)
class Use:
    site: Site
    """Where the setting has the name by which it was found."""
    origin: Site
    """Where the value is written."""
    run: Run
    numbers: tuple[float, ...] = ()
    text: str = ""
    chain: tuple[Site, ...] = ()
    """The other sites that the value comes from."""


class Used:
    def __init__(self, repo: Repo, vocabulary: Vocabulary, limits: Limits, drafts: Collection[str]) -> None:
        """`drafts` are the files that hold the paper itself, which cannot bear out its own statements."""
        self._repo, self._drafts, self.runs = repo, drafts, find_runs(repo)
        self._runs_of: dict[str | Site, list[Run]] = defaultdict(list)
        for run in self.runs:
            places: tuple[str | Site, ...] = (*run.files, *run.flags)
            most = _MOST_COMMANDED_RUNS if run.command else _MOST_RUNS
            for place in places:
                if place in run.ranks or len(self._runs_of[place]) < most:
                    self._runs_of[place].append(run)
        self._files = [file for file in repo.files if file.path in self._runs_of]
        self._licensed = tuple(match[1] for file in repo.files if (match := _LICENCE.match(file.path)))
        sites, self.unread = find_sites(self._files, vocabulary, limits)
        self.by_name: dict[str, list[Site]] = defaultdict(list)
        self._by_key: dict[str, list[Site]] = defaultdict(list)
        self._givers: dict[tuple[str | Run, str], list[Site]] = defaultdict(list)
        for site in sites:
            self._index(site, site.path)
        for run in self.runs:
            for flag in run.flags:
                self._index(flag, run)
        self._subcommands: dict[str, set[str]] = defaultdict(set)
        for site in sites:
            self._subcommands[site.path].add(site.subcommand)
        self._passed: dict[tuple[str, ...], bool] = {}
        self._uses: dict[Site, list[Use]] = {}
        self._values: dict[tuple[Site, Run], list[Use]] = {}

    def _index(self, site: Site, place: str | Run) -> None:
        self.by_name[site.name].append(site)
        key = key_of(site.name)
        self._givers[place, key].append(site)
        if _is_shared(site):
            self._by_key[key].append(site)

    def uses(self, site: Site) -> list[Use]:
        """Its value in each run that reaches it. A flag or config key that overrides it stands in its place."""
        if site not in self._uses:
            runs = self._runs_of[site if site.source == Source.FLAG else site.path]
            if not (site.expression.tree or site.expression.text or site.is_default or site.written == UNKNOWN):
                runs = []  # an object or a call, which no run can give a value
            self._uses[site] = [
                use for run in runs if self._applies(site, run) for use in self._in_run(site, run, _DEEPEST)
            ]
        return self._uses[site]

    def _applies(self, site: Site, run: Run) -> bool:
        """An option of one subcommand is no part of a run of another."""
        return not site.subcommand or site.subcommand in run.argv or self._subcommands[site.path].isdisjoint(run.argv)

    @cached_property
    def picked(self) -> set[tuple[Run, str]]:
        """The files that a setting of a run names, as `--model resnet` names resnet.py."""
        by_stem: dict[str, list[str]] = defaultdict(list)
        for file in self._files:
            by_stem[PurePosixPath(file.path).stem.lower()].append(file.path)
        sites = [site for sites in self._by_key.values() for site in sites if site.source >= Source.OPTION]
        uses = [use for site in sites if site.written.strip("\"'").lower() in by_stem for use in self.uses(site)]
        return {(use.run, path) for use in uses for path in by_stem.get(use.text.lower(), ())}

    def may_be_passed(self, site: Site) -> bool:
        """Whether text that is no known command, such as a launcher, gives its flag a value that is not written out."""
        names = (site.name, *site.flags)
        if names not in self._passed:
            spelt = "|".join(re.sub("_|\\\\-", "[-_]", re.escape(name)) for name in names)
            pattern = re.compile(rf"(?<![\w-])--?(?:{spelt}){_PASSED}")
            known = {(flag.path, flag.line) for run in self.runs for flag in run.flags}
            self._passed[names] = any(
                pattern.search(line) and (file.path, at) not in known
                for file in self._repo.files
                if file.role not in ("vendored", "test") and pattern.search(file.text)
                for at, line in enumerate(file.lines, 1)
            )
        return self._passed[names]

    def names_of(self, number: float, outside_runs: bool) -> set[str]:
        """The names to which any of the authors' files gives this number, or any that no run leads to."""
        outside = self._names[f"{number:.9g}", False]
        return outside if outside_runs else outside | self._names[f"{number:.9g}", True]

    @cached_property
    def _names(self) -> dict[tuple[str, bool], set[str]]:
        found: dict[tuple[str, bool], set[str]] = defaultdict(set)
        commanding = {run.command.path for run in self.runs if run.command}
        for file in self._repo.files:
            if file.role not in ("vendored", "test") and file.path not in self._drafts:
                in_a_run = file.path in self._runs_of or file.path in commanding
                for flag, name, numbers in set(_GIVEN.findall(file.text)):
                    for number in _NUMBER.findall(numbers):
                        found[f"{float(number):.9g}", in_a_run].add(flag or name)
        return found

    def is_borrowed(self, site: Site) -> bool:
        """Whether it is in the code of a folder with a licence of its own, such as a copied evaluation toolkit."""
        return site.source < Source.CONFIG and site.path.startswith(self._licensed)

    @cached_property
    def text(self) -> str:
        """The code of all runs, in lower case and without imports."""
        return "\n".join(_IMPORT.sub("", file.text) for file in self._files).lower()

    def _in_run(self, site: Site, run: Run, depth: int) -> list[Use]:
        if (site, run) not in self._values and depth:
            self._values[site, run] = []  # a name that is defined by itself has no value
            self._values[site, run] = list(self._resolve(site, run, depth - 1))
        return self._values.get((site, run), [])

    def _resolve(self, site: Site, run: Run, depth: int) -> Iterator[Use]:
        expression = site.expression
        if sources := self._overriding(site, run) or (
            expression.is_reference and self._meanings(expression.references[0], site, run)
        ):
            for source in sources:
                for use in self._in_run(source, run, depth):
                    yield replace(use, site=site, chain=(*use.chain, site))
        elif expression.references and not expression.is_reference:
            yield from self._derived(site, run, depth)
        elif (numbers := expression.constant) or expression.text or site.written == UNKNOWN:
            yield Use(site, site, run, numbers, expression.text)

    def _derived(self, site: Site, run: Run, depth: int) -> Iterator[Use]:
        operands: dict[str, Use] = {}
        for name in site.expression.references:
            found = [use for other in self._meanings(name, site, run) for use in self._in_run(other, run, depth)]
            if len({use.numbers for use in found}) == 1:
                operands[name] = found[0]
        numbers = site.expression.numbers({name: use.numbers for name, use in operands.items()})
        yield Use(site, site, run, numbers, chain=tuple(use.origin for use in operands.values()))

    def _overriding(self, site: Site, run: Run) -> list[Site]:
        least = _OVERRIDDEN_FROM.get(site.source)
        if least is None:
            return []
        rivals = [
            other
            for key in sorted(site.keys)
            for other in self._set_in(run, key, with_code=least < Source.CONFIG)
            if other.source >= least and _rank(other, run) > _rank(site, run) and _same_key(site, other)
        ]
        return _highest(rivals, run)

    def _set_in(self, run: Run, key: str, with_code: bool) -> list[Site]:
        """The sites of a run that set this key for the whole program."""
        sites = self._by_key.get(key, [])
        places: Collection[str] = run.files if with_code else run.ranks
        if len(sites) > len(places):
            sites = [site for path in sorted(places) for site in self._givers.get((path, key), ())]
        shared = [site for site in sites if site.source != Source.FLAG and site.path in run.files and _is_shared(site)]
        return [site for site in shared if self._applies(site, run)] + self._givers.get((run, key), [])

    def _meanings(self, reference: str, site: Site, run: Run) -> list[Site]:
        """The sites that a name may refer to, where it stands."""
        holder, _, name = reference.rpartition(".")
        nearby = [other for other in self._givers.get((site.path, key_of(name)), ()) if other is not site]
        if holder in ("", "self"):
            kinds = (Source.FIELD,) if holder else (Source.VARIABLE, Source.PARAMETER, Source.CONFIG)
            nearby = [other for other in nearby if other.name == name and other.source in kinds]
            for within in (site.within, ""):
                if found := [other for other in nearby if holder or other.within == within]:
                    earlier = [other for other in found if other.line <= site.line and not holder]
                    return earlier[-1:] or found[:_MOST_MEANINGS]
            if not name.isupper():
                return []
        found = [other for other in self._set_in(run, key_of(name), True) if other is not site]
        # `cfg.critic.lr` and `${critic.lr}` mean the key under `critic`, which Hydra may keep in a folder of that name.
        keys = set(holder.lower().split(".")[1:])
        under = [other for other in found if keys <= set(re.split("[./]", f"{other.folder}.{other.owner}".lower()))]
        found = _highest(under or found, run)
        return found if len(found) <= _MOST_MEANINGS else []


def _is_shared(site: Site) -> bool:
    return site.source >= Source.FIELD or (site.source == Source.VARIABLE and not site.within)


def _rank(site: Site, run: Run) -> tuple[int, int]:
    return site.source, run.ranks.get(site.path, 0)


def _highest(sites: list[Site], run: Run) -> list[Site]:
    top = max((_rank(site, run) for site in sites), default=None)
    return [site for site in sites if _rank(site, run) == top]


def _same_key(site: Site, other: Site) -> bool:
    """`actor.lr` does not override `critic.lr`."""
    first, second = site.owner.lower(), other.owner.lower()
    if site.source == other.source == Source.CONFIG and other.expression.references:
        return False  # an interpolation reads the key
    return site.source != Source.CONFIG or first.endswith(second) or second.endswith(first)
