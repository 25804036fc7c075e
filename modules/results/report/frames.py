"""A finding for a person at a terminal: in colour, with each quote in its line."""

from collections.abc import Iterator
from textwrap import dedent

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from paperaudit.modules.core.anchors.paper import PaperAnchors
from paperaudit.modules.core.records.bundle import Bundle
from paperaudit.modules.core.records.evidence import CodeEvidence, Evidence, LogEvidence, PaperEvidence
from paperaudit.modules.core.records.finding import Finding
from paperaudit.modules.results.report import compiler, wording
from paperaudit.modules.results.report.locations import Locations

_WIDEST = 110
_GUTTER = 7
_MOST_LINES = 6
_AROUND = 90
_TONES = {"error": "bold red", "warning": "bold yellow"}


class Frames:
    """Colour is rich's choice, so `NO_COLOR` and `FORCE_COLOR` hold."""

    def __init__(self, bundle: Bundle, locations: Locations | None = None) -> None:
        self._paper, self._anchors, self._locations = bundle.paper, PaperAnchors(bundle.paper), locations
        self._console = Console(soft_wrap=True)
        self._width = max(min(self._console.width, _WIDEST), 30)

    def show(self, finding: Finding) -> None:
        tone = _TONES[finding.severity]
        label = f"[{finding.check}/{finding.rule} {finding.id}] {wording.bearing(finding)}"
        lines = [Text.assemble((finding.severity, tone), " ", (wording.one_line(label), "dim"))]
        lines += self._wrapped(Text(wording.one_line(finding.observation), "bold"), self._width)
        for item in finding.evidence:
            if not getattr(item, "role", None):
                lines += self._frame(finding, item, tone)
        fix = Text.assemble(("fix: ", "bold cyan"), wording.one_line(finding.suggestion))
        self._console.print(Text("\n").join([*lines, *self._wrapped(fix, self._width)]), end="\n\n")

    def _frame(self, finding: Finding, item: Evidence, tone: str) -> Iterator[Text]:
        place = compiler.where(item, self._locations) if self._locations else wording.place(item)
        yield Text.assemble(("--> ".rjust(_GUTTER + 1), "blue"), wording.one_line(place))
        lines = self._quoted(finding, item, tone)
        first = getattr(item, "line", None)
        for offset, line in enumerate(lines[:_MOST_LINES]):
            for position, part in enumerate(self._wrapped(line, self._width - _GUTTER - 1)):
                yield _margin(first + offset if first and not position else "") + part
                for span in (span for span in part.spans if part.plain[span.start : span.end].strip()):
                    before, under = part.plain[: span.start], part.plain[span.start : span.end]
                    yield _margin("") + Text(" " * cell_len(before) + "^" * cell_len(under), tone)
        if len(lines) > _MOST_LINES:
            yield _margin("") + Text(f"({wording.counted(len(lines) - _MOST_LINES, 'more line')})", "dim")

    def _quoted(self, finding: Finding, item: Evidence, tone: str) -> list[Text]:
        """The words at issue have the tone, unless they are all that is shown."""
        quote, before, after = wording.quote(item), "", ""
        if isinstance(item, CodeEvidence | LogEvidence):
            quote = dedent(wording.visible(quote).expandtabs(4))
        else:
            quote = wording.one_line(quote)
        if isinstance(item, PaperEvidence) and len(pieces := self._anchors.pieces_of(item)) == 1:
            index, start, end = pieces[0]
            passage = self._paper.passages[index].text
            before = passage[:start] if start <= _AROUND else f"…{passage[start - _AROUND : start]}"
            after = passage[end:] if len(passage) - end <= _AROUND else f"{passage[end : end + _AROUND]}…"
        marked = Text(quote)
        words = [edit.old for edit in finding.edits if edit.at == item and edit.old and quote.count(edit.old) == 1]
        if words:
            marked.highlight_words(words[:1], tone)
        elif before or after:
            marked.stylize(tone)
        line = Text.assemble(wording.visible(before), marked, wording.visible(after))
        return [Text(part) for part in quote.splitlines()] if "\n" in quote else [line] * bool(quote)

    def _wrapped(self, text: Text, width: int) -> list[Text]:
        lines = list(text.wrap(self._console, width))
        for line in lines:
            line.rstrip()
        return lines


def _margin(number: int | str) -> Text:
    return Text.assemble((f"{number} | ".rjust(_GUTTER + 1), "blue"))
