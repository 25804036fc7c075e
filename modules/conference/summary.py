"""A run in a few lines, for the terminal and the dashboard."""

from collections import Counter
from collections.abc import Iterator
from itertools import islice

from paperaudit.modules.conference.cards import IMPACTS
from paperaudit.modules.conference.gates import without_gates
from paperaudit.modules.conference.tally import Results
from paperaudit.modules.results.report.wording import counted, one_line

_MOST_LISTED = 20


def summary_lines(results: Results) -> list[str]:
    rows = results.rows
    states = Counter("unchanged" if row.unchanged and row.state == "audited" else row.state for row in rows)
    done = ", ".join(
        f"{states[name]:,} {name}" for name in ("audited", "unchanged", "pending", "failed") if states[name]
    )
    found = f"{counted(results.total('errors'), 'error')} and {counted(results.total('warnings'), 'warning')}"
    impacts = ", ".join(f"{name} {results.total(name):,}" for name in IMPACTS if results.total(name))
    fresh = [row for row in rows if not row.unchanged]
    new, resolved = sum(row.new or 0 for row in fresh), sum(len(row.resolved) for row in fresh)
    changes = f"; this run: {new:,} new, {resolved:,} resolved" if new or resolved else ""
    lines = [f"{counted(len(rows), 'paper')}: {done}.", f"{found}{changes}."]
    if impacts:
        lines.append(f"They bear on: {impacts}. Undecided: {results.total('undecided'):,}.")
    if verdicts := Counter(verdict for row in rows for verdict in row.verdicts):
        lines.append(f"Reproductions: {', '.join(f'{count:,} {verdict}' for verdict, count in verdicts.items())}.")
    if waiting := results.total("waiting"):
        reasons = Counter(without_gates(rows, results.gates))
        lines.append(f"Reproductions that wait for approval: {waiting:,}. With a gate: {waiting - reasons.total():,}.")
        lines += [f"No gate for {count:,}: {reason}." for reason, count in reasons.items()]
    lines.append(spending(results))
    details = _details(results)
    lines += islice(details, _MOST_LISTED)
    if more := sum(1 for _ in details):
        lines.append(f"{more:,} more in the index.")
    return [one_line(line) for line in lines]


def spending(results: Results) -> str:
    """Of the audits as they stand, whichever run paid for their answers."""
    used = [row for row in results.rows if row.input_tokens or row.output_tokens]
    if not used:
        return "No model was called."
    price = "price unknown" if any(row.cost is None for row in used) else f"${results.total('cost'):,.2f}"
    return f"{results.total('input_tokens'):,} tokens in, {results.total('output_tokens'):,} out, {price}."


def _details(results: Results) -> Iterator[str]:
    for reason, count in Counter(row.reason for row in results.having("pending")).most_common(3):
        yield f"Pending: {counted(count, 'paper')}: {reason}"
    for row in results.having("failed"):
        yield f"Failed: {row.paper_id}: {row.reason}"
    for row in results.rows:
        if not row.unchanged:
            if row.new and row.first:
                yield f"New: {row.paper_id}: {row.first[1]}" + (f" (and {row.new - 1} more)" if row.new > 1 else "")
            yield from (f"Resolved: {row.paper_id}: {observation}" for observation in row.resolved)
            yield from (f"Gone, but not checked again: {row.paper_id}: {words}" for words in row.unchecked)
