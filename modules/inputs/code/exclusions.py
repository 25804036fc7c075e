"""Which files stay out of a repository's text, and why."""

import re
from pathlib import Path, PurePosixPath

from paperaudit.modules.inputs.code.languages import CODE_LANGUAGES, language_of


def _names(text: str) -> frozenset[str]:
    return frozenset(text.split())


_TOOL_FOLDERS = _names(
    ".git .hg .svn __pycache__ .ipynb_checkpoints .mypy_cache .pytest_cache .ruff_cache .tox .idea .vscode "
    "__MACOSX .Rproj.user .quarto .DS_Store paperaudit-requests"
)
_GENERATED_FOLDER = re.compile(r"/(?:_freeze|_book|_site|site_libs|[^/]*_files/libs|[^/]*\.egg-info)$")
_DEPENDENCY_FOLDERS = frozenset({"node_modules", "site-packages", "renv", "packrat"})
_SECRET_FOLDERS = frozenset({".ssh", ".aws", ".gnupg", ".kube", ".docker", ".secrets", "secrets"})
_DATA = _names(
    "csv tsv jsonl ndjson arff dat data log out err svg eps ps pgf html htm xml css map lock vocab bpe conll "
    "conllu fasta fa smi sdf pdb obj ply off geojson graphml gml mtx edgelist smiles scss csl aux toc nav snm blg "
    "fls fdb_latexmk"
)
_BINARY = _names(
    "png jpg jpeg gif bmp tif tiff webp ico pdf zip gz tgz bz2 xz tar 7z npy npz pkl pickle pt pth ckpt "
    "safetensors h5 hdf5 mat rds rda rdata parquet feather bin so o a dll exe jar class pyc mp3 mp4 wav avi ttf "
    "otf woff woff2 xls xlsx doc docx ppt pptx onnx jls jld2 db sqlite"
)
_SECRET_NAME = re.compile(
    r"\.env(?:rc|[._-].*)?|.*\.(?:env|pem|key|p12|pfx|jks|keystore|ppk|tfvars)|id_(?:rsa|dsa|ecdsa|ed25519).*"
    r"|[._]netrc|\.(?:npmrc|pypirc|pgpass|htpasswd|git-credentials|renviron)|kaggle\.json|token(?:\.txt|\.json)?"
    r"|(?:.*[._-])?(?:secrets?|credentials?|passwords?|api[_-]?keys?|(?:access|auth|hf)[_-]?token|service[_-]?account)"
    r"(?:[._-].*)?"
)
_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY")
_LARGEST_PLAIN_TEXT = 50_000
_LONGEST_MEAN_LINE = 1_000


def is_tool_folder(name: str) -> bool:
    """Such a folder is not even listed, so that a clone and an export of it read the same."""
    return name in _TOOL_FOLDERS


def folder_reason(folder: Path) -> str | None:
    if folder.name in _SECRET_FOLDERS:
        return "secret"
    if folder.name in _DEPENDENCY_FOLDERS or (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists():
        return "installed packages"
    if _GENERATED_FOLDER.search(folder.as_posix()):
        return "generated"
    if (
        all((folder / name).exists() for name in ("audit.json", "findings.parquet"))
        or (folder / "record/audits").is_dir()
    ):
        return "an earlier audit"
    return None


def name_reason(path: str) -> str | None:
    name = PurePosixPath(path.lower())
    language = language_of(path)
    if language not in CODE_LANGUAGES and _SECRET_NAME.fullmatch(name.name):
        return "secret"
    if name.suffix[1:] in _BINARY or name.name.startswith("._"):
        return "binary"
    if name.suffix[1:] in _DATA or name.name in ("package-lock.json", "manifest.toml"):
        return "data"
    if language == "latex":
        return "LaTeX source"
    return "generated" if name.name.endswith((".min.js", ".bak", ".orig", "~")) else None


def text_reason(language: str, text: str) -> str | None:
    if "\0" in text:
        return "binary"
    if _PRIVATE_KEY.search(text):
        return "secret"
    if text.startswith("version https://git-lfs"):
        return "data"
    if language in ("text", "json") and (len(text) > _LARGEST_PLAIN_TEXT or _is_numbers(text)):
        return "data"
    if language == "javascript" and len(text) > _LONGEST_MEAN_LINE * (text.count("\n") + 1):
        return "generated"
    return None


def _is_numbers(text: str) -> bool:
    head = text[:4_000]
    return len(head) > 1_000 and sum(map(str.isdigit, head)) > sum(map(str.isalpha, head))
