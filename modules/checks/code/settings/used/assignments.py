"""Sites in any language that writes `name = value`: R, MATLAB, Julia, C++, gin, TOML, INI."""

import re
from collections.abc import Iterator

from paperaudit.modules.checks.code.settings.used.site import Site, Source
from paperaudit.modules.core.records.repo import SourceFile
from paperaudit.modules.inputs.code.languages import CONFIG_LANGUAGES

_COMMENTS = dict.fromkeys(("r", "julia", "toml", "gin", "ini", "prototxt", "perl", "ruby"), "#[^\n]*") | {
    "matlab": r"%\{(?s:.*?)(?:%\}|\Z)|%[^\n]*",
    "lua": "--[^\n]*",
    "fortran": "![^\n]*",
}
_SLASHED = r"//[^\n]*|/\*(?s:.*?)(?:\*/|\Z)"
_VALUE = r"""(?P<value>(?:[^,;()\[\]{}\n]|[(\[{][^()\[\]{}]{0,400}[)\]}]){1,400})"""
_NAME = r"(?P<name>[A-Za-z_][\w.$/-]{0,80}+)"
_ASSIGNMENT = re.compile(rf"(?:(?<![\w.$])|#define ){_NAME}(?:::\w+)?[ \t]*(?:<-|:?=(?![=>]))[ \t]*(?={_VALUE})")
_KEYED = re.compile(rf"^[ \t]*{_NAME}[ \t]*:[ \t]*{_VALUE}", re.MULTILINE)
_DEFINED = re.compile(rf"^#define {_NAME}[ \t]+{_VALUE}", re.MULTILINE)
_PAIRED = re.compile(rf"[(,]\s*'{_NAME}'\s*,\s*(?=[\d.]){_VALUE}")
_LOOP = re.compile(r"\bfor[ (]+(?P<name>\w+) *(?:in|=) *1:(?P<value>[\w.$]+)")
_SECTION = re.compile(r"\[+([\w. -]+)\]+\s*$")
_DEFINITION = re.compile(r"\bfunction\b[\w. ]*\([^)]*$")


def read_assignments(file: SourceFile) -> Iterator[Site]:
    comment = re.compile(rf'"[^"\n]*"|({_COMMENTS.get(file.language, _SLASHED)})')
    code = comment.sub(lambda match: re.sub(".", " ", match[0]) if match[1] else match[0], file.text)
    is_config = file.language in CONFIG_LANGUAGES or file.language == "text"
    patterns = [_ASSIGNMENT, _KEYED] if is_config else [_ASSIGNMENT, _DEFINED, _PAIRED, _LOOP]
    sections = _sections(file)
    for pattern in patterns:
        line, counted = 1, 0
        for match in pattern.finditer(code):
            line, counted = line + code.count("\n", counted, match.start("value")), match.start("value")
            before = code[max(match.start("name") - 200, 0) : match.start("name")]
            lead = before.rpartition("\n")[2]
            if not is_config and lead.count('"') % 2:  # inside a string, such as a figure's caption
                continue
            owner, name = _split(match["name"], file.language)
            value = match["value"].strip().replace("$", ".")
            source = Source.CONFIG if is_config else _source(before, lead, owner)
            if is_config:
                value = value.removeprefix("%")  # a gin macro
            note = file.lines[line - 1][len(lead) + len(match[0]) + len(match["value"]) :][:200]
            yield Site(
                f"n_{name}" if pattern is _LOOP else name,
                value,
                source,
                file.path,
                line,
                line + value.count("\n"),
                owner or (sections[line - 1] if is_config else _callee(lead)),
                note=note if re.match(r"[;,\s]*(?:#|%|//)", note) else "",
            )


def _split(name: str, language: str) -> tuple[str, str]:
    """The object and its field. In R a dot is part of a name."""
    owner, _, last = (name.replace(".", "_") if language == "r" else name).replace("$", ".").rpartition(".")
    return owner, last


def _source(before: str, lead: str, owner: str) -> Source:
    if _DEFINITION.search(before):
        return Source.PARAMETER
    if lead.count("(") > lead.count(")") or before.rstrip().endswith((",", "(")):
        return Source.ARGUMENT
    return Source.FIELD if owner else Source.VARIABLE


def _callee(lead: str) -> str:
    match = re.search(r"(\w+)\([^()]*$", lead)
    return match[1] if match else ""


def _sections(file: SourceFile) -> list[str]:
    """For each line, the `[section]` that it is in."""
    sections = [""]
    for line in file.lines:
        heading = _SECTION.match(line)
        sections.append(heading[1] if heading else sections[-1])
    return sections[1:]
