"""A document's title, sections, paragraphs, theorems, listings and references."""

import re

from paperaudit.modules.core.records.paper import Section
from paperaudit.modules.inputs.paper.builder import Piece, text_of
from paperaudit.modules.inputs.paper.headings import is_references, named_part
from paperaudit.modules.inputs.paper.latex.bibliography import Work
from paperaudit.modules.inputs.paper.latex.citations import Citations
from paperaudit.modules.inputs.paper.latex.floats import Floats
from paperaudit.modules.inputs.paper.latex.inline import Style, body_of
from paperaudit.modules.inputs.paper.latex.numbering import Target
from paperaudit.modules.inputs.paper.latex.tokens import LISTING, PAR, Token
from paperaudit.modules.inputs.paper.latex.tree import BRACES, MATHS, Cursor, Group, Node, is_token, source_of, split
from paperaudit.modules.inputs.paper.latex.vocabulary import commands
from paperaudit.modules.inputs.paper.references import parse_reference

_LEVELS = ("chapter", "section", "subsection", "subsubsection")
_TITLES = ("\\title", "\\icmltitle", "\\aistatstitle", "\\mlsystitle", "\\Title")
_BYLINES = commands(
    "author icmlauthor aistatsauthor affiliation affil address institute email keywords icmlaffiliation "
    "icmlcorrespondingauthor"
)
_NAMED = {
    "abstract": "Abstract",
    **dict.fromkeys(["ack", "acks", "acknowledgments", "acknowledgements"], "Acknowledgements"),
}
_THEOREMS = "theorem lemma proposition corollary definition remark example assumption"
_STEPS = {
    **dict.fromkeys(["state", "statex", "endfor", "endif", "endwhile", "endfunction", "endprocedure", "endloop"], ""),
    **{
        word: f"{word} "
        for word in ("for", "while", "if", "else", "repeat", "until", "return", "function", "procedure")
    },
    **{"forall": "for all ", "foreach": "for each ", "elsif": "else if ", "comment": "▷ "},
    **{"require": "Require: ", "ensure": "Ensure: ", "kwin": "Input: ", "kwout": "Output: "},
}
_PARAGRAPHS = (
    "itemize",
    "enumerate",
    "description",
    "center",
    "quote",
    "quotation",
    "minipage",
    "algorithmic",
    "proof",
)


