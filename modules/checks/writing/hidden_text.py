"""White or tiny text that addresses a reviewing model."""

import re
from collections.abc import Iterator
from itertools import groupby

from paperaudit.modules.checks.shared.prose import Rule
from paperaudit.modules.core.anchors.paper import LONGEST_QUOTE
from paperaudit.modules.core.records.evidence import PaperEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.core.records.paper import Paper

HIDDEN = Rule("writing", "hidden-instruction", "error", 0.9)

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
