"""The settings that are known by name, and how papers and code spell them."""

import re
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from pydantic import ValidationError, field_validator

from paperaudit.modules.checks.code.settings.words import SMALL_WORDS, is_count, key_of, pieces, stem
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.config.section import Section
from paperaudit.modules.core.config.yaml_file import load_yaml
from paperaudit.modules.core.errors import InputError
from paperaudit.modules.core.home import CONFIGS
from paperaudit.modules.core.text import read_text

VALUE = "\ue000"
"""Stands for a whole value in a sentence, so that patterns need not describe numbers."""


class Term(Section):
    paper: tuple[str, ...] = ()
    units: tuple[str, ...] = ()
    patterns: tuple[str, ...] = ()
    code: tuple[str, ...] = ()
    opposite: tuple[str, ...] = ()
    vague: tuple[str, ...] = ()
    between: tuple[float, float] = (0, float("inf"))
    whole: bool = False
    per_device: bool = False
    varies: bool = False
    choices: dict[str, tuple[str, ...]] = {}  # noqa: RUF012 - pydantic copies defaults
    cue: str = ""
    implies: str = ""
    weight: float = 0.45

    @field_validator("paper", "units", "patterns")
    @classmethod
    def _lower_case(cls, phrases: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(phrase if "\\" in phrase else phrase.lower() for phrase in phrases)

    def allows(self, number: float) -> bool:
        return self.between[0] <= number <= self.between[1] and not (self.whole and number % 1)


class Vocabulary(Section):
    settings: dict[str, Term]
    abbreviations: dict[str, str]
    fillers: frozenset[str]
    asides: frozenset[str]
    devices: tuple[str, ...]
    factors: tuple[str, ...]
    signatures: dict[str, tuple[str, ...]]
    library_defaults: dict[str, dict[str, float]]

    def words(self, name: str) -> tuple[str, ...]:
        """The stems of a name or phrase, with abbreviations written out and fillers left out."""
        if name not in self._words:
            full = [word for piece in pieces(name) for word in self._written_out(piece).split()]
            kept = [word for word in full if word in self.asides or word not in self._empty]
            self._words[name] = tuple(map(stem, kept or full))
        return self._words[name]

    def _written_out(self, piece: str) -> str:
        return self.abbreviations.get(piece) or self.abbreviations.get(piece.removesuffix("s"), piece)

    def term_of(self, name: str) -> tuple[str, frozenset[str]] | None:
        """The setting that a name in code stands for, and the words that qualify it: `actor` in `actor_lr`."""
        if name not in self._terms:
            self._terms[name] = self._find_term(name)
        return self._terms[name]

    def _find_term(self, name: str) -> tuple[str, frozenset[str]] | None:
        words = self.words(name)
        for bare in (words, tuple(word.rstrip("0123456789") for word in words if not word.isdigit())):
            for size in range(len(bare), 0, -1):
                for start in range(len(bare) - size, -1, -1):
                    term, counts = self._code_names.get(bare[start : start + size], ("", False))
                    if term and (not counts or is_count(name)):
                        return term, frozenset(bare[:start] + bare[start + size :])
        return None

    def choice_of(self, name: str) -> tuple[str, str] | None:
        """The setting and choice that a class, function or string in code stands for."""
        return self._choices.get(key_of(name.rpartition("/")[2]))

    @cached_property
    def libraries(self) -> frozenset[str]:
        """The calls whose parameters are known to mean what their names say."""
        return frozenset((*self.signatures, *self.library_defaults))

    @cached_property
    def aside_words(self) -> frozenset[str]:
        return frozenset(map(stem, self.asides))

    @cached_property
    def _empty(self) -> frozenset[str]:
        return SMALL_WORDS | self.fillers

    @cached_property
    def _terms(self) -> dict[str, tuple[str, frozenset[str]] | None]:
        return {}

    @cached_property
    def _words(self) -> dict[str, tuple[str, ...]]:
        return {}

    @cached_property
    def _code_names(self) -> dict[tuple[str, ...], tuple[str, bool]]:
        """Each name's setting, and whether the name must be a count."""
        return {
            self.words(code): (name, code.startswith("n_"))
            for name, term in self.settings.items()
            for code in term.code + term.opposite
        }

    @cached_property
    def _choices(self) -> dict[str, tuple[str, str]]:
        return {
            key_of(spelling): (name, choice)
            for name, term in self.settings.items()
            for choice, spellings in term.choices.items()
            for spelling in (choice.replace(" ", ""), *spellings)
        }


def any_of(phrases: tuple[str, ...]) -> str:
    """A pattern for these phrases, in which a space also stands for a hyphen or for nothing."""
    return "|".join(phrase.replace(" ", "[-_ ]?") for phrase in sorted(phrases, key=len, reverse=True)) or "(?!)"


def load_vocabulary(extra: Path | None, limits: Limits) -> Vocabulary:
    if extra is None:
        return Vocabulary.model_validate(_shipped())
    try:
        added = load_yaml(read_text(extra), limits)
        vocabulary = Vocabulary.model_validate(_extended(_shipped(), added or {}))
        for term in vocabulary.settings.values():
            if not all(pattern.count("{value}") == 1 for pattern in term.patterns):
                raise ValueError("each of `patterns` must hold {value} once")
            if term.choices and not term.code:
                raise ValueError("a setting with `choices` needs a name under `code`")
            for pattern in (any_of(term.paper), any_of(term.units), term.cue, *term.patterns):
                re.compile(pattern)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))
        raise InputError(f"{extra}: {where}: {first['msg']}. Correct the vocabulary file.") from error
    except (OSError, ValueError, re.error) as error:
        raise InputError(f"{extra}: {error}. Correct the file, or settings.vocabulary.") from error
    return vocabulary


@cache
def _shipped() -> Any:
    return load_yaml((CONFIGS / "settings.yaml").read_text(encoding="utf-8"), Limits())


def _extended(base: Any, added: Any, key: str = "") -> Any:
    if isinstance(base, dict) and isinstance(added, dict):
        return base | {name: _extended(base.get(name), value, name) for name, value in added.items()}
    return base + added if isinstance(base, list) and isinstance(added, list) and key != "between" else added
