"""An evaluation's figures as Markdown, which also reads well in a terminal."""

from collections.abc import Callable, Mapping, Sequence

from paperaudit.modules.evaluation.metrics import Scores, Share

_NONE = "–"


def results_table(scores: Sequence[Scores]) -> str:
    rows: dict[str, Callable[[Scores], str]] = {
        "Pairs": lambda item: str(item.pairs),
        "Recall": lambda item: _share(item.recall),
        "Recall with the appendix": lambda item: _share(item.recall_with_appendix),
        "Recall in the top ten": lambda item: _share(item.recall_top10),
        "Recall in the top five": lambda item: _share(item.recall_top5),
        "Precision": lambda item: _share(item.precision),
        "F1": lambda item: _NONE if item.f1 is None else f"{item.f1:.0%}",
        "Worth acting on": lambda item: _share(item.worth_acting_on),
        "Wrong among errors": lambda item: _share(item.wrong_errors),
        "Rated `results`, and the judge agrees": lambda item: _share(item.results_agreed),
        "Findings a paper": lambda item: f"{item.findings_per_paper:.1f}",
        "Median tokens a paper": lambda item: f"{item.median_tokens:,.0f}" if item.median_tokens else _NONE,
    }
    table = [["", *(item.method for item in scores)], *([name, *map(cell, scores)] for name, cell in rows.items())]
    table += _breakdown("Recall", [{k: _share(v) for k, v in item.recall_by_type.items()} for item in scores])
    table += _breakdown("Mean tokens", [{k: f"{v:,.0f}" for k, v in item.tokens_by_role.items()} for item in scores])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    table.insert(1, ["-" * width for width in widths])
    lines = (" | ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)) for row in table)
    return "".join(f"| {line} |\n" for line in lines) + "\nBrackets hold 95% Wilson intervals. A model was the judge.\n"


def _breakdown(title: str, columns: Sequence[Mapping[str, str]]) -> list[list[str]]:
    keys = dict.fromkeys(key for column in columns for key in column)
    return [[f"{title}: {key}", *(column.get(key, _NONE) for column in columns)] for key in keys]


def _share(share: Share) -> str:
    if share.value is None or share.interval is None:
        return _NONE
    low, high = share.interval
    return f"{share.count}/{share.of} = {share.value:.0%} [{low * 100:.0f}, {high * 100:.0f}]"
