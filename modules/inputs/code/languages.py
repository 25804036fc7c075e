"""What a file is, by its name."""

import re
from pathlib import PurePosixPath

_CODE = {
    "python": "py pyx pyi ipynb",
    "r": "r rnw",
    "julia": "jl",
    "matlab": "m",
    "c": "c",
    "cpp": "cc cpp cxx h hh hpp hxx",
    "cuda": "cu cuh",
    "java": "java",
    "javascript": "js mjs cjs jsx",
    "shell": "sh bash zsh slurm sbatch pbs job sub",
    "typescript": "ts tsx",
    "lua": "lua",
    "rust": "rs",
    "go": "go",
    "scala": "scala",
    "kotlin": "kt",
    "csharp": "cs",
    "swift": "swift",
    "fortran": "f f90 f95",
    "haskell": "hs",
    "ocaml": "ml",
    "perl": "pl",
    "ruby": "rb",
    "stan": "stan",
    "stata": "do ado",
    "sas": "sas",
    "spss": "sps",
    "sql": "sql",
    "lean": "lean",
    "verilog": "v sv",
    "netlogo": "nlogo",
    "wolfram": "wl wls",
    "batch": "bat cmd ps1",
}
_CONFIG = {
    "yaml": "yaml yml",
    "json": "json jsonc json5",
    "jsonnet": "jsonnet libsonnet",
    "toml": "toml",
    "gin": "gin",
    "ini": "ini cfg conf config properties",
    "prototxt": "prototxt pbtxt",
}
_OTHER = {"markdown": "md markdown rmd qmd", "make": "mk", "latex": "tex ltx bib bbl sty cls bst tikz"}
_BY_SUFFIX = {
    f".{suffix}": language for language, suffixes in (_CODE | _CONFIG | _OTHER).items() for suffix in suffixes.split()
}
_BY_NAME = {"makefile": "make", "gnumakefile": "make", "dockerfile": "docker", "snakefile": "snakemake"}
_SHEBANGS = {"python": "python", "rscript": "r", "julia": "julia", "sh": "shell"}
_SHEBANG = re.compile(r"#![^\n]{0,60}?(python|rscript|julia|sh\b)", re.IGNORECASE)

CODE_LANGUAGES = frozenset(_CODE)
CONFIG_LANGUAGES = frozenset(_CONFIG)


def language_of(path: str, text: str = "") -> str:
    name = PurePosixPath(path.lower())
    if language := _BY_SUFFIX.get(name.suffix) or _BY_NAME.get(name.name):
        return language
    shebang = _SHEBANG.match(text)
    return _SHEBANGS[shebang[1].lower()] if shebang else "text"


def is_notebook(path: str) -> bool:
    return path.lower().endswith(".ipynb")


def is_literate(path: str) -> bool:
    return path.lower().endswith((".rmd", ".qmd"))
