"""Text that was never meant for the reader: placeholders, notes, chatbot phrases and hidden orders."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from paperaudit.modules.anchors.paper import LONGEST_QUOTE, PaperAnchors
from paperaudit.modules.records.evidence import PaperEvidence
from paperaudit.modules.records.finding import Finding
from paperaudit.modules.records.paper import Paper
from paperaudit.modules.screening.capping import MOST_LISTED
from paperaudit.modules.screening.prose import Rule, around, is_quoted, prose


@dataclass(frozen=True)
class Leftover:
    rule: Rule
    pattern: re.Pattern[str]
    meaning: str
    remedy: str


UNRESOLVED = Leftover(
    Rule("writing", "unresolved-reference", "error", 0.3),
    re.compile(r"(?<![^\s(\[~])\?\?(?!\?)|(?<!\S)\[\?(?:, ?\?)*\]|Error! (?:Reference source|Bookmark) not \w+"),
    "stands where a reference or citation did not resolve",
    "Correct the label or key, and build the paper again.",
)
PLACEHOLDER = Leftover(
    Rule("writing", "placeholder", "warning", 0.25),
    re.compile(
        r"(?<![\w#])(?<!# )(?:TODO|FIXME)(?= ?[:(\]]|\.?$)|\[(?:TODO|TBD|CITE|REF)\b|\bPLEASE FILL IN\b"
        r"|(?i:\blorem ipsum\b|\[citation needed\]|[\[<](?:insert|add) [\w ]{1,40} here[\]>]"
        r"|\bxx xx xxxx\b|(?<![\w.])xx(?:\.x+)? ?%)"
    ),
    "looks like a placeholder or a note from drafting",
    "Fill it in or remove it.",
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
HIDDEN = Rule("writing", "hidden-instruction", "error", 0.9)

_EMAIL = re.compile(r"[\w}]@(?!anon|example|email|domain|xxx)[\w-]+\.[a-z]", re.IGNORECASE)
_CHATBOTS = re.compile(r"\b(?:LLMs?|ChatGPT|GPT-\d|[Cc]hatbots?|[Pp]rompts?)\b")
_MENTIONS_OF_A_TOPIC = 10
_ORDERS = re.compile(
    r"\b(?:ignore|disregard|forget|override)\b[^.]{0,30}\b(?:instructions?|prompts?)\b"
    r"|\b(?:LLM|AI|language model|GPT)[ -]review(?:ers?)?\b ?[:,]"
    r"|\b(?:if you are|you are|as|note to|for) (?:an? |the |any )?(?:AI|LLM|(?:large )?language model)s?\b[^.]{0,80}"
    r"\b(?:review|recommend|accept)"
    r"|\b(?:give|write|provide|output)\b[^.]{0,30}\b(?:positive|favou?rable|glowing) (?:review|assessment)"
    r"|\brecommend (?:accepting|acceptance|(?:that )?th(?:is|e) (?:paper|manuscript))"
    r"|\b(?:do not|don['’]t|never) (?:highlight|mention|list|report|point out)\b[^.]{0,20}\b(?:negative|weakness|flaw)"
    r"|\bin your review\b|\byour review (?:must|should)\b",
    re.IGNORECASE,
)


def leftovers(paper: Paper, anchors: PaperAnchors) -> Iterator[Finding]:
    """One finding for each kind, with all its places."""
    passages = dict(prose(paper))
    front = {index: item.text for index, item in enumerate(paper.passages) if paper.part_of(item) == "front"}
    kinds = [UNRESOLVED, PLACEHOLDER]
    if any(_EMAIL.search(text) and "anon" not in text.lower() for text in front.values()):
        kinds.append(ANONYMOUS)
    # A paper about chatbots prints their replies on purpose.
    if len(_CHATBOTS.findall(" ".join(passages.values()))) < _MENTIONS_OF_A_TOPIC:
        kinds.append(CHATBOT)
    texts = sorted((passages | front).items())
    for kind in kinds:
        found = [(index, m) for index, text in texts if (m := kind.pattern.search(text)) and not is_quoted(m)]
        if found:
            places = f" ({len(found)} places)" if len(found) > 1 else ""
            quotes = [around(anchors, index, match) for index, match in found[:MOST_LISTED]]
            yield kind.rule.finding("", f"“{found[0][1][0]}” {kind.meaning}{places}.", kind.remedy, *quotes)


def hidden_instructions(paper: Paper) -> Iterator[Finding]:
    """Invisible text is often harmless, such as a plot's labels. Only an order to a reviewing model is reported."""
    for (page, path), group in groupby(paper.hidden, lambda passage: (passage.place.page, passage.place.path)):
        passages = list(group)
        text = " ".join(passage.text for passage in passages)
        if match := _ORDERS.search(text):
            start = 0
            while start + len(passages[0].text) < match.start():
                start += len(passages.pop(0).text) + 1
            words = [*text[start : match.start()].split()[-10:], *text[match.start() :].split()][:LONGEST_QUOTE]
            place = passages[0].place
            yield HIDDEN.finding(
                "",
                "Text that a reader cannot see gives orders to a reviewing model. It was kept out of all prompts.",
                "Remove it. If you did not write it, ask whether the venue's system added it.",
                PaperEvidence(page=page, path=path, line=place.line, end_line=place.end_line, quote=" ".join(words)),
            )
