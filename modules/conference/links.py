"""The paper's own repository, among the links in its text. A baseline's code would make every finding false."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from paperaudit.modules.core.records.paper import Paper, Passage

# Authors choose these links, so only public code hosts are ever contacted.
_REPOSITORY = re.compile(
    r"(?<![\w.-])(?:https?: ?// ?)?(?:www\. ?)?(github\. ?com|gitlab\. ?com|bitbucket\. ?org|codeberg\. ?org)"
    r"/ ?(\w[\w.-]*) ?/ ?(\.?\w(?:[\w.]|- ?(?=\w))*)((?:/-)?/tree(?:/\w[\w.-]*)+)?",
    re.IGNORECASE | re.ASCII,
)
_CODE = r"(?:code(?:s|base)?|implementations?|software|scripts?|package|library|toolkit|toolbox|notebooks?|repo\w*)"
_OFFERED = r"(?:available|released|found|provided|accessible|accessed|hosted|published|open[- ]?sourced?|downloaded)"
_OURS = re.compile(
    rf"\bour (?:[\w-]+,? ){{0,3}}{_CODE}\b"
    rf"|\bwe (?:\w+ ){{0,3}}(?:releas|provid|publish|open[- ]?sourc|shar|ma[kd])\w* .{{0,80}}\b{_CODE}\b"
    rf"|\b{_CODE}\b.{{0,100}}\b(?:reproduc|replicat|this (?:paper|work|study|article)|our )"
    rf"|^\W*\d*\W*(?:(?:the|all|full|source|data|models?|and),? ){{0,4}}{_CODE}"
    rf"(?:(?:,| and| &) [\w -]{{1,40}}?){{0,3}}"
    rf"(?: ?:| at\b|(?: (?:is|are|can|will|has|have|be|been|made|\w+ly))* {_OFFERED})",
    re.IGNORECASE,
)
_THEIRS = re.compile(
    r"\b(?:we (?:\w+ )?(?:us|adopt|adapt|follow|modif|borrow|buil[dt]|extend|employ|utili[sz]|r[au]n|thank)\w*"
    r"|(?:based|builds?|built|relies) (?:\w+ )?(?:on|upon)|(?:adapted|taken|borrowed|derived|forked|obtained) from"
    r"|(?:provided|released|published) by|(?:code|implementation)\w* (?:\w+ )?uses"
    r"|using the|their|authors['’]?|original|official)\b",
    re.IGNORECASE,
)
_AVAILABILITY = re.compile(r"availability|reproducibility", re.IGNORECASE)
_OFFER = re.compile(rf"\b{_CODE}\b.{{0,100}}(?:\b{_OFFERED}\b|:)", re.IGNORECASE)
_LONGEST_PASSAGE = 2_000


@dataclass(frozen=True)
class Link:
    url: str
    passage: Passage
    exact: bool
    """False where the address was pieced together from printed lines, and may be our own misreading."""


def repository_url(text: str) -> str | None:
    """The first link to a repository on a known host, in a form that can be fetched."""
    return _url(match) if (match := _REPOSITORY.search(text)) else None


def other_repository(text: str, own: str) -> str | None:
    """The first link to a repository other than `own`."""
    itself = (repository_url(own) or "").lower().split("/")[:5]
    return next((url for url in map(_url, _REPOSITORY.finditer(text)) if url.lower().split("/")[:5] != itself), None)


def own_link(paper: Paper) -> Link | None:
    """None unless the text claims one repository more clearly than any other."""
    rated = [(rating, link) for link in links_in(paper) if (rating := _rating(paper, link.passage))]
    top = max((rating for rating, _ in rated), default=0)
    best = [link for rating, link in rated if rating == top]
    return best[0] if len({link.url.lower() for link in best}) == 1 else None


def links_in(paper: Paper) -> Iterator[Link]:
    targets = {url for target in paper.links if (url := repository_url(target))}
    for passage in paper.passages:
        for match in _REPOSITORY.finditer(passage.text):
            # A printed address may break at any character. Its hyperlink is whole.
            rest = _letters(passage.text[match.start(1) :][:_LONGEST_PASSAGE])
            whole = [url for url in targets if rest.startswith(_letters(url.removeprefix("https://")))]
            url = max(whole, key=len, default=_url(match))
            yield Link(url, passage, exact=bool(whole) or paper.format == "latex")


def _rating(paper: Paper, passage: Passage) -> int:
    if passage.kind in ("reference", "row") or len(passage.text) > _LONGEST_PASSAGE:
        return 0
    spoken = [passage, *islice(_citing(paper, passage), 1)]
    texts = [_REPOSITORY.sub("", item.text[:_LONGEST_PASSAGE]) for item in spoken]
    if any(map(_THEIRS.search, texts)):
        return 0
    return max(_claim(paper, item, text) for item, text in zip(spoken, texts, strict=True))


def _claim(paper: Paper, passage: Passage, text: str) -> int:
    front = paper.part_of(passage) == "front" and passage.kind != "footnote"
    heading = "" if passage.section is None else paper.sections[passage.section].title
    prominent = front or bool(_AVAILABILITY.search(heading))
    if _OURS.search(text) or (prominent and _OFFER.search(text)):
        return 3 if prominent else 2
    return int(front and bool(_REPOSITORY.search(passage.text)))


def _citing(paper: Paper, note: Passage) -> Iterator[Passage]:
    """The sentences that carry a footnote's mark."""
    mark = re.match(r"\^?\(?(\d{1,2})", note.text) if note.kind == "footnote" else None
    if mark is None:
        return
    marked = re.compile(rf"(?<!\d)\^\(?{mark[1]}(?!\d)")
    near = (item for item in paper.passages if item.kind == "sentence" and item.place.page == note.place.page)
    yield from (item for item in near if marked.search(item.text))


def _url(match: re.Match[str]) -> str:
    name = match[3].rstrip(".").removesuffix(".git")
    return f"https://{match[1].lower()}/{match[2]}/{name}{(match[4] or '').rstrip('.')}".replace(" ", "")


def _letters(text: str) -> str:
    return re.sub(r"[\W_]", "", text).lower()
