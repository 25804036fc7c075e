"""Secrets starred out of text. All code, logs and notebook outputs pass through here before they are shown or sent.

The detectors are those of detect-secrets, used offline. Its entropy detectors are not, as they take hashes for secrets.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Any

Span = tuple[int, int]

_REACH = 400
"""A detector sees this much to each side of a hint, since some take quadratic time on a long line."""
_WORDS = ("pass", "pwd", "secret", "key", "token", "auth", "bearer", "credential")
_OPAQUE = re.compile(r"[A-Za-z0-9]{16,}")
_SIGN_IN = re.compile(r"://(?:[^/:@\s]{0,200}:([^/\s]{1,200})|([^/:@\s]{16,200}))@")
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY[A-Z ]*-----([^-]*)")
# Tokens of services that researchers use, and that the scanner does not know.
_TOKEN = re.compile(r"\b(sk-(?=[\w-]{0,40}\d)[\w-]{32,}|hf_[A-Za-z0-9]{30,}|github_pat_\w{40,}|AIza[\w-]{35})")
_GIVEN = re.compile(
    r"""(?P<name>pass(?:word|wd|phrase)|pwd|secret|key|token|auth\w*|bearer|credentials?)["'\]]{0,2}"""
    r"""(?P<by>\s*(?::\s*str\s*=|<-|:=|[=:,])\s*(?:default\s*=\s*)?|\s+)"""
    r"""(?:[bru]?(?P<quote>["'])(?P<quoted>(?:(?!(?P=quote)).)+)(?P=quote)|(?P<bare>[^\s"',;)&]+))""",
    re.IGNORECASE,
)
_ENVIRONMENT = re.compile(r"""(?:environ\b|setenv\b|putenv\b|\bexport |%env |\bENV )\W*(?:setdefault\W*)?\w*$""")
_HARMLESS = re.compile(r"(?i)[$<{%*(\[].*|true|false|none|null|[-+.\de]{1,5}")
_SKIPPED_DETECTORS = ("IPPublic", "PrivateKey", "BasicAuth", "Artifactory")


def masked(text: str, bare_values: bool = True) -> str:
    """Lines and columns stay where they were. `bare_values` is false for a language that quotes its strings."""
    spans = [match.span(1) for match in _PRIVATE_KEY.finditer(text)]
    spans += [match.span(match.lastindex or 1) for match in _SIGN_IN.finditer(text) if not _is_harmless(match[1])]
    for start, end in _suspects(text):
        spans += [(start + left, start + right) for left, right in _secrets(text[start:end], bare_values)]
    pieces, done = [], 0
    for start, end in sorted(spans):
        if end > done:
            start = max(start, done)
            pieces += [text[done:start], re.sub(r"[^\n]", "*", text[start:end])]
            done = end
    return "".join([*pieces, text[done:]])


def _suspects(text: str) -> Iterator[Span]:
    """The parts of lines that may hold a secret. Few do, which keeps the scan of a repository quick."""
    lowered = text.encode("ascii", "replace").lower()  # keeps the offsets
    hints = [match.start() for match in _OPAQUE.finditer(text) if _is_opaque(match[0])]
    for word in _WORDS:
        hints += [match.start() for match in re.finditer(word.encode(), lowered)]
    covered = 0
    for hint in sorted(hints):
        if hint >= covered:
            start = max(text.rfind("\n", max(hint - _REACH, 0), hint) + 1, hint - _REACH)
            end = text.find("\n", hint, hint + 2 * _REACH)
            covered = end if end >= 0 else hint + _REACH
            yield start, end if end >= 0 else hint + 2 * _REACH


def _secrets(line: str, bare_values: bool) -> Iterator[Span]:
    yield from (match.span() for match in _TOKEN.finditer(line))
    position = 0
    while match := _GIVEN.search(line, position):
        if _gives_secret(match, bare_values):
            yield match.span("quoted" if match["quote"] else "bare")
        position = match.end("name")
    if any(_is_opaque(run) and not re.fullmatch("[0-9a-f]+", run) for run in _OPAQUE.findall(line)):
        yield from (match.span() for pattern in _token_patterns() for match in pattern.finditer(line))
    if re.search(r"(?i)(?:passw|pwd|secret|(?:db|base|user|mail)_?pass|_key)\w*\W{0,4}[=:]\s*['\"]", line):
        for value in _keyword_detector().analyze_string(line):
            yield from (match.span(1) for match in re.finditer(rf"""['"`]({re.escape(value)})['"`]""", line))


def _gives_secret(match: re.Match[str], bare_values: bool) -> bool:
    """A password is one whatever it looks like. A `key` or `token` is mostly something else, so its value decides."""
    value, before = match["quoted"] or match["bare"], match.string[: match.start()]
    if _is_harmless(value) and not (match["quote"] and value[0] not in "$<{"):
        return False
    if any(map(_is_opaque, re.findall(r"[A-Za-z0-9]{12,}", value))) and "/" not in value[:2] and "(" not in value:
        return True
    if _ENVIRONMENT.search(before):
        return bool(match["quote"] or match["by"].strip() == "=")
    assigned = match["by"].strip() not in ("", ",") or re.search(r"--[\w-]*$", before)
    named = match["name"].lower().startswith(("pass", "secret")) or re.search(r"(?i)(?:api|secret|access).?$", before)
    return bool(assigned and named and (match["quote"] or bare_values) and not value.startswith("-"))


def _is_harmless(value: str | None) -> bool:
    """A placeholder, a reference to a variable, or a plain setting."""
    return bool(value and _HARMLESS.fullmatch(value))


def _is_opaque(run: str) -> bool:
    """Letters and digits that alternate as those of no name do."""
    return len(re.findall(r"\d[A-Za-z]", run)) >= 2 or len(re.findall(r"[a-z][A-Z]|\d[A-Z]", run)) > len(run) / 5


@cache
def _token_patterns() -> list[re.Pattern[str]]:
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

    kinds: list[Any] = list(get_mapping_from_secret_type_to_class().values())
    used = [kind() for kind in kinds if not kind.__name__.startswith(_SKIPPED_DETECTORS)]
    return [pattern for detector in used for pattern in getattr(detector, "denylist", ())]


@cache
def _keyword_detector() -> Any:
    from detect_secrets.plugins.keyword import KeywordDetector

    return KeywordDetector()
