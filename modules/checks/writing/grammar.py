"""The few mistakes of grammar that a pattern can be sure of."""

import re
from collections import Counter
from collections.abc import Iterator

from paperaudit.modules.checks.shared.prose import Rule, around, is_quoted
from paperaudit.modules.checks.writing.samples import own_prose
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.finding import Edit, Finding
from paperaudit.modules.core.records.paper import Paper

DOUBLED = Rule("writing", "doubled-word", "error", 0.1)
GRAMMAR = Rule("writing", "grammar", "error", 0.1)

_SMALL_WORDS = "the|an|of|to|in|on|for|and|or|with|by|from|as|at|we|our|are|be|was|were|has|have|this|which|can"
_DOUBLED = re.compile(rf"(?<!\S)((?i:{_SMALL_WORDS})(?: [a-z]{{2,}})?) (?i:\1)(?= ([A-Za-z]+))")
# "Logged in in May" and "turned on on entry" are sound.
_PARTICLE = re.compile(r"\b(?:log|sign|check|fill|plug|zoom|turn|switch|opt|built|interest|train|work|rel|focus)\w* $")
# So are "in in vitro assays" and "on on policy data", where the second begins a term.
_LATIN = ("silico", "vivo", "vitro", "situ", "utero")
_DETERMINERS = ("the", "an", "this", "these", "our", "each", "all", "both", "which")
_TERM_USES = 4
_VOWEL_SOUND = r"(?!eu|ew|on[ce]|oui|a[nr]d\b|are\b|also\b|at\b|as\b|i[fnst]\b|o[fnr]\b)[aeio]"
_CONSONANT_SOUND = r"(?:[bcdgjkpqtvwyz]|[flmnrs][aeiouy]|s[chmpt][aeiou]|str|f[lr][aeiou])"
_ARTICLE = re.compile(rf"(?<=[a-z,] )(?:a (?={_VOWEL_SOUND})|an (?={_CONSONANT_SOUND}))([a-z]{{4,}})(?= [a-z]|[.,])")
_AFTER_ARTICLE = re.compile(r"\b(?:[Tt]he|[Aa]n?) (?=([a-z]{4,})\b)")
_A_AS_SYMBOL = re.compile(r"(?<![\w'’])a(?: ?[=∈∼<>≤≥_^′]|, ?[b-z]\))|\([b-z], ?a\)|[=∈|] ?a\b")
_LEADS_TO_AN_ARTICLE = re.compile(
    r"(?:\b(?:is|as|be|in|on|of|to|for|by|at|with|from|into|via|has|have|not|such|than|also|use|run)|[a-z]{2}(?:ed|ing|s)|,)"
    r" $"
)
_NO_NOUN_FOLLOWS = re.compile(r"[.,]| (?:to|from|in|on|by|with|and|or|the|an?|is|are)\b")
_MODAL = re.compile(
    r"(?<=[a-z] )(?<!how )(?<!why )(?<!when )(?<!what )(?<!nor )(?<!extent )(?<!free )(?<!the )"
    r"(?:can|cannot|could|may|must|should|would|will) (?!\w*eed\b|\w*mbed\b|shred\b)([a-z]{2,}ed)"
    r"(?= (?:by|to|in|as|with|for|from|on|the|an?)\b)"
)


def ungrammatical(paper: Paper, anchors: PaperAnchors) -> Iterator[Finding]:
    passages = list(own_prose(paper))
    following = Counter(word for _, text in passages for word in _AFTER_ARTICLE.findall(text))
    has_symbol = any(_A_AS_SYMBOL.search(passage.text) for passage in paper.passages)
    whole = " ".join(text for _, text in passages).lower().replace("-", " ")
    for index, text in passages:
        slips = (*_doubled(text, whole), *_articles(text, whole, following, has_symbol), *_modals(text))
        for rule, match, observation, suggestion, right in slips:
            if not is_quoted(match):
                quote = around(anchors, index, match)
                edits = (Edit(at=quote, old=match[0], new=right, sure=True),) if right else ()
                yield rule.finding(match[0], observation, suggestion, quote).model_copy(update={"edits": edits})


Slip = tuple[Rule, re.Match[str], str, str, str | None]
"""The last is the right wording, where there is only one."""


def _doubled(text: str, whole: str) -> Iterator[Slip]:
    for match in _DOUBLED.finditer(text):
        word, after = match[1].lower(), match[2]
        term = after in _LATIN or (after not in _DETERMINERS and whole.count(f" {word} {after} ") >= _TERM_USES)
        sound = word in ("in", "on") and (term or _PARTICLE.search(text, 0, match.start()))
        # A symbol that was lost may have stood between two single words, as in "of x of n".
        if match[0][1:].islower() and not sound and (len(after) > 1 or " " in word):
            yield DOUBLED, match, f"“{match[1]}” is doubled.", "Delete one.", match[1]


def _articles(text: str, whole: str, following: Counter[str], has_symbol: bool) -> Iterator[Slip]:
    """The letter "a" may be a symbol. So no noun may precede it, and the next word must follow articles elsewhere."""
    for match in _ARTICLE.finditer(text):
        before = text[: match.start()].split()[-1].lower()
        is_noun = re.search(rf"\b(?:the|an?|each|every|all|any) {re.escape(before)} ", whole)
        leads = not is_noun or _LEADS_TO_AN_ARTICLE.search(text, 0, match.start()) or f" {before} the " in whole
        is_symbol = match[0].startswith("a ") and (
            not leads or re.search(r"[^siu]s$", match[1]) or (has_symbol and _NO_NOUN_FOLLOWS.match(text, match.end()))
        )
        if following[match[1]] > 1 and not is_symbol:
            right = f"{'an' if match[0].startswith('a ') else 'a'} {match[1]}"
            yield GRAMMAR, match, f"“{match[0]}” has the wrong article.", f"Write “{right}”.", right


def _modals(text: str) -> Iterator[Slip]:
    for match in _MODAL.finditer(text):
        yield GRAMMAR, match, f"“{match[0]}” has the wrong verb form.", "Add “be”, or use the plain verb.", None
