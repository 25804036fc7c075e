"""Which files a command leads to, through imports, includes, configs and further scripts."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from paperaudit.modules.core.records.repo import Command, SourceFile
from paperaudit.modules.inputs.code.languages import CODE_LANGUAGES, CONFIG_LANGUAGES

_WORD = re.compile(r"[\w./+-]+")
_QUOTED = re.compile(r"""["'<]([\w./+-]+\.\w+)["'>]""")
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +import *(\([^()]*\)|[^\n#]*)|import +([^\n#]*))", re.MULTILINE)
_BY_CLASS_NAME = {"matlab": ".m", "java": ".java"}
_IMPLEMENTATIONS = (".c", ".cc", ".cpp", ".cu")


class Links:
    """Names are matched generously: to call live code dead would hide a real finding."""

    def __init__(self, files: Sequence[SourceFile]) -> None:
        self._files = {file.path: file for file in files if file.language in CODE_LANGUAGES | CONFIG_LANGUAGES}
        self._by_tail: dict[str, list[str]] = defaultdict(list)
        self._uses: dict[str, set[str]] = {}
        for path in self._files:
            parts = path.split("/")
            for start in range(len(parts)):
                self._by_tail["/".join(parts[start:])].append(path)

    def named_by(self, command: Command) -> set[str]:
        return set(self._words(command.text, command.path))

    def closure(self, start: Iterable[str]) -> set[str]:
        seen = set(start)
        waiting = list(seen)
        while waiting:
            path = waiting.pop()
            if path not in self._uses:
                self._uses[path] = set(self._used_by(self._files[path])) if path in self._files else set()
            fresh = self._uses[path] - seen
            seen |= fresh
            waiting += fresh
        return seen

    def _used_by(self, file: SourceFile) -> Iterator[str]:
        if file.language == "shell" or file.language in CONFIG_LANGUAGES:
            yield from self._words(re.sub(r"(?m)^[ \t]*#.*", "", file.text), file.path)
            return
        for name in set(_QUOTED.findall(file.text)):
            yield from self._find(name, file.path) or self._module(name, file.path)
        if file.language == "python":
            yield from self._imports(file)
        elif suffix := _BY_CLASS_NAME.get(file.language):
            for name in set(re.findall(r"\w+", file.text)):
                yield from self._find(name + suffix, file.path)
        elif file.language in ("c", "cpp", "cuda"):
            stem = posixpath.splitext(posixpath.basename(file.path))[0]
            for suffix in _IMPLEMENTATIONS:
                yield from self._find(stem + suffix, file.path)

    def _words(self, text: str, origin: str) -> Iterator[str]:
        for word in set(_WORD.findall(text)):
            yield from self._find(word, origin) or self._module(word, origin) or self._find(f"{word}.yaml", origin)
            yield from self._find(f"{word.replace('.', '/')}/__main__.py", origin)

    def _imports(self, file: SourceFile) -> Iterator[str]:
        for package, names, modules in _IMPORT.findall(file.text):
            for name in re.findall(r"(?:^|[,(])\s*([\w.]+|\*)", re.sub(r"#.*", "", names or modules)):
                dotted = f"{package.removesuffix('.')}.{name}" if package else name
                dots = len(dotted) - len(dotted.lstrip("."))
                yield from self._module(dotted[dots:], file.path, "../" * max(dots - 1, 0))

    def _module(self, dotted: str, origin: str, up: str = "") -> list[str]:
        """The module or object with this dotted name, and the packages above it."""
        parts = dotted.split(".")[:12]
        stems = [up + "/".join(parts[:end]) for end in range(1, len(parts) + 1)]
        return [path for stem in stems for end in (".py", "/__init__.py") for path in self._find(stem + end, origin)]

    def _find(self, name: str, origin: str) -> list[str]:
        """The file beside the one that names it, or else the nearest ones whose path ends so."""
        if name.rpartition("/")[2] not in self._by_tail:
            return []
        if "." not in name:
            return [name] if name in self._files else []
        beside = posixpath.normpath(posixpath.join(posixpath.dirname(origin), name))
        if beside in self._files:
            return [beside]
        found = self._by_tail.get(re.sub(r"^(?:\.{0,2}/)+", "", name), [])
        nearness = {path: (len(posixpath.commonpath([path, origin])), -path.count("/")) for path in found}
        best = max(nearness.values(), default=None)
        return [path for path in found if nearness[path] == best]
