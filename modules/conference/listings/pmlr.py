"""A PMLR volume, from its repository, where `_posts/*.md` give each paper's `pdf` and `software` links."""

import os
import re
import shutil
import subprocess
from pathlib import Path, PurePosixPath
from urllib.parse import urlsplit

from paperaudit.modules.conference.listings.ids import id_from
from paperaudit.modules.conference.records import Entry
from paperaudit.modules.core.config.limits import Limits
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.config.yaml_file import load_yaml
from paperaudit.modules.core.errors import InputError, UnavailableError
from paperaudit.modules.core.text import read_text
from paperaudit.modules.inputs.fetch.download import is_web_address

POSTS = "_posts"
VOLUMES = "https://github.com/mlresearch"
_FRONT_MATTER = re.compile(r"\s*---\n(.*?)\n---", re.DOTALL)


def read_volume(volume: str, config: Config, downloads: Path) -> list[Entry]:
    """Only the posts are cloned: the PDFs of a large volume take gigabytes, and are fetched one by one."""
    if not (number := re.fullmatch(r"v?([0-9]+)", volume.lower())):
        raise InputError(f"pmlr:{volume} names no volume. Write it like pmlr:v267.")
    url, clone = f"{VOLUMES}/v{number[1]}", downloads / "pmlr"
    shutil.rmtree(clone, ignore_errors=True)
    environment = os.environ | {"GIT_TERMINAL_PROMPT": "0"}
    try:
        for arguments in (
            ["clone", "--depth=1", "--filter=blob:none", "--sparse", url, str(clone)],
            ["-C", str(clone), "sparse-checkout", "set", POSTS],
        ):
            command, seconds = ["git", *arguments], config.limits.read_seconds
            subprocess.run(command, env=environment, capture_output=True, check=True, timeout=seconds)
    except (OSError, subprocess.SubprocessError) as error:
        raise UnavailableError(f"{url} could not be cloned. Check the volume's number, git and the network.") from error
    return read_clone(clone, config.limits, download=True)


def read_clone(clone: Path, limits: Limits, download: bool) -> list[Entry]:
    entries: dict[str, Entry] = {}
    for post in sorted((clone / POSTS).glob("*.md")):
        entry = _entry(post, clone, limits, download)
        if entries.setdefault(entry.id.casefold(), entry) is not entry:
            entries[post.name] = entry.model_copy(update={"id": id_from(post.stem)})
    return list(entries.values())


def _entry(post: Path, clone: Path, limits: Limits, download: bool) -> Entry:
    paper_id = id_from(re.sub(r"^\d{4}-\d\d-\d\d-", "", post.stem))
    try:
        front = _FRONT_MATTER.match(read_text(post))
        fields = front and load_yaml(front[1], limits)
        if not isinstance(fields, dict) or not is_web_address(url := str(fields.get("pdf"))):
            raise ValueError("it has no `pdf` link")
        name = PurePosixPath(urlsplit(url).path)
    except ValueError as error:
        return Entry(id=paper_id, paper=str(post), problem=f"{post.name} cannot be read: {error}.")
    places = (clone / folder / name.parent.name / name.name for folder in ("", "assets"))
    local = next((file for file in places if file.is_file() and file.resolve().is_relative_to(clone.resolve())), None)
    return Entry(
        id=paper_id,
        paper=str(local or url),
        link=str(fields.get("software") or "") or None,
        title=str(fields.get("title") or ""),
        authors=_authors(fields.get("author")),
        problem=None if local or download else f"The clone lacks its PDF. Give --online to download {url}.",
    )


def _authors(listed: object) -> str:
    people = [person for person in listed if isinstance(person, dict)] if isinstance(listed, list) else []
    parts = ("given", "prefix", "family")
    return ", ".join(" ".join(str(person[part]) for part in parts if person.get(part)) for person in people)
