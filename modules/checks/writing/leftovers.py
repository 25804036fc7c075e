"""Text that was never meant for the reader: placeholders, notes and chatbot phrases."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from paperaudit.modules.checks.shared.capping import MOST_LISTED
from paperaudit.modules.checks.shared.prose import Rule, around, is_quoted, prose
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper


@dataclass(frozen=True)
class Leftover:
    rule: Rule
    pattern: re.Pattern[str]
    meaning: str
    remedy: str


_NAMED = (
    r"\b(?i:fig(?:ure)?|tab(?:le)?|sec(?:tion)?|eq(?:uation|n)?|app(?:endix)?|alg(?:orithm)?|theorem|lemma|line)s?"
    r"\.?[\s~]?(?:\(\?\?\)|\?\?(?!\?))|Error! (?:Reference source|Bookmark) not \w+|\?@\w(?:[\w:.-]*\w)?"
)
_BARE = (
    r"(?:\b(?:[Ii]n|[Ss]ee|of|and|from) |^(?=\?\? [a-z]))\?\?(?![?\w])"
    r"|(?<=[\w,)] )(?:\(\?\?\)|\[(?:\d+, ?)*\?(?: ?, ?(?:\?|\d+))* ?\])"
)
UNRESOLVED = Leftover(
    Rule("writing", "unresolved-reference", "error", 0.3),
    re.compile(rf"{_NAMED}|{_BARE}"),
    "stands where a reference or citation did not resolve",
    "Correct the label or key, and build the paper again.",
)
PLACEHOLDER = Leftover(
    Rule("writing", "placeholder", "warning", 0.25),
    re.compile(
        r"(?<![\w#])(?<!# )(?:TODO|FIXME)(?= ?[:(\]]|\.?$)|\[(?:TODO|TBD|CITE|REF)\b|\bPLEASE FILL IN\b"
        r"|(?i:\blorem ipsum\b|\[citation needed\]|[\[<](?:insert|add) (?!table|fig)[\w ]{1,40} here[\]>]"
        r"|\bxx xx xxxx\b|(?<![\w.])xx(?:\.x+)? ?%)"
    ),
    "looks like a placeholder or a note from drafting",
    "Fill it in or remove it.",
)
_AMOUNT, _DECIMAL = r"\b(?:by|of|up to) ", r"\d{1,3}\.\d{1,2}"
CUT_SHORT = Leftover(
    Rule("writing", "cut-sentence", "warning", 0.3),
    re.compile(rf"{_AMOUNT}{_DECIMAL}(?= (?:The|This|These|We|Our|However|In|It),? [a-z])"),
    "ends a sentence without a unit or a full stop, as when a % in LaTeX hides the rest of the line",
    "Write \\% for a per cent sign, or finish the sentence.",
)
ANONYMOUS = Leftover(
    Rule("writing", "anonymous-leftover", "warning", 0.2),
    re.compile(
        r"\bAnonymous (?:Authors?|Institution)\b|anonymous\.4open\.science"
        r"|(?i:(?:omitted|removed|redacted|withheld|hidden|anonymi[sz]ed) "
        r"(?:for|during|to preserve) (?:(?:double.)?blind |anonymous |peer )?(?:review|anonymity|submission))"
    ),
    "belongs to an anonymous submission, but the paper gives its authors' addresses",
    "Restore what was withheld for review.",
)
CHATBOT = Leftover(
    Rule("writing", "chatbot-phrase", "warning", 0.4),
    re.compile(
        r"(?i:\bas an AI(?: language model|, I)\b|\bas of my (?:last )?(?:knowledge|training) (?:update|cut-?off)"
        r"|\bI(?: do not| don['’]t) have access to real-time\b|\bhere(?: is|['’]s) (?:a|the) "
        r"(?:revised|rewritten|polished|possible) (?:version of your|introduction|abstract|paragraph)\b)"
        r"|\bRegenerate response\b|\b(?:Certainly|Sure)[!,] [Hh]ere(?: is| are|['’]s)\b"
    ),
    "reads like a chatbot's reply that was pasted in",
    "Remove it, and read the text around it again.",
)

_EMAIL = re.compile(r"[\w}]@(?!anon|example|email|domain|xxx)[\w-]+\.[a-z]", re.IGNORECASE)
_CHATBOTS = re.compile(r"\b(?:LLMs?|ChatGPT|GPT-\d|[Cc]hatbots?|[Pp]rompts?)\b")
_MENTIONS_OF_A_TOPIC = 10
_LOST_SYMBOL = re.compile(r"(?<=[\w,=] )\?(?= [\w=(])")
_LOST_SYMBOLS = 10
_INSTRUCTION = re.compile(r"\\answer|\[TODO\].{0,40}\[Yes\]")


def leftovers(paper: Paper, anchors: PaperAnchors) -> Iterator[Finding]:
    """One finding for each kind, with all its places."""
    passages = dict(prose(paper))
    front = {index: item.text for index, item in enumerate(paper.passages) if paper.part_of(item) == "front"}
    # A converter prints "?" for a symbol that it does not know. Then only "Figure ??" and the like are sure.
    lossy = len(_LOST_SYMBOL.findall(" ".join(passages.values()))) >= _LOST_SYMBOLS
    kinds = [replace(UNRESOLVED, pattern=re.compile(_NAMED)) if lossy else UNRESOLVED, PLACEHOLDER, _cut_short(paper)]
    if any(_EMAIL.search(text) and "anon" not in text.lower() for text in front.values()):
        kinds.append(ANONYMOUS)
    # A paper about chatbots prints their replies on purpose.
    if len(_CHATBOTS.findall(" ".join(passages.values()))) < _MENTIONS_OF_A_TOPIC:
        kinds.append(CHATBOT)
    # The instructions of a checklist name its placeholder beside the answers that replace it.
    texts = sorted(item for item in (passages | front).items() if not _INSTRUCTION.search(item[1]))
    for kind in kinds:
        found = [(index, m) for index, text in texts if (m := kind.pattern.search(text)) and not is_quoted(m)]
        if found:
            places = f" ({len(found)} places)" if len(found) > 1 else ""
            quotes = [around(anchors, index, match) for index, match in found[:MOST_LISTED]]
            yield kind.rule.listing("", f"“{found[0][1][0]}” {kind.meaning}{places}.", kind.remedy, *quotes)


def _cut_short(paper: Paper) -> Leftover:
    """At the end of a paragraph, only a number that is a percentage elsewhere in the paper counts."""
    shares = {text for item in paper.passages for text in re.findall(rf"(?<![\d.])({_DECIMAL})%", item.text)}
    endings = rf"|{_AMOUNT}(?:{'|'.join(map(re.escape, sorted(shares)))})$" if shares else ""
    return replace(CUT_SHORT, pattern=re.compile(CUT_SHORT.pattern.pattern + endings))
