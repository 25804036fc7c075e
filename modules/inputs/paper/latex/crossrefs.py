"""Text with its counters, cross-references and citations. It takes two passes, as it does in LaTeX."""

import re
from collections.abc import Iterable

from paperaudit.modules.inputs.paper.builder import text_of
from paperaudit.modules.inputs.paper.latex.citations import CITE_COMMANDS, Citations
from paperaudit.modules.inputs.paper.latex.inline import Inline, Style
from paperaudit.modules.inputs.paper.latex.macros import NUMBERING
from paperaudit.modules.inputs.paper.latex.numbering import Numbering, Target, numeral
from paperaudit.modules.inputs.paper.latex.tokens import Token
from paperaudit.modules.inputs.paper.latex.tree import Cursor, source_of

_COUNTERS = ("chapter", "section", "subsection", "subsubsection", "figure", "table", "equation", "algorithm")
_NAMING = ("\\autoref", "\\Autoref", "\\cref", "\\Cref", "\\vref")
_REFERENCE = re.compile(r"\\[a-zA-Z]*ref\*?\s*\{[^{}]*\}")
_ARGUMENT = re.compile(r"(?:\{|label\s*=\s*\{?)([^{}\[\],\s\\]{1,100})(?=\s*[},\]])")


def possible_labels(tokens: Iterable[Token]) -> dict[str, Target]:
    """Packages set labels in their own ways, so only a key that the source never names again is surely undefined."""
    source = _REFERENCE.sub("", "".join(token.text for token in tokens))
    return dict.fromkeys(_ARGUMENT.findall(source), Target("", ""))


class CrossReferences(Inline):
    def __init__(self, known: dict[str, Target], citations: Citations) -> None:
        super().__init__()
        self._known, self.citations = known, citations
        self.labels: dict[str, Target] = {}
        self.cited: dict[str, None] = {}
        self.numbering = Numbering()
        self.numbered_depth = 3
        self.current = Target("Section", "")
        """What a label set now would point at."""
        self._in_format = self._other_document = False
        self.handlers |= {
            **dict.fromkeys([*_NAMING, "\\ref", "\\eqref", "\\pageref", "\\nameref", "\\subref"], self._reference),
            **dict.fromkeys(CITE_COMMANDS, self._citation),
            **dict.fromkeys(["\\arabic", "\\alph", "\\Alph", "\\roman", "\\Roman"], self._numeral),
            **dict.fromkeys([f"\\the{counter}" for counter in _COUNTERS], self._numeral),
            **dict.fromkeys(["\\setcounter", "\\addtocounter", "\\numberwithin", "\\counterwithin"], self._counter),
            "\\citeproc": lambda _, cursor, style: self.walk(cursor.arguments("dk"), style),  # Pandoc has printed it
            "\\label": self._label,
            "\\externaldocument": self._external,
            NUMBERING: self._format,
        }

    def _label(self, token: Token, cursor: Cursor, style: Style) -> None:
        self.labels[source_of(cursor.arguments("ok"))] = self.current

    def _external(self, token: Token, cursor: Cursor, style: Style) -> None:
        cursor.arguments("od")
        self._other_document = True

    def _reference(self, token: Token, cursor: Cursor, style: Style) -> None:
        source = source_of(cursor.arguments("k"))
        keys = [key.strip() for key in source.split(",")] if token.text in _NAMING else [source]
        self.put(" and ".join(self._printed(token.text, key) for key in keys), token, style)

    def _printed(self, command: str, key: str) -> str:
        if key not in self._known:
            return f"[{key}]" if self._other_document else "??"
        kind, number = self._known[key]
        if command == "\\pageref" or not number:
            return f"[{key}]"
        number = f"({number})" if command == "\\eqref" or (kind == "Equation" and "cref" in command.lower()) else number
        return f"{kind} {number}" if command in _NAMING else number

    def _citation(self, token: Token, cursor: Cursor, style: Style) -> None:
        cursor.star()
        notes = [text_of(self.captured(note)) for note in (cursor.optional(), cursor.optional()) if note is not None]
        keys = [key.strip() for key in source_of(cursor.argument()).split(",") if key.strip()]
        self.cited |= dict.fromkeys(key.lower() for key in keys)
        before, after = ["", "", *notes][-2:]
        self.put(self.citations.printed(token.text, keys, before, after), token, style)

    def _numeral(self, token: Token, cursor: Cursor, style: Style) -> None:
        form, counter = (
            ("the", token.text[4:])
            if token.text.startswith("\\the")
            else (token.text[1:], source_of(cursor.argument()))
        )
        now = self.numbering.printed(counter) if form == "the" else numeral(form, self.numbering.counts[counter])
        self.put(f"<{form} {counter}>" if self._in_format else now, token, style)

    def _format(self, token: Token, cursor: Cursor, style: Style) -> None:
        self._in_format = True
        self.numbering.formats[token.literal] = text_of(self.captured(cursor.argument()))
        self._in_format = False

    def _counter(self, token: Token, cursor: Cursor, style: Style) -> None:
        counter, value = source_of(cursor.arguments("k")), source_of(cursor.argument())
        if token.text.endswith("within"):
            self.numbering.number_within(counter, value)
        elif counter == "secnumdepth":
            self.numbered_depth = int(value) if re.fullmatch(r"\d", value) else -1 if value[:1] == "-" else 3
        elif re.fullmatch(r"-?\d{1,6}", value):
            base = self.numbering.counts[counter] if token.text == "\\addtocounter" else 0
            self.numbering.counts[counter] = base + int(value)
