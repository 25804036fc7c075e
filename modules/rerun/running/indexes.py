"""The user's package-index, proxy and certificate settings, for a step that was granted the network."""

import configparser
import os
import re
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from urllib.parse import unquote
from urllib.request import getproxies_environment

import httpx

from paperaudit.modules.core.text import read_text
from paperaudit.modules.rerun.running.reach import HOSTS_VARIABLE, Reach, host_of, stand_in

_CERTIFICATES = ("SSL_CERT_FILE", "SSL_CERT_DIR", "REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO")
_INDEXES = (
    *("UV_DEFAULT_INDEX", "UV_INDEX", "UV_INDEX_URL", "UV_EXTRA_INDEX_URL", "UV_FIND_LINKS", "UV_INDEX_STRATEGY"),
    *("UV_NO_INDEX", "UV_INSECURE_HOST", "UV_NATIVE_TLS", "UV_SYSTEM_CERTS", "UV_HTTP_TIMEOUT"),
    *("CONDA_CHANNEL_ALIAS", "CONDA_SSL_VERIFY", "MAMBA_SSL_VERIFY"),
)
_PIP_TO_UV = {"index-url": "UV_INDEX_URL", "extra-index-url": "UV_EXTRA_INDEX_URL", "find-links": "UV_FIND_LINKS"}
_ORIGIN = re.compile(r"""https?://[^/\s"',\]]+(?:/t/[\w-]+(?=/))?/?""")
# Comments, and the keys that hold a proxy or a password.
_NOT_PASSED = re.compile(r"(?m)(?:^|[ \t])#.*|^[\w-]*(?:prox|token|password)[\w-]*\s*[=:].*(?:\n[ \t]+.*)*")


@dataclass(frozen=True)
class Access:
    variables: dict[str, str] = field(default_factory=dict)
    files: dict[str, Path] = field(default_factory=dict)
    """Shown read-only, by their place in the sandbox."""
    settings: dict[str, str] = field(default_factory=dict)
    """The text of further files, by their place."""
    reach: Reach = field(default_factory=Reach)


def network_access() -> Access:
    """Proxies and certificates."""
    pip = _pip_settings()
    found = ({"SSL_CERT_FILE": pip["cert"]} if "cert" in pip else {}) | _chosen(*_CERTIFICATES)
    if "SSL_CERT_FILE" in found:
        found = dict.fromkeys(("REQUESTS_CA_BUNDLE", "CURL_CA_BUNDLE"), found["SSL_CERT_FILE"]) | found
    named = os.environ.get(HOSTS_VARIABLE, "").replace(",", " ").split()
    hosts = {host_of(httpx.URL(f"{scheme}://{name}")) for name in named for scheme in ("http", "https")}
    reach = Reach(hosts, proxies=getproxies_environment(), certificates=found.get("SSL_CERT_FILE"))
    return Access(found, _local([found[name] for name in _CERTIFICATES if name in found]), reach=reach)


def index_access() -> Access:
    """Those, and where packages come from, less any password.

    uv reads none of pip's settings, so they are translated.
    """
    network, pip = network_access(), _pip_settings()
    found = {f"PIP_{key.upper().replace('-', '_')}": pip[key] for key in _PIP_TO_UV if key in pip}
    found |= {name: pip[key] for key, name in _PIP_TO_UV.items() if key in pip}
    if "find-links" in pip:
        found["UV_FIND_LINKS"] = ",".join(pip["find-links"].split())
    if "extra-index-url" in pip:
        found["UV_INDEX_STRATEGY"] = "unsafe-best-match"  # pip's own rule
    found |= _chosen(*_INDEXES)
    places = [place for value in found.values() for place in re.split(r"[\s,]+", value)]
    hosts, sign_ins = set(network.reach.hosts), {}

    def without_password(origin: re.Match[str]) -> str:
        url = httpx.URL(origin[0].rstrip("/") + "/")
        hosts.add(host_of(url))
        if not url.userinfo and url.path == "/":
            return origin[0]
        sign_ins[host_of(url)] = url
        return stand_in(url)

    variables, settings = (
        {name: _ORIGIN.sub(without_password, text) for name, text in texts.items()} for texts in (found, _installers())
    )
    reach = replace(network.reach, hosts=hosts, sign_ins=sign_ins)
    return Access(network.variables | variables, network.files | _local(places), settings, reach)


def _installers() -> dict[str, str]:
    """The settings files of uv and conda, by their place in the sandbox."""
    own = {"/etc/uv/uv.toml": _config_home() / "uv/uv.toml", "/etc/conda/.condarc": Path.home() / ".condarc"}
    files = {place: file if file.is_file() else Path(place) for place, file in own.items()}
    return {place: _NOT_PASSED.sub("", read_text(file)) for place, file in files.items() if file.is_file()}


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
