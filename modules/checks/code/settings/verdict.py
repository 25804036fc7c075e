"""The settings check: findings, and the table of stated against used values."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from decimal import Decimal
from pathlib import Path

from paperaudit.modules.checks.code.settings.judge import Judge, Judgement
from paperaudit.modules.checks.code.settings.options import SettingsConfig
from paperaudit.modules.checks.code.settings.stated.reader import Stated
from paperaudit.modules.checks.code.settings.stated.statement import Statement
from paperaudit.modules.checks.code.settings.used.site import Site, Source
from paperaudit.modules.checks.code.settings.used.values import Use, Used
from paperaudit.modules.checks.code.settings.vocabulary import Term, load_vocabulary
from paperaudit.modules.core.anchors.code import cite_code
from paperaudit.modules.core.anchors.paper import LONGEST_QUOTE, PaperAnchors
from paperaudit.modules.core.config.root import Config
from paperaudit.modules.core.records.claim import SettingRow
from paperaudit.modules.core.records.evidence import CodeEvidence, PaperEvidence
from paperaudit.modules.core.records.finding import Edit, Finding
from paperaudit.modules.core.records.paper import Paper
from paperaudit.modules.core.records.repo import Repo
from paperaudit.modules.core.records.result import Result

_MOST_CITED = 12
_MOST_CONTEXT = 4
_UNLISTED = Term(weight=0.35)
_BEARS_ON_RESULTS = 0.45
_LITERAL = re.compile(r"[\d.][\d._eE+-]*")
_HOW = {
    Source.LIBRARY: "the library's default",
    Source.PARAMETER: "a function's default",
    Source.OPTION: "an option's default",
    Source.CONFIG: "a config file",
    Source.FLAG: "a command",
}


def check_settings(paper: Paper, repo: Repo, anchors: PaperAnchors, config: Config) -> Result:
    vocabulary = load_vocabulary(config.of(SettingsConfig).vocabulary, config.limits)
    stated = Stated(paper, vocabulary)
    used = Used(repo, vocabulary, config.limits, _drafts(paper, repo))
    judge = Judge(stated, used)
    rows: dict[object, SettingRow] = {}
    faults: dict[Site, list[tuple[Judgement, SettingRow]]] = defaultdict(list)
    for judgement in judge.judgements():
        item, is_fault = judgement.statement, judgement.match == "mismatch"
        shown = tuple(map(_shown, judgement.uses[:1]))
        key = judgement if is_fault else (item.name, item.value.text, item.scope, judgement.match, shown)
        if key not in rows and (item.term or (judgement.uses and not item.doubt)):
            rows[key] = _row(judgement, _quote(item, paper, anchors), repo)
        if is_fault:
            faults[judgement.uses[0].origin].append((judgement, rows[key]))
    findings = [
        _finding(sorted(group, key=lambda fault: -fault[0].support), vocabulary.settings) for group in faults.values()
    ]
    notes = [f"Settings were not read from {path}, which could not be parsed." for path in used.unread[:_MOST_CITED]]
    return Result(findings=tuple(findings), settings=tuple(rows.values()), notes=tuple(notes))


def _drafts(paper: Paper, repo: Repo) -> set[str]:
    """The paper's own source files in the repository, and any LaTeX, from which a PDF may have been made."""
    source, root = Path(paper.source), Path(repo.root).resolve()
    parts = {passage.place.path or source.name for passage in paper.passages}
    own = {(source.parent / part).resolve() for part in parts}
    return {file.path for file in repo.files if root / file.path in own or file.path.endswith(".tex")}


def _quote(statement: Statement, paper: Paper, anchors: PaperAnchors) -> PaperEvidence:
    """The passage, or of a long one the part around the value."""
    text, value = paper.passages[statement.passage].text, statement.value
    if statement.tabular or len(text.split()) <= LONGEST_QUOTE:
        return anchors.cite(statement.passage)
    start = text.rfind(" ", 0, max(value.start - 100, 0)) + 1
    return anchors.cite(statement.passage, start, f"{text} ".find(" ", min(value.end + 40, len(text))))


