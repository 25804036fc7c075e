"""Labels and what a reference to one prints, as Quarto, bookdown and pandoc-crossref write them."""

import re
from collections import Counter

from paperaudit.modules.inputs.paper.latex.numbering import Target

_KINDS = {
    **{"fig": "Figure", "tbl": "Table", "tab": "Table", "eq": "Equation", "sec": "Section", "lst": "Listing"},
    **{"thm": "Theorem", "lem": "Lemma", "cor": "Corollary", "prp": "Proposition", "cnj": "Conjecture"},
    **{"def": "Definition", "exm": "Example", "exr": "Exercise", "rem": "Remark", "sol": "Solution"},
    **{"alg": "Algorithm", "apx": "Appendix", "nte": "Note", "tip": "Tip", "wrn": "Warning"},
}
_USE = re.compile(r"@ref\([^()]*\)|(?<!\w)@[\w:.-]+|\\[a-zA-Z]*ref\{[^{}]*\}")


def kind_of(label: str) -> str | None:
    prefix = re.match(r"([A-Za-z]+)[-:]", label)
    return _KINDS.get(prefix[1].lower()) if prefix else None


class Labels:
    def __init__(self, source: str, is_whole: bool) -> None:
        """Unless the source `is_whole`, a label may be set in a file that was not read."""
        self._names = set(re.findall(r"\w[\w.-]*\w|\w", _USE.sub(" ", source).lower()))
        self._is_whole = is_whole
        self._targets: dict[str, Target] = {}
        self._counts: Counter[str] = Counter()
        self._sections: list[int] = []

    def restart(self) -> None:
        """For the second pass, which knows the labels that lie ahead."""
        self._counts, self._sections = Counter(), []

    def step(self, kind: str, *labels: str) -> str:
        self._counts[kind] += 1
        self._targets |= dict.fromkeys(map(str.lower, labels), Target(kind, str(self._counts[kind])))
        return str(self._counts[kind])

    def section(self, level: int, label: str) -> None:
        *above, own = [*self._sections, *[0] * level][:level]
        self._sections = [*above, own + 1]
        self._targets[label.lower()] = Target("Section", ".".join(str(count) for count in self._sections if count))

    def panel(self, label: str, parent: str) -> None:
        self._targets[label.lower()] = self._targets[parent.lower()]

    def is_label(self, key: str) -> bool:
        """Whether `@key` is no citation. A project can add kinds of its own, such as `suppfig-`."""
        return bool(kind_of(key)) or key.lower() in self._targets or ("-" in key and key.lower() in self._names)

    def printed(self, key: str, named: bool, may_accuse: bool = True) -> str:
        """Code can set a label too, so only one that the source never names again is surely unset."""
        label = key.lower()
        whole = re.sub(r"-\d+$", "", label)  # the second plot of a chunk
        if target := self._targets.get(label) or self._targets.get(whole):
            return f"{target.kind} {target.number}" if named else target.number
        name = label.rpartition(":")[2]
        is_named = not self._names.isdisjoint((name, re.sub(r"-?\d+$", "", name)))
        if self._is_whole and may_accuse and not is_named:
            return f"?@{key}"
        return f"{kind_of(key) or ''} [{key}]".lstrip() if named else f"[{key}]"
