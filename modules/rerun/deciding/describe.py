"""A plan in plain text, for the terminal and the dashboard's form. Nothing that would run is cut or hidden."""

from collections import Counter
from collections.abc import Iterator, Sequence

from paperaudit.modules.core.records.plan import Approval, Comparison, Estimate, PlanEntry, Recipe, funnel
from paperaudit.modules.results.report.wording import counted, one_line, place, visible

_LISTED = 8
_UNITS = {"cpu_hours": "CPU hours", "gpu_hours": "GPU hours", "download_gb": "download GB", "storage_gb": "storage GB"}


def entry_lines(entry: PlanEntry) -> Iterator[str]:
    yield f"{entry.id}  {one_line(entry.title)}"
    yield from _field(entry.state.replace("_", " "), one_line(entry.reason))
    yield from _field("kind", f"{entry.mode}, {entry.priority} priority" + ", shortened" * entry.shortened)
    yield from offer_lines(entry, Recipe(setup=entry.setup, commands=entry.commands, patch=entry.patch))
    if entry.outcome:
        yield from outcome_lines(entry)


def offer_lines(entry: PlanEntry, recipe: Recipe) -> Iterator[str]:
    yield from _recipe(recipe)
    yield from _field("cost", _cost(entry.estimate))
    yield from _field("needs", ", ".join(needs(entry, recipe).values()) or "no network, no GPU")
    for target in (target for target in entry.targets if not target.matched):
        yield from _field("target", one_line(f"{target.name} = {target.value} ({place(target.evidence)})"))
    for note in entry.notes:
        yield from _field("note", one_line(note))


def outcome_lines(entry: PlanEntry) -> Iterator[str]:
    if (outcome := entry.outcome) is None:
        return
    shown: Counter[str] = Counter()
    for comparison in outcome.comparisons:
        shown[verdict := comparison.verdict or "not compared"] += 1
        if shown[verdict] <= _LISTED or verdict in ("warning", "error"):
            yield from _field(verdict, one_line(_comparison(comparison)))
    for kind, count in shown.items():
        if count > _LISTED and kind not in ("warning", "error"):
            yield from _field(kind, f"and {count - _LISTED} more, which the report lists")
    if outcome.explored:
        yield from _field("recipe", "The explorer wrote it, and it was replayed on a clean copy.")
    for caveat in outcome.caveats:
        yield from _field("caveat", one_line(caveat))
    if outcome.script:
        yield from _field("script", outcome.script)
    if outcome.repairs:
        yield from _field("pins", ", ".join(outcome.repairs))
    yield from _field("log", f"{outcome.log} ({outcome.seconds:g} s)")
    if outcome.proposal:
        yield "  A repair is proposed. Approving the entry again approves this:"
        yield from _recipe(outcome.proposal)


def approval_lines(approval: Approval) -> Iterator[str]:
    grant = approval.grant
    yield from _recipe(approval.offer.recipe)
    yield from _field("code", approval.offer.code[:12])
    yield from _field("limits", f"{grant.minutes:g} minutes, {grant.memory_mb} MB memory, {grant.disk_mb} MB disk")
    granted = {"network in set-up": grant.setup_network, "network in the run": grant.network, "GPU": grant.gpu}
    granted[f"a model may explore, with the package indexes and {grant.tokens} tokens"] = grant.explore
    yield from _field("access", ", ".join(name for name, given in granted.items() if given) or "no network, no GPU")


def needs(entry: PlanEntry, recipe: Recipe) -> dict[str, str]:
    """In words, by the name of the grant that allows each."""
    wanted = {"setup_network": bool(recipe.setup), "network": entry.needs_network, "gpu": entry.needs_gpu}
    words = {"setup_network": "network in set-up", "network": "network in the run", "gpu": "a GPU"}
    return {name: words[name] for name in wanted if wanted[name]}


def funnel_line(plan: Sequence[PlanEntry]) -> str:
    counts = funnel(plan)
    steps = f"{counts.planned} planned, {counts.ready} ready, {counts.ran} ran, {counts.passed} passed"
    return f"{counted(counts.claims, 'number')} of the paper targeted. Entries: {steps}."


def _recipe(recipe: Recipe) -> Iterator[str]:
    for name, lines in (("set-up", recipe.setup), ("run", recipe.commands), ("patch", (recipe.patch,))):
        for line in filter(None, lines):
            yield from _field(name, line)


def _field(name: str, text: str) -> Iterator[str]:
    for line in visible(text).splitlines():
        yield f"  {name:<14}{line}"


def _cost(estimate: Estimate) -> str:
    amounts = {unit: getattr(estimate, name) for name, unit in _UNITS.items()}
    if set(amounts.values()) == {None}:
        return "unknown"
    return ", ".join(f"{unit} {'unknown' if amount is None else f'{amount:g}'}" for unit, amount in amounts.items())


def _comparison(comparison: Comparison) -> str:
    measured = "" if comparison.measured is None else f", run {comparison.measured:g}"
    return f"{comparison.target}: paper {comparison.stated}{measured}. {comparison.reason}"