def _shown(use: Use) -> str:
    numbers = ", ".join(f"{number:.10g}" for number in use.numbers)
    return f"[{numbers}]" if len(use.numbers) > 1 else numbers or use.text


def _listed(texts: Iterable[str], joint: str = " or ") -> str:
    return joint.join(list(dict.fromkeys(texts))[:_MOST_CONTEXT])


def _evidence(judgement: Judgement, repo: Repo) -> tuple[CodeEvidence, ...]:
    """The lines that hold the value, then the rest of the chain and the command that leads there."""
    uses = judgement.uses
    most = _MOST_CITED if judgement.match == "mismatch" else _MOST_CONTEXT
    origins = list(dict.fromkeys((use.origin.path, use.origin.line, use.origin.end_line) for use in uses))[:most]
    chain = [(site.path, site.line, site.end_line) for use in uses for site in use.chain]
    commands = [use.run.command for use in uses[:1] if use.origin.source != Source.FLAG]
    chain += [(command.path, command.line, command.end_line) for command in commands if command]
    context = [place for place in dict.fromkeys(chain) if place not in origins][:_MOST_CONTEXT]
    return (
        *(cite_code(repo, *place) for place in origins),
        *(cite_code(repo, *place, context=True) for place in context),
    )


def _row(judgement: Judgement, quote: PaperEvidence, repo: Repo) -> SettingRow:
    statement = judgement.statement
    return SettingRow(
        name=statement.name or judgement.uses[0].site.name,
        stated=statement.value.text,
        scope=statement.scope,
        used=_listed(map(_shown, judgement.uses)),
        match=judgement.match,
        reason=judgement.reason,
        paper=quote,
        code=_evidence(judgement, repo),
    )


def _finding(faults: list[tuple[Judgement, SettingRow]], terms: Mapping[str, Term]) -> Finding:
    """One finding for all the statements that the same line contradicts."""
    (judgement, row), rows = faults[0], [row for _, row in faults]
    origin, term = judgement.uses[0].origin, terms.get(row.name, _UNLISTED)
    stated = _listed(item.stated for item in rows)
    scope = f" for {row.scope}" if row.scope and len(rows) == 1 else ""
    how = f", from {_HOW[origin.source]}" if origin.source in _HOW else ""
    quotes = list(dict.fromkeys(item.paper for item in rows))[:_MOST_CONTEXT]
    restated = term.per_device or term.opposite or row.name == "learning rate decay"
    edits = _edits(judgement, row) if stated == row.stated and not restated else ()
    suggestion = f"Look up which value the reported runs used, and correct the paper or {origin.path}."
    if edits:
        suggestion = (
            f"If the results came from this code, write {row.used} in the paper. "
            f"If not, set `{origin.name}` to {edits[1].new} in {origin.path}."
        )
    return Finding(
        check="code",
        rule="setting",
        subject=row.name,
        type="conflict",
        severity="error" if judgement.sure else "warning",
        source="rule",
        observation=f"The paper gives {row.name} as {stated}{scope}, but the code uses {row.used}{how}.",
        suggestion=suggestion,
        evidence=(*quotes, *row.code),
        edits=edits,
        weight=term.weight if judgement.sure else term.weight - 0.1,
        impact="results" if term.weight >= _BEARS_ON_RESULTS else "reimplementation",
    )


def _edits(judgement: Judgement, row: SettingRow) -> tuple[Edit, ...]:
    """Either side's mend. Only a known setting that is one plain number on both sides can be swapped without harm."""
    value, origin, term = judgement.statement.value, judgement.uses[0].origin, judgement.statement.term
    plain = value.kind == "number" and not value.percent and _LITERAL.fullmatch(origin.written)
    if not (term and plain and judgement.support) or origin.source == Source.LIBRARY or " " in row.used:
        return ()
    return (
        Edit(at=row.paper, old=value.text, new=row.used),
        Edit(at=row.code[0], old=origin.written, new=f"{Decimal(str(value.numbers[0])).normalize():f}"),
    )