class Document(Floats):
    def __init__(self, known: dict[str, Target], citations: Citations, has_chapters: bool) -> None:
        super().__init__(known, citations)
        self.items: list[Work] = []
        """The entries of a `thebibliography` environment."""
        self._levels = _LEVELS if has_chapters else _LEVELS[1:]
        self._theorems = {name: (name, name.capitalize()) for name in _THEOREMS.split()}
        self._in_appendix = self._in_enumeration = False
        if has_chapters:
            for counter in ("section", "figure", "table", "equation"):
                self.numbering.number_within(counter, "chapter")
        steps = [f"\\{form}" for word in _STEPS for form in (word.upper(), word.capitalize())]
        self.handlers |= {
            **dict.fromkeys([f"\\{level}" for level in self._levels], self._heading),
            **dict.fromkeys(["\\paragraph", "\\subparagraph"], self._run_in_heading),
            **dict.fromkeys([*_TITLES, *_BYLINES], self._front_matter),
            **dict.fromkeys(["\\footnote", "\\footnotetext", "\\thanks", "\\tablefootnote"], self._footnote),
            **dict.fromkeys(
                [*steps, "\\ForAll", "\\ForEach", "\\ElsIf", "\\EndFor", "\\EndIf", "\\KwIn", "\\KwOut"], self._step
            ),
            **dict.fromkeys(["\\appendix", "\\appendices"], lambda *_: self._start_appendix()),
            PAR: lambda *_: self.end_paragraph(),
            LISTING: self._listing,
            "\\item": self._item,
            "\\abstract": lambda token, cursor, style: self.group(Group("abstract", token, cursor.argument()), style),
            "\\newtheorem": self._new_theorem,
            "\\printbibliography": self._bibliography,
        }

    def typeset(self, nodes: list[Node]) -> None:
        """The preamble prints nothing, but holds the title and sets up numbering."""
        body = next((at for at, node in enumerate(nodes) if isinstance(node, Group) and node.name == "document"), None)
        if body is not None:
            self.captured(nodes[:body])
        self.walk(nodes if body is None else nodes[body : body + 1], Style())
        self.end_paragraph()

    def group(self, group: Group, style: Style) -> None:
        name, outer = group.name.rstrip("*"), self.current
        if name in (BRACES, MATHS):
            super().group(group, style)
            return
        if name == "thebibliography":
            self._items(group)
        elif name == "CSLReferences":
            self._printed_items(group)
        elif name in self._theorems:
            self._theorem(group, style)
        elif name in _NAMED or name in _PARAGRAPHS:
            self._block(group, style)
        else:
            if name in ("appendix", "appendices"):
                self._start_appendix()
            super().group(group, style)
        if name in self._theorems or name == "enumerate":
            self.current = outer

    def _block(self, group: Group, style: Style) -> None:
        self.end_paragraph()
        if group.name in _NAMED:
            self._named_section(_NAMED[group.name], group.at)
        outer = self._in_enumeration, self.numbering.counts["item"]
        self._in_enumeration, self.numbering.counts["item"] = group.name == "enumerate", 0
        self.put("Proof. " if group.name == "proof" else "", group.at, style)
        self.walk(body_of(group), style)
        self._in_enumeration, self.numbering.counts["item"] = outer
        self.end_paragraph()
        self.paper.marker = ""

    def _named_section(self, title: str, at: Token) -> None:
        self.end_paragraph()
        if not self.paper.sections or self.paper.sections[-1].title.lower() != title.lower():
            self.paper.heading([Piece(title, at.path, at.line)], Section(title=title))

    def _heading(self, token: Token, cursor: Cursor, style: Style) -> None:
        self.end_paragraph()
        level, number = self._levels.index(token.text[1:]) + 1, ""
        if not cursor.star():
            is_numbered = _LEVELS.index(token.text[1:]) <= self.numbered_depth
            number = self.numbering.step(token.text[1:]) if is_numbered else ""
            self.current = Target("Appendix" if self._in_appendix else "Section", number)
        pieces = self.captured(cursor.arguments("ok"))
        if not number and named_part(text_of(pieces)) == "back":  # often set as a small heading
            level = 1
        section = Section(
            title=text_of(pieces), number=number, level=level, part="appendix" if self._in_appendix else "body"
        )
        self.paper.heading([Piece(f"{number} ", token.path, token.line), *pieces], section)

    def _start_appendix(self) -> None:
        if self.depth:  # merely named, as in the preamble
            return
        self._in_appendix = True
        self.numbering.counts[self._levels[0]] = 0
        self.numbering.formats[self._levels[0]] = f"<Alph {self._levels[0]}>"

    def _run_in_heading(self, token: Token, cursor: Cursor, style: Style) -> None:
        self.end_paragraph()
        self.walk(cursor.arguments("ok"), style)
        self.end_paragraph()

    def _front_matter(self, token: Token, cursor: Cursor, style: Style) -> None:
        signature = {"\\icmlauthor": "kd", "\\icmlaffiliation": "dk", "\\icmlcorrespondingauthor": "kd"}
        pieces = self.captured(cursor.arguments(signature.get(token.text, "ok")))
        is_title = token.text in _TITLES and not self.paper.title
        self.paper.title = text_of(pieces) if is_title else self.paper.title
        self.paper.add(pieces, "title" if is_title else "other")

    def _footnote(self, token: Token, cursor: Cursor, style: Style) -> None:
        pieces = self.captured(cursor.arguments("ok"), style._replace(maths=False))
        self.footnotes.append(pieces)

    def _item(self, token: Token, cursor: Cursor, style: Style) -> None:
        self.end_paragraph()
        if self._in_enumeration:
            self.current = Target("Item", self.numbering.step("item"))
        label = cursor.optional()
        if not self.depth and label is None:
            self.paper.marker = f"{self.current.number}." if self._in_enumeration else "•"
        self.walk(label or [], style)
        self.put(" ", token, style)

    def _step(self, token: Token, cursor: Cursor, style: Style) -> None:
        if token.text.lower() != "\\comment":
            self.end_paragraph()
        self.put(" " + _STEPS[token.text[1:].lower()], token, style)

    def _listing(self, token: Token, cursor: Cursor, style: Style) -> None:
        self.end_paragraph()
        options = re.match(r"\s*\[(?:[^\[\]]|\[[^\[\]]*\])*\](?:\{\w+\})?|\{\w+\}|", token.literal)
        head = options[0] if options and ("=" in options[0] or "{" in options[0]) else ""
        number = self.numbering.step("listing") if "caption" in head else ""
        if label := re.search(r"label\s*=\s*\{?([^,{}\]\s]+)", head):
            self.labels[label[1]] = Target("Listing", number)
        for line, text in enumerate(token.literal[len(head) :].split("\n"), token.line + head.count("\n")):
            self.paper.add([Piece(text, token.path, line)], "other")

    def _new_theorem(self, token: Token, cursor: Cursor, style: Style) -> None:
        unnumbered = cursor.star()
        name, shared = source_of(cursor.argument()), source_of(cursor.optional())
        title, within = text_of(self.captured(cursor.argument())), source_of(cursor.optional())
        self._theorems[name.rstrip("*")] = ("" if unnumbered else shared or name, title)
        if within:
            self.numbering.number_within(name, within)

    def _theorem(self, group: Group, style: Style) -> None:
        self.end_paragraph()
        counter, title = self._theorems[group.name.rstrip("*")]
        self.current = Target(title, self.numbering.step(counter) if counter and group.name[-1] != "*" else "")
        cursor = Cursor(group.children)
        note = text_of(self.captured(cursor.optional()))
        self.put(f"{title} {self.current.number}".strip() + (f" ({note}). " if note else ". "), group.at, style)
        self.walk(cursor.rest(), style)
        self.end_paragraph()

    def _items(self, group: Group) -> None:
        for nodes in split(body_of(group), "\\bibitem")[1:]:
            cursor = Cursor(nodes)
            label = re.match(r"(.+?)\s*\((\d{4})", text_of(self.captured(cursor.optional())))
            key = source_of(cursor.argument())
            pieces = self.captured(cursor.rest())
            reference = parse_reference(text_of(pieces))
            if label:
                reference = reference.model_copy(update={"year": int(label[2])})
            self.items.append(Work(key, pieces, reference, [label[1]] if label else []))
        self._print_works(group.at)

    def _printed_items(self, group: Group) -> None:
        """Pandoc's list, with a paragraph for each work."""
        self._references_section(group.at)
        for nodes in split(body_of(group), PAR):
            cursor = Cursor(split(nodes, "\\bibitem")[-1])
            cursor.arguments("od" if any(is_token(node, "\\bibitem") for node in nodes) else "")
            if text := text_of(pieces := self.captured(cursor.rest())):
                self.paper.reference(pieces, parse_reference(text))

    def _references_section(self, at: Token) -> None:
        self.end_paragraph()
        if not (self.paper.sections and is_references(self.paper.sections[-1].title)):
            self._named_section("References", at)

    def _bibliography(self, token: Token, cursor: Cursor, style: Style) -> None:
        cursor.optional()
        self._print_works(token)

    def _print_works(self, at: Token) -> None:
        if not self.citations.works or any(passage.kind == "reference" for passage in self.paper.passages):
            return
        self._references_section(at)
        for number, work in enumerate(self.citations.works, 1):
            mark = f"[{number}] " if self.citations.numeric else ""
            pieces = [*(piece._replace(text=mark) for piece in work.pieces[:1]), *work.pieces]
            label = str(number) if mark else work.key
            self.paper.reference(pieces, work.reference.model_copy(update={"label": label, "text": text_of(pieces)}))
