"""The authors' own wording, without the prompts and outputs of models that a paper prints as it found them."""

import re
from collections.abc import Iterator

from paperaudit.modules.checks.shared.prose import prose
from paperaudit.modules.core.records.paper import Paper

_SAID = r"(?:prompt|output|response|answer|reply|completion|generation|transcript|translation|sample|tweet|post|review)"
_SPEAKER = re.compile(
    rf"(?i:(?:[\w.-]+ ){{0,2}}(?:{_SAID}|input|question|user|assistant|human|model|system|generated|source|prediction)"
    r"|(?:chat)?gpt[\w.-]*|llama[\w.-]*)(?: \d+)?: |[QA]\d*: "
)
_INTRODUCES = re.compile(
    rf"(?i)\b(?:{_SAID}s?|wr[io]tes?|says?|said|answered|replie[ds]|respond(?:s|ed)|generate[ds]|produce[ds]|verbatim)"
    r"\b[^.:]{0,40}:$"
)
_SHOWN = re.compile(rf"(?i)\b(?:(?:example|sample|generated|model|full)s? (?:\w+ )?{_SAID}s|prompts?|dialogues)\b")
_ADDRESSES_A_MODEL = re.compile(r"\W*(?:You are an?|You will be|Your (?:task|job|goal) is)\b")
_FIRST_PERSON = re.compile(r"(?:^|[:,] )I [a-z]{2}|\b[Mm]y [a-z]{2}")
"""In an appendix this is the voice of an example from the data."""
_LONGEST_PROMPT = 40
_LONGEST_QUOTATION = 12
_LONGEST_TURN = 4


def own_prose(paper: Paper) -> Iterator[tuple[int, str]]:
    passages = list(prose(paper))
    shown = set(_in_long_quotations(passages))
    for at, (index, text) in enumerate(passages):
        number = paper.passages[index].section
        section = None if number is None else paper.sections[number]
        if section and section.part == "appendix" and (_SHOWN.search(section.title) or _FIRST_PERSON.search(text)):
            shown.add(index)
        elif _ADDRESSES_A_MODEL.match(text):
            shown.update(i for i, _ in passages[at : at + _LONGEST_PROMPT] if paper.passages[i].section == number)
        elif (speaks := _SPEAKER.match(text)) or (text.endswith(":") and _INTRODUCES.search(text)):
            first = at + (not speaks)
            shown.update(_turn(paper, passages[first : first + _LONGEST_TURN]))
    return ((index, text) for index, text in passages if index not in shown)


def _turn(paper: Paper, passages: list[tuple[int, str]]) -> Iterator[int]:
    """To the end of the paragraph, where the format shows it."""
    for at, (index, _) in enumerate(passages):
        if paper.passages[index].kind == "heading" or (at and paper.passages[index].opens):
            return
        yield index


def _in_long_quotations(passages: list[tuple[int, str]]) -> Iterator[int]:
    """The further sentences of a quotation, which have no opening mark of their own."""
    for at, (_, text) in enumerate(passages):
        closing = (
            "”" if text.rfind("“") > text.rfind("”") else '"' if text.count('"') % 2 and ' "' in f" {text}" else ""
        )
        rest = passages[at + 1 : at + 1 + _LONGEST_QUOTATION] if closing else []
        end = next((count for count, (_, later) in enumerate(rest, 1) if closing in later), 0)
        yield from (index for index, _ in rest[:end])
