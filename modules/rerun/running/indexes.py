"""The user's package-index, proxy and certificate settings, for a step that was granted the network."""

import configparser
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote

_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO")
_PROXIES = tuple(case(f"{kind}_proxy") for kind in ("http", "https", "all", "no") for case in (str.lower, str.upper))
_INDEXES = (
    *("UV_DEFAULT_INDEX", "UV_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "UV_FIND_LINKS", "UV_INDEX_STRATEGY"),
    *("UV_NO_INDEX", "UV_INSECURE_HOST", "UV_NATIVE_TLS", "UV_HTTP_TIMEOUT"),
    *("CONDA_CHANNEL_ALIAS", "CONDA_SSL_VERIFY", "MAMBA_SSL_VERIFY"),
)
_PIP_TO_UV = {"index-url": "UV_INDEX_URL", "extra-index-url": "UV_EXTRA_INDEX_URL", "find-links": "UV_FIND_LINKS"}


@dataclass(frozen=True)
class Access:
    variables: dict[str, str] = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)
    """Shown read-only, by their place in the sandbox."""


def network_access() -> Access:
    """Proxies and certificates."""
    pip = _pip_settings()
    found = ({"SSL_CERT_FILE": pip["cert"]} if "cert" in pip else {}) | _chosen(*_CERTIFICATES, *_PROXIES)
    if "SSL_CERT_FILE" in found:
        found = dict.fromkeys(("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"), found["SSL_CERT_FILE"]) | found
    return Access(found, _local([found[name] for name in _CERTIFICATES if name in found]))


def index_access() -> Access:
    """Those, and where packages come from. uv reads none of pip's settings, so they are translated."""
    network, pip = network_access(), _pip_settings()
    found = {f"PIP_{key.upper().replace('-', '_')}": pip[key] for key in _PIP_TO_UV if key in pip}
    found |= {name: pip[key] for key, name in _PIP_TO_UV.items() if key in pip}
    if "find-links" in pip:
        found["UV_FIND_LINKS"] = ",".join(pip["find-links"].split())
    if "extra-index-url" in pip:
        found["UV_INDEX_STRATEGY"] = "unsafe-best-match"  # pip's own rule
    found |= _chosen(*_INDEXES)
    places = [place for value in found.values() for place in re.split(r"[\s,]+", value)]
    settings = {"/etc/uv/uv.toml": _config_home() / "uv/uv.toml", "/etc/conda/.condarc": Path.home() / ".condarc"}
    files = {place: file if file.is_file() else Path(place) for place, file in settings.items()}
    return Access(network.variables | found, network.files | _local(places) | files)


def _chosen(*names: str) -> dict[str, str]:
    return {name: os.environ[name] for name in names if os.environ.get(name)}


def _local(places: list[str]) -> dict[str, Path]:
    """An index on disk keeps its packages in a folder beside `simple`."""
    paths = [Path(unquote(place.removeprefix("file://"))) for place in places]
    beside = [path.with_name(name) for path in paths if path.name == "simple" for name in ("files", "packages")]
    return {str(path): path for path in (*paths, *beside) if path.is_absolute() and path.name}


def _config_home() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config")


def _pip_settings() -> dict[str, str]:
    parser = configparser.RawConfigParser(strict=False)
    chosen = os.environ.get("PIP_CONFIG_FILE", "")
    usual = ("/etc/xdg/pip/pip.conf", "/etc/pip.conf", Path.home() / ".pip/pip.conf", _config_home() / "pip/pip.conf")
    for file in () if chosen == os.devnull else (*usual, chosen):
        with suppress(configparser.Error, UnicodeError):
            parser.read(file, encoding="utf-8")
    settings = {
        key.replace("_", "-"): value
        for name in ("global", "install")
        if name in parser
        for key, value in parser[name].items()
    }
    for key in (*_PIP_TO_UV, "cert"):
        settings[key] = os.environ.get(f"PIP_{key.upper().replace('-', '_')}") or settings.get(key, "")
    return {key: " ".join(value.split()) for key, value in settings.items() if value}
