"""The text against the reference list: cited but not listed, and listed but not cited.

When many citations or entries fail to link, the fault is more likely in our reading than in the paper,
so the rule says nothing and the result says why.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from paperaudit.modules.checks.citations.findings import entry_quote, finding
from paperaudit.modules.checks.citations.legibility import is_complete
from paperaudit.modules.checks.citations.mentions import Named, Numbered, named, numbered
from paperaudit.modules.checks.citations.names import family_name, is_person, letters_of, words_of
from paperaudit.modules.checks.shared.mentions import has_a_part_elsewhere
from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.paper import Paper, Reference
from paperaudit.modules.core.records.result import Result

_MOST_UNLINKED = 0.2
_JUST_PAST_THE_END = 10
_FEWEST_STRAY_NUMBERS = 3
_IN_ORDER = 0.75
_BEFORE_INNER_CAPITAL = re.compile(r"^\w+(?=[A-Z][a-z])")
_DITTO = re.compile(r"[-–—―_]")
"""A rule stands for the authors of the entry above."""
_INITIAL_AS_NAME = re.compile(r"\b([A-Z]{1,3})\.?(?= et al| (?:and|&) \w+,? [(\[]?\d{4}|,? [(\[]?\d{4})")
"""BibTeX cites "Anu P S" as "S et al."."""


def link_citations(paper: Paper, anchors: PaperAnchors) -> Result:
    labels = [reference.label or "" for reference in paper.references]
    if labels == [str(number) for number in range(1, len(labels) + 1)]:
        unlisted, uncited, cited = _by_number(paper)
    elif not any(label.isdecimal() for label in labels):
        unlisted, uncited, cited = _by_name(paper)
    else:
        unlisted, uncited, cited = {}, [], 0
    if not cited or _too_many(len(uncited), len(labels)):
        return Result(status="partial", reason="citations could not be tied to the reference list")
    fix = "Add the entry, or correct the citation."
    findings = [
        finding("unlisted_citation", observation, fix, anchors.cite(mention.passage), subject=mention.text)
        for observation, mention in unlisted.items()
        if not _too_many(len(unlisted), cited)
    ]
    findings += [
        finding("uncited_reference", "No citation of this entry was found.", "Cite it, or remove it.", quote)
        for reference in (() if has_a_part_elsewhere(paper) else uncited)
        if (quote := entry_quote(reference, anchors))
    ]
    return Result(findings=tuple(findings))


Links = tuple[dict[str, Numbered | Named], list[Reference], int]
"""Unlisted citations under what is wrong with them, uncited entries, and the number of works that are cited."""


def _too_many(unlinked: int, among: int) -> bool:
    return unlinked > max(_MOST_UNLINKED * among, 1)


def _by_number(paper: Paper) -> Links:
    mentions, last = list(numbered(paper)), len(paper.references)
    cited = {number for mention in mentions for number in mention.numbers}
    unlisted: dict[str, Numbered | Named] = {}
    if not _list_goes_on(paper, last):
        for mention in mentions:
            if mention.sure and last < (highest := max(mention.numbers)) <= last + _JUST_PAST_THE_END:
                unlisted.setdefault(f"[{highest}] is cited, but the reference list ends at [{last}].", mention)
    # A citation that a line, a cell or a page has torn apart still shows one of its brackets.
    torn = r"\[([\d,; –-]{1,200})(?![^\[\]]{0,40}\])|(?<![\d\[])([\d,; –-]{1,200})\]|\^\(?([\d,–-]{1,200})"
    cited |= {int(number) for run in re.findall(torn, _body(paper)) for number in re.findall(r"\d+", "".join(run))}
    uncited = [reference for number, reference in enumerate(paper.references, 1) if number not in cited]
    return unlisted, uncited, len({number for mention in mentions for number in mention.numbers})


def _list_goes_on(paper: Paper, last: int) -> bool:
    """Whether the next entry is printed, though it was not read as one."""
    label = re.compile(rf"\[{last + 1}\] [A-Z]|^{last + 1}\. [A-Z]")
    start = paper.references[-1].passage or 0
    return any(label.search(passage.text) for passage in paper.passages[start:])


def _by_name(paper: Paper) -> Links:
    mentions = list(named(paper))
    entries = [letters_of(text) for text in _list_texts(paper)]
    unlisted: dict[str, Numbered | Named] = {}
    for mention in mentions:
        if mention.sure and (observation := _unlisted(mention, entries)):
            unlisted.setdefault(observation, mention)
    if _ends_before(paper, [mention.name for mention in unlisted.values() if isinstance(mention, Named)]):
        unlisted = {}
    body, initials = letters_of(_body(paper)), set(_INITIAL_AS_NAME.findall(_body(paper)))
    uncited = [reference for reference in paper.references if not _author_appears(reference, body, initials)]
    # An organisation or a standard is cited by any word of its entry, with the year.
    works = {(letters_of(mention.name), mention.year) for mention in mentions}
    uncited = [one for one in uncited if works.isdisjoint((word, str(one.year)) for word in words_of(one.text))]
    cited = len(works)
    stray = [mention for mention in numbered(paper) if mention.sure and len(mention.numbers) == 1]
    if len({mention.numbers for mention in stray}) >= _FEWEST_STRAY_NUMBERS:
        unlisted[f"{stray[0].text} and others are cited by number, but the entries have no numbers."] = stray[0]
    return unlisted, uncited, cited if 2 * cited >= len(paper.references) else 0


def _ends_before(paper: Paper, names: Sequence[str]) -> bool:
    """Whether the list is alphabetical and stops short of these names, as one does that was not read to its end."""
    firsts = ["".join(family_name(one.authors[0])) for one in paper.references if one.authors]
    rising = [second for first, second in pairwise(firsts) if first <= second]
    if not rising or len(rising) < _IN_ORDER * (len(firsts) - 1):
        return False
    return any(letters_of(name) > rising[-1] for name in names)


def _list_texts(paper: Paper) -> list[str]:
    """Each entry, and whatever else stands in the list's section, in case the reader passed an entry over."""
    sections = {passage.section for passage in paper.passages if passage.kind == "reference"}
    rest = [one.text for one in paper.passages if one.kind != "reference" and one.section in sections]
    back = any(section is not None and paper.sections[section].part == "back" for section in sections)
    entries, authors = [], ""
    for reference in paper.references:
        is_ditto = _DITTO.match(reference.text)
        authors = authors if is_ditto else " ".join(reference.authors)
        entries.append(f"{authors} {reference.text}" if is_ditto else reference.text)
    return [*entries, " ".join(rest) if back else ""]


