"""Sites in shell commands: `--lr 0.1`, `optim.lr=0.1`, `SOLVER.BASE_LR 0.1`."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from paperaudit.modules.checks.code.settings.used.configs import literal
from paperaudit.modules.checks.code.settings.used.site import Site, Source
from paperaudit.modules.inputs.code.shell import Invocation, Word

UNKNOWN = "?"
"""The value of a flag that only the person who runs the command knows."""

_JOINED = re.compile(r"\[?(?:--?|\+{0,2})([A-Za-z][\w.-]*)=")
_APART = re.compile(r"\[?(?:--?([A-Za-z][\w.-]*)|([A-Z]\w*(?:\.[A-Z]\w*)+))")
_NUMBER = re.compile(r"-?[\d.][\d.e+-]*")
_PLACEHOLDER = re.compile(r"[$<{]|[A-Z_]{2,}\]?$|\[[A-Za-z]")


def read_flags(invocation: Invocation, path: str) -> Iterator[Site]:
    words = invocation.words
    for at, word in enumerate(words):
        if joined := _JOINED.match(word[0].text):
            yield from _sites(joined[1], tuple(item._replace(text=item.text[joined.end() :]) for item in word), path)
        elif (apart := _APART.fullmatch(word[0].text)) and at + 1 < len(words):
            following = (words[after] for after in range(at + 1, len(words)))
            numbers = [item for other in takewhile(_is_number, following) for item in other]
            if numbers or not words[at + 1][0].text.startswith("-"):
                yield from _sites(apart[1] or apart[2], tuple(numbers) or words[at + 1], path)


def _is_number(word: Word) -> bool:
    return bool(_NUMBER.fullmatch(word[0].text))


def _sites(spelt: str, value: Word, path: str) -> Iterator[Site]:
    """One site for each line that gives the value. Numbers on one line are a list."""
    owner, _, name = spelt.replace("-", "_").rpartition(".")
    by_line: dict[int, list[str]] = defaultdict(list)
    for item in value:
        known = item.known and not _PLACEHOLDER.match(item.text)
        by_line[item.line] += (item.text.split() or [""]) if known else [UNKNOWN]
    for line, texts in by_line.items():
        listed = len(texts) > 1 and (all(map(_NUMBER.fullmatch, texts)) or texts[0].startswith(("[", "(")))
        for text in [f"[{','.join(text.strip('[(,)]') for text in texts)}]"] if listed else dict.fromkeys(texts):
            yield Site(name, text if text == UNKNOWN else literal(text), Source.FLAG, path, line, line, owner)
