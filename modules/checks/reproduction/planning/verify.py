"""An entry's scripts, flags and inputs, checked against the repository."""

import posixpath
import re
from collections.abc import Iterator

from paperaudit.modules.checks.reproduction.planning.commands import Call, calls_in, exists, reach
from paperaudit.modules.checks.reproduction.planning.obstacles import obstacles
from paperaudit.modules.core.records.plan import Blocker, PlanEntry
from paperaudit.modules.core.records.repo import Repo

_WEIGHTS = re.compile(r".+\.(pt|pth|ckpt|safetensors|h5|onnx|pth\.tar|weights)")
_DATA = re.compile(r".+\.(csv|tsv|jsonl|npz|npy|mat|parquet|pkl|rds|dta|sav)")
_STATE = re.compile(r".+\.(json|bin|tar|pb|gguf|joblib|msgpack)")
"""Weights only after a flag that says so."""
_WEIGHT_FLAG = re.compile(r"weight|ckpt|checkpoint|pretrained|resume|model", re.IGNORECASE)
_OUTPUT_FLAG = re.compile(r"out|save|log|result|dest|export|write|^-o$|>")
_PLACEHOLDER = re.compile(r"^<\w|^\[[A-Za-z][^,]*$|(?<!\$)\{[A-Za-z][^,:]*\}|(?i:path[/_-]to[/_-]|\byour[_-])")
_FETCHES = re.compile(r"\b(wget|curl|gdown|unzip|tar|git clone|download\w*)\b")
_MAKES = r"(?:> *|\b(?:cp|mv|ln|tee) [^;&|\n]*?|--output[ =])(?<![\w.-])(?:[\w./-]*/)?"
"""Stands before the name of a file that a line writes."""
_BRIEF = re.compile(r"(?<![a-z])(demo|quick|smoke|debug|toy|dry[-_]run|fast[-_]dev[-_]run)(?![a-z])")


def verified(entry: PlanEntry, repo: Repo) -> PlanEntry:
    calls = [call for line in entry.commands for call in calls_in(line, repo)]
    blocker = entry.blocker or next(_blockers(entry, calls, repo), None)
    notes = [note for call in calls for note in _unknown_flags(call, repo)]
    shortened = entry.shortened or any(_BRIEF.search(" ".join((call.script, *call.arguments))) for call in calls)
    changes = {"blocker": blocker, "notes": tuple(dict.fromkeys((*entry.notes, *notes))), "shortened": shortened}
    return entry.model_copy(update=changes)


def _blockers(entry: PlanEntry, calls: list[Call], repo: Repo) -> Iterator[Blocker]:
    if not entry.commands:
        yield Blocker(kind="missing_code", reason="no command runs this experiment")
    fetches = any(_FETCHES.search(line) for line in (*entry.setup, *entry.commands))
    steps = "\n".join((*entry.setup, *entry.commands))
    for index, call in enumerate(calls):
        made = call.script in entry.patch or re.search(_MAKES + re.escape(posixpath.basename(call.script)), steps)
        if not (exists(repo, call.path) or fetches or made or "$" in call.path):
            yield Blocker(kind="missing_code", reason=f"{call.path} is not in the repository")
        # What an earlier step may have made cannot be called missing.
        yield from _missing_inputs(call, repo, may_appear=fetches or index > 0)
        if call.script not in entry.patch:
            yield from obstacles(call, repo, may_appear=fetches or index > 0 or bool(entry.patch))


def _missing_inputs(call: Call, repo: Repo, may_appear: bool) -> Iterator[Blocker]:
    tokens = [part for token in call.arguments for part in token.split("=", 1)]
    for flag, value in zip(["", *tokens], tokens, strict=False):
        weights = _WEIGHTS.fullmatch(value) or (flag.startswith("-") and _WEIGHT_FLAG.search(flag))
        if _PLACEHOLDER.search(value):
            reason = f"the command leaves a blank to fill in, at `{value}`"
        elif (_WEIGHTS.fullmatch(value) or _DATA.fullmatch(value) or (weights and _STATE.fullmatch(value))) and not (
            may_appear or "://" in value or _OUTPUT_FLAG.search(flag) or exists(repo, call.resolve(value))
        ):
            reason = f"{call.resolve(value)} is not in the repository"
        else:
            continue
        yield Blocker(kind="missing_weights" if weights else "missing_data", reason=reason)


def _unknown_flags(call: Call, repo: Repo) -> Iterator[str]:
    """Only a note, since a library may define the flag."""
    text = "\n".join(file.text for file in reach(repo, call.path)).replace("-", "_")
    for flag in call.arguments:
        name = re.match(r"--(?:no[-_])?([A-Za-z][\w-]*)", flag)
        if text and name and not re.search(rf"(?<![A-Za-z]){name[1].replace('-', '_')}\b", text):
            yield f"{call.path} does not seem to define {name[0]}."
