"""Names in prose and in code, reduced to words that can be compared."""

import re
import unicodedata
from functools import lru_cache
from itertools import pairwise

_PIECE = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+")
_ACRONYM = re.compile(r"\b(?:[A-Z][a-z]{1,2}){1,2}[A-Z]+[a-z]?\b")
_CHUNK = re.compile(r"[a-z0-9]+")
_GREEK = re.compile("[\u0391-\u03c9]")
_ENDING = re.compile(r"(?:(?<![su])s|(?<=...)ing|(?<=...)(?<!e)ed)$")
_DOUBLED = re.compile(r"([bgmnpt])\1$")
_PHASE = re.compile(r"\b(fine|pre)[- ]?(tun|train)[a-z]*")
_ORDINALS = {"first": "1", "second": "2", "third": "3", "one": "1", "two": "2", "three": "3", "i": "1", "ii": "2"}
STAGE = re.compile(
    r"\b(?:(first|second|third)[- ](stage|phase)|(stage|phase|experiment|study)[- ]?(\d|one|two|three|ii?))\b", re.I
)

SMALL_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a an the of to in on at by for from with without and or but as is are was were be been being we our us it its
        this that these those which where when while each every per all both than then so such not no use uses used
        using set sets has have had into over under up about after before between also only same other their they there
        here can may will if do does did respectively e g i al et""",
    )
)
_OF_ANY_RUN = frozenset(
    re.findall(
        r"\w+",
        """experiment experiments experimental train training model models data dataset datasets task tasks result
        results python python3 py sh bash yaml yml json ipynb md main run runs script scripts src config configs
        examples table figure section appendix hyperparameter hyperparameters parameters setup details implementation
        method methods gpu gpus cuda output outputs path dir checkpoint checkpoints log logs
        usage paper learning adam adamw sgd""",
    )
)
_COUNTS = frozenset(("n", "num", "nb", "number", "max", "total", "count"))


def spelt(text: str) -> str:
    """Greek letters by name, as code spells them."""
    return text if text.isascii() else _GREEK.sub(_greek_name, unicodedata.normalize("NFKC", text))


def _greek_name(match: re.Match[str]) -> str:
    return unicodedata.name(match[0], "").rpartition(" ")[2].lower().replace("lamda", "lambda")


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    if len(word) < 4:
        return word
    word = _ENDING.sub("", re.sub("ies$", "y", word.removesuffix("s") if word.endswith("ings") else word))
    return _DOUBLED.sub(r"\1", word.removesuffix("e") if len(word) > 3 else word)


def pieces(name: str) -> list[str]:
    """`maxSeqLen`, `max_seq_len` and "max seq. len." give the same."""
    return [piece.lower() for piece in _PIECE.findall(_ACRONYM.sub(lambda match: match[0].lower(), spelt(name)))]


def key_of(name: str) -> str:
    """What a flag and the option or key that it overrides have in common."""
    return name.rpartition(".")[2].replace("-", "").replace("_", "").lower()


def is_count(name: str) -> bool:
    """Whether a name says how many there are, as `n_seeds` and `seeds` do and `seed` does not."""
    words = pieces(name)
    return any(word in _COUNTS or word.endswith("s") for word in words) or name.startswith("n")


@lru_cache(maxsize=4_096)
def phases(text: str) -> frozenset[str]:
    """Which of pre-training and fine-tuning a text speaks of, spelt as `scope_words` spells them."""
    return frozenset(map("".join, _PHASE.findall(text.lower().replace("_", "-"))))


def _numbered(stage: re.Match[str]) -> str:
    number = stage[1] or stage[4]
    return (stage[2] or stage[3]) + _ORDINALS.get(number, number)


@lru_cache(maxsize=4_096)
def scope_words(text: str) -> frozenset[str]:
    """Words that can tell runs apart. "SST-2" and `sst2.sh`, or "fine-tuning" and `finetune/`, share one."""
    words: set[str] = set()
    lower = STAGE.sub(_numbered, spelt(text).lower().replace("_", "-"))
    for token in _PHASE.sub(r"\1\2", lower).split():
        chunks = _CHUNK.findall(token)
        words.update(chunks, (first + second for first, second in pairwise(chunks) if second[0].isdigit()))
    return frozenset(word for word in words if len(word) > 1 and not word[0].isdigit()) - SMALL_WORDS - _OF_ANY_RUN
