"""Quotes from the code. What comes back is always the file's own lines."""

import re
from bisect import bisect_right
from itertools import accumulate

from paperaudit.modules.core.records.evidence import CodeEvidence
from paperaudit.modules.core.records.repo import Repo, SourceFile

WIDEST_SPAN = 8
_LONGEST_LINE = 400
_SHORTEST_LONE_LINE = 12
_SHOWN_NUMBER = re.compile(r"^\s*\d+\|", re.MULTILINE)


def cite_code(repo: Repo, path: str, line: int, end_line: int | None = None, context: bool = False) -> CodeEvidence:
    """These lines of a file, at most eight of them."""
    lines = repo.by_path[path].lines[line - 1 : min(end_line or line, line + WIDEST_SPAN - 1)]
    quote = "\n".join(text[:_LONGEST_LINE].rstrip() for text in lines)
    role = "context" if context else None
    return CodeEvidence(role=role, path=path, line=line, end_line=line + len(lines) - 1, quote=quote)


def find_code(repo: Repo, path: str, quote: str, line: int | None = None) -> CodeEvidence | None:
    """Where a model's quote stands in a file. Of several places, the one nearest to `line`."""
    file = repo.by_path.get(path.strip().removeprefix("./"))
    if file is None:
        return None
    quote = _SHOWN_NUMBER.sub("", quote)
    # A model that skips or garbles lines still points at the right place with its longest one.
    lone = [text for text in quote.splitlines() if len(_bare(text)) >= _SHORTEST_LONE_LINE]
    for wanted in (quote, *sorted(lone, key=len, reverse=True)[:1]):
        if spans := _spans(file, _bare(wanted)):
            return cite_code(repo, file.path, *min(spans, key=lambda span: abs(span[0] - (line or 0))))
    return None


def _bare(text: str) -> str:
    return "".join(text.split())


def _spans(file: SourceFile, wanted: str) -> list[tuple[int, int]]:
    if not wanted:
        return []
    lines = [_bare(text) for text in file.lines]
    ends = list(accumulate(map(len, lines)))
    spans = []
    for match in re.finditer(re.escape(wanted), "".join(lines)):
        first, last = bisect_right(ends, match.start()), bisect_right(ends, match.end() - 1)
        rest = lines[last][len(lines[last]) - (ends[last] - match.end()) :]
        if not (wanted[-1].isdigit() and re.match(r"\.?\d", rest)):  # `lr = 0.1` is not in `lr = 0.15`
            spans.append((first + 1, last + 1))
    return spans