def _unlisted(mention: Named, entries: Sequence[str]) -> str | None:
    # Where a space is missing, the word before runs into the name, which then starts at an inner capital.
    name = letters_of(_BEFORE_INNER_CAPITAL.sub("", mention.name))
    with_name = [at for at, entry in enumerate(entries) if name in entry]
    if not with_name:
        return f"{mention.text} is cited, but no entry names {mention.name}."
    # An entry that was cut in two has its year in the second half, which then has no year of its own before it.
    spans = [entries[at] if re.search(r"(?:19|20)\d\d", entries[at]) else mention.year for at in with_name]
    if not any(mention.year in span for span in spans):
        return f"{mention.text} is cited, but no entry that names {mention.name} is from {mention.year}."
    return None


def _author_appears(reference: Reference, body: str, initials: set[str]) -> bool:
    """Generous, as an entry whose first author cannot be told is not to be accused."""
    if not is_complete(reference) or not is_person(reference.authors[0]):
        return True
    if initials & set(re.findall(r"\w+", reference.authors[0])):
        return True
    last = reference.authors[0].split()[-1]  # it may be a name that is a particle in others, as "Da" is
    names = [*family_name(reference.authors[0]), letters_of(reference.label or ""), f"{letters_of(last)}etal"]
    return not any(names[:-1]) or any(name in body for name in names if name)


def _body(paper: Paper) -> str:
    return "\n".join(passage.text for passage in paper.passages if passage.kind != "reference")
