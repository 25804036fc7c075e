"""The reference matcher on a sample of HALLMARK, against loopback catalogues.

    PYTHONPATH=tests/support python benchmarks/references.py SPLIT.jsonl [MORE.jsonl ...] --sample 300

The catalogues hold the valid entries of all the files. Each sampled entry also gets near misses: a namesake's
commentary, and for some an earlier preprint with an author fewer. Entries are printed in one of three styles and
parsed again, as a paper's would be. This measures the matcher, not the real services' coverage.
"""

import argparse
import html
import json
import os
import random
import re
import tempfile
import unicodedata
from collections import Counter
from pathlib import Path

from builders import make_context, make_paper
from catalogues import FAILURES, SERVICES, Catalogues, record, serving

from paperaudit.modules.checks.citations.entries import entry_faults
from paperaudit.modules.checks.citations.online import look_up_all
from paperaudit.modules.core.anchors.squash import squash
from paperaudit.modules.core.records.paper import Passage
from paperaudit.modules.inputs.paper.references import parse_reference

Fields = dict[str, str]
ACCUSATIONS = ("wrong_metadata", "not_found", "retracted")
LONG_NAMES = {
    "NeurIPS": "Advances in Neural Information Processing Systems",
    "ICML": "Proceedings of the International Conference on Machine Learning",
    "ICLR": "Int. Conf. Learn. Represent.",
    "CVPR": "IEEE/CVF Conference on Computer Vision and Pattern Recognition",
    "AAAI": "Proceedings of the AAAI Conference on Artificial Intelligence",
}


def authors_of(fields: Fields) -> list[str]:
    return [re.sub(r" \d{4}$", "", name) for name in html.unescape(fields.get("author", "")).split(" and ") if name]


def venue_of(fields: Fields) -> str:
    return fields.get("booktitle") or fields.get("journal") or ""


def true_record(fields: Fields) -> dict[str, object]:
    arxiv = re.search(r"arxiv\.(\d{4}\.\d+)(?:v(\d+))?", fields.get("doi", ""), re.IGNORECASE)
    names = [name for name in authors_of(fields) if name != "others"]
    title, year = html.unescape(fields["title"]).rstrip("."), int(fields["year"])
    preprint = {"arxiv": arxiv[1], "version": arxiv[2] or 2} if arxiv else {}
    return record(title, names, year, venue_of(fields), doi=fields.get("doi"), **preprint)


def near_misses(true: dict, number: int) -> list[dict[str, object]]:
    others = ["Ines Valdivia", "Piet Oosterhuis"]
    misses = [record(f"On {true['title']}", others, true["year"] + 2, "Commentary Letters", doi=f"10.5555/{number}")]
    if number % 2:
        only = ("dblp", "openalex", "arxiv")
        names = true["authors"][:-1] or true["authors"]
        misses.append(record(true["title"], names, true["year"] - 2, arxiv=f"1901.{number:05}", only=only))
    return misses


def printed(fields: Fields, style: int) -> str:
    names, title = authors_of(fields), html.unescape(fields["title"]).rstrip(".")
    year, venue, doi = fields.get("year", ""), venue_of(fields), fields.get("doi")
    shortened = "others" in names or (style > 0 and len(names) > 6)
    names = [name for name in names if name != "others"][: 3 if shortened else None]
    more, link = " et al." if shortened else "", f" doi:{doi}" if doi else ""
    if style == 0:
        return f"{', '.join(names)}{more}".rstrip(".") + f". {title}. {f'In {venue}, ' if venue else ''}{year}.{link}"
    venue = LONG_NAMES.get(venue, venue)
    if style == 1:
        people = ", ".join(f"{name.split()[-1]}, {name[0]}." for name in names)
        return f"{people}{more} ({year}). {title.capitalize()}. {venue}.{link}"
    people = ", ".join(f"{name[0]}. {name.split()[-1]}" for name in names)
    people = "".join(part for part in unicodedata.normalize("NFKD", people) if not unicodedata.combining(part))
    return f"{people}{more}, “{title},” {f'in {venue}, ' if venue else ''}{year}.{link}"


def run(texts: list[str], catalogues: Catalogues) -> tuple[list, set[str]]:
    """The lookups, and the entries that the offline rules object to."""
    references = tuple(parse_reference(text).model_copy(update={"passage": at}) for at, text in enumerate(texts))
    paper = make_paper(*(Passage(text=text, kind="reference") for text in texts), references=references)
    with tempfile.TemporaryDirectory() as home, serving(catalogues) as address:
        os.environ["PAPERAUDIT_HOME"] = home
        context = make_context(paper, **catalogues.config(address))
        faults = [one for one in entry_faults(paper, context.anchors) if one.rule != "duplicate_reference"]
        return look_up_all(context), {one.evidence[0].quote for one in faults}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    parser.add_argument("--sample", type=int, default=300)
    parser.add_argument("--mistakes", action="store_true", help="print each wrong outcome")
    options = parser.parse_args()
    splits = [list(map(json.loads, path.read_text(encoding="utf-8").splitlines())) for path in options.files]
    valid = [entry["fields"] for split in reversed(splits) for entry in split if entry["label"] == "VALID"]
    true = {squash(one["title"]): one for one in map(true_record, valid)}
    sample = random.Random(0).sample([one for one in splits[0] if "title" in one["fields"]], options.sample)
    held = [true.get(squash(html.unescape(entry["fields"]["title"]))) for entry in sample]
    misses = [miss for number, one in enumerate(held) if one for miss in near_misses(one, number)]
    catalogues = Catalogues([*true.values(), *misses])
    texts = [printed(entry["fields"], number % 3) for number, entry in enumerate(sample)]
    lookups, offline = run(texts, catalogues)
    total, flagged = Counter[str](), Counter[str]()
    for entry, one, lookup in zip(sample, held, lookups, strict=True):
        accused = lookup.outcome in ACCUSATIONS or lookup.reference.text in offline
        faulty = entry["label"] != "VALID"
        kinds = ["faulty", f"faulty: {entry.get('hallucination_type')}"]
        kinds += ["faulty, title in the catalogues"] if one else []
        total.update(kinds if faulty else ["valid"])
        flagged.update((kinds if faulty else ["valid"]) * accused)
        if options.mistakes and accused != faulty:
            print(entry.get("hallucination_type"), lookup.outcome, lookup.faults, lookup.reason, lookup.reference.text)
    for kind in sorted(total):
        print(f"{kind}: {flagged[kind]} of {total[kind]} flagged ({flagged[kind] / total[kind]:.1%})")
    for name, reply in FAILURES.items():
        catalogues.broken = dict.fromkeys(SERVICES, reply)
        print(f"{name}: {sum(one.outcome in ACCUSATIONS for one in run(texts, catalogues)[0])} accused")


if __name__ == "__main__":
    main()
