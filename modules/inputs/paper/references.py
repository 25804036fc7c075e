"""The fields of a printed reference. A field that cannot be told is left unset."""

import re

from paperaudit.modules.core.records.paper import Reference

_LONGEST = 20_000
_LONGEST_TITLE = 400
_LABEL = re.compile(r"\[([^\]]{1,80})\]\s*|\(?(\d{1,3})[.)]\s+")
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>]+")
_ARXIV = re.compile(
    r"(?:arxiv(?:\.org/(?:abs|pdf)/|[:.,]? ?(?:preprint:? )?)|\babs/ ?)"
    r"(\d{4}\. ?\d{4,5}(?!\d)|[a-z-]+(?:\.[a-z]{2})?/\d{7})",
    re.IGNORECASE,
)
_URL = re.compile(r"https?://[^\s<>\"]+")
_YEAR = re.compile(r"(?<![\w/–-])(?<!\d[.:])(1[6-9]\d\d|2[01]\d\d)[a-z]?(?![\w/–-]|\.\d)")
_NOT_A_YEAR = re.compile(r"\b(?:pp?\.|pages?|vol\.|volume|no\.) ?\d+|\b(?i:accessed|retrieved|visited)\b.*")
_QUOTED = re.compile(r"(?:^|(?<=[,.:)] ))(?:“|\"|``|‘)(.{4,400}?)(?:[,.]?(?:”|\"|'')|[,.]’|’[,.])[,.]?(?= |$)")
_DATED = re.compile(r"[ ,]\((?:\d{4}[a-z]?|n\.d\.|in press)(?:, [^)]{1,20})?\)[.,:]? |[.,] \d{4}[a-z]?[.:] ")
_INITIALS = r"(?:[A-ZÀ-ÞĀ-Ž][a-z]?\.(?:[ -]{0,2}[A-ZÀ-ÞĀ-Ža-z]\.){0,4})"
_SURNAME = r"[^\W\d_][\w'’-]{1,30}(?: [^\W\d_][\w'’-]{1,30}){0,3}"
_NAME = r"[A-ZÀ-ÞĀ-Ž][\w'’-]{1,30}"
_INVERTED = rf"{_SURNAME}, {_INITIALS}(?: [dv][a-z]{{1,2}}\.)?(?:,? Jr\.?)?"
_INVERTED_LIST = re.compile(rf"{_INVERTED}(?:(?:[,;] (?:and |& )?| and | & ){_INVERTED})*(?:,? et al\.)?:? ")
_VANCOUVER = rf"{_SURNAME} [A-Z]{{1,3}}"
_VANCOUVER_LIST = re.compile(rf"{_VANCOUVER}(?:(?:, {_VANCOUVER})+(?:,? et al)?|,? et al)\. ")
_FORWARD = rf"{_INITIALS} {_SURNAME}"
_FORWARD_LIST = re.compile(
    rf"{_FORWARD}(?:(?:, (?:and )?| and ){_FORWARD})*(?:,? et al\.)?, (?!{_INITIALS}|and |et al)"
)
_MIXED_LIST = re.compile(
    rf"[^\W\d_]+(?: [A-Z]\.)* [^\W\d_]{{2,}}, {_INITIALS} {_NAME}"
    rf"(?:, (?:and |{_NAME} {_NAME}|{_INITIALS} {_NAME})| and {_NAME} {_NAME}\.)"
)
_MORE_NAMES = re.compile(rf"(?:{_NAME} ){{1,2}}{_NAME}, (?:and )?{_INITIALS} {_NAME}")
_NAMES_END = re.compile(r"(?<!\b[A-ZÀ-ÞĀ-Ž])(?<!\bSt)(?<!\bJr)\. |(?<=\bJr)\. ")
_TITLE_END = re.compile(
    r"(?<!\bvs)(?<!\be\.g)(?<!\bi\.e)(?<!\.\.)(?<!\bU\.S)\.(?: |$)|,? \(?(?:arXiv(?: preprint|:)|https?://|URL |doi:)"
    r"|, (?:volume|vol\.|pages|pp\.) \d|,(?: [A-Z][a-z]{2,8}\.?)? \d{4}[a-z]?(?:\.|$)| \(\d{4}\)"
    r"|(?<=[?!]) (?=In:? |[^.?!]*(?:[,;] ?\d|\d\(\d)|(?:[A-Z]\w*\. ){2})"
)
_VENUE_END = re.compile(r",? (?:pp\.|pages|vol\.|volume|URL|doi:|https?:|abs/|arXiv:)|[,.;] ?\(?\d| \(?\d+[,:()]")


def parse_reference(text: str) -> Reference:
    text = " ".join(text.split())
    label = _LABEL.match(text)
    entry = text[label.end() if label else 0 :][:_LONGEST]
    names, title, rest = _fields(entry)
    doi, arxiv, url = _DOI.search(entry), _ARXIV.search(entry), _URL.search(entry)
    return Reference(
        text=text,
        label=(label[1] or label[2]) if label else None,
        title=title.strip(" ,.") or None,
        authors=_authors(names),
        year=_year(names, rest),
        venue=_VENUE_END.split(" " + re.sub(r"^[ ,.]*(?:[Ii]n:? )?", "", rest))[0].strip(" ,.") or None,
        doi=_without_closing(doi[0]) if doi else None,
        arxiv=arxiv[1].replace(" ", "") if arxiv else None,
        url=_without_closing(url[0]) if url else None,
    )


def _fields(entry: str) -> tuple[str, str, str]:
    """What stands before the title, the title, and what follows it."""
    quoted = _QUOTED.search(entry)
    if quoted and _only_names(entry[: quoted.start()]) and re.search(r"[,.?!]", quoted[0][-2:]):
        return entry[: quoted.start()], quoted[1], entry[quoted.end() :]
    dated = _DATED.search(entry)
    if not (dated and _only_names(entry[: dated.start()])):
        dated = None
    inverted = None if _MIXED_LIST.match(entry) else _INVERTED_LIST.match(entry)
    if names := dated or inverted or _VANCOUVER_LIST.match(entry):
        start = names.end()
    elif (names := _FORWARD_LIST.match(entry)) and _ends_in_comma(names[0], entry[names.end() :]):
        title, _, rest = entry[names.end() :].partition(", ")
        end = _TITLE_END.search(title)
        return (names[0], title[: end.start()], entry[names.end() + end.start() :]) if end else (names[0], title, rest)
    elif names := _NAMES_END.search(entry):
        start = names.end()
    else:
        return "", "", entry
    end = _TITLE_END.search(entry, max(start - 1, 0))
    stop = max(end.start(), start) if end else len(entry)
    title = entry[start:stop]
    if len(title) > _LONGEST_TITLE or not re.search(r"[^\W\d_]{2}", title):
        return entry[:start], "", entry[start:]
    return entry[:start], title, entry[stop:]


def _ends_in_comma(names: str, rest: str) -> bool:
    """Whether the list of names is over, as in "A. Smith, Title, Journal"."""
    return not _NAMES_END.search(names.replace("al.,", "")) and not _MORE_NAMES.match(rest)


def _only_names(text: str) -> bool:
    """Names have no full stop after a word, and few words in lower case."""
    text = re.sub(r"\(?\d{4}[a-z]?\)?[.,]? $|et al\.|\([Ee]ds?\.\)", "", text)
    words = text.split()
    lower = sum(word.islower() and len(word) > 3 for word in words)
    return lower <= len(words) // 12 and not re.search(r"[^\W\d_]{3}(?:\. \S|[?!])|\d", text)


def _authors(names: str) -> tuple[str, ...]:
    names = re.sub(r"[ ,]*\(?(?:\d{4}|n\.d\.|in press).*|,? et al\b.*|,? and others.*|\.\.\.|…", "", names)
    surnames_first = re.match(_INVERTED, names) and not _MIXED_LIST.match(names)
    inverted = re.findall(_INVERTED, re.sub(r"\band\b", "&", names)) if surnames_first else []
    parts = inverted or re.split(r"[,;] (?:and |& )?| and | & ", names)
    cleaned = (re.sub(r"(?<=\w\w)\.$", "", part.strip(" ,:")) for part in parts)
    return tuple(name for name in cleaned if re.search(r"[^\W\d_]", name) and name != "Jr")


def _year(names: str, rest: str) -> int | None:
    for pattern in (_URL, _DOI, _ARXIV, _NOT_A_YEAR):
        rest = pattern.sub(" ", rest)
    years = _YEAR.findall(names) or re.findall(r"\((1[6-9]\d\d|20\d\d)\)(?![:,] ?\d)", rest) or _YEAR.findall(rest)
    # An article's number can look like a year, so a likely year comes before the last one.
    likely = [year for year in years if "1900" <= year < "2040"] or years
    return int(likely[-1]) if likely else None


def _without_closing(identifier: str) -> str:
    identifier = identifier.rstrip(".,;]}")
    return identifier.removesuffix(")") if identifier.count(")") > identifier.count("(") else identifier
