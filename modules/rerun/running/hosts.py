"""A network of the package indexes alone: those that are configured, and the installers' own."""

import re
import ssl
import subprocess
from contextlib import suppress
from dataclasses import replace
from functools import cache

import httpx

from paperaudit.modules.rerun.running.indexes import Access, index_access
from paperaudit.modules.rerun.running.reach import Host, host_of
from paperaudit.modules.rerun.running.workspace import installers

_ADDRESS = r"https?://[^\s\"'<>]+"
_QUESTIONS = {
    "uv": (("pip", "install", "--help"), rf"default package index \(by\s+default:\s+<({_ADDRESS})>"),
    "micromamba": (("config", "list", "--all", "--json", "--no-rc"), rf'"channel_alias": "({_ADDRESS})"'),
}
_SECONDS = 20


def indexes_only() -> Access:
    access = index_access()
    chosen = next(
        (access.variables[name] for name in ("UV_DEFAULT_INDEX", "UV_INDEX_URL") if name in access.variables), None
    )
    defaults = _defaults()
    hosts = {*access.reach.hosts, *(host_of(httpx.URL(address)) for address in defaults.values())}
    if (index := chosen or defaults.get("uv")) and host_of(httpx.URL(index)) not in access.reach.sign_ins:
        hosts |= _file_hosts(index, access.reach.certificates)
    return replace(access, reach=replace(access.reach, only=frozenset(hosts)))


@cache
def _defaults() -> dict[str, str]:
    found = {}
    for name, program in installers().items():
        arguments, pattern = _QUESTIONS[name]
        said = subprocess.run([program, *arguments], capture_output=True, text=True, env={}, check=False).stdout
        if address := re.search(pattern, said):
            found[name] = address[1]
    return found


@cache
def _file_hosts(index: str, certificates: str | None) -> frozenset[Host]:
    """An index may keep its files on another host, which its page for any package shows."""
    with suppress(httpx.HTTPError, httpx.InvalidURL, OSError):
        trusted = ssl.create_default_context(cafile=certificates)
        page = httpx.get(f"{index.rstrip('/')}/pip/", verify=trusted, timeout=_SECONDS, follow_redirects=True)
        return frozenset(host_of(httpx.URL(link)) for link in re.findall(rf"({_ADDRESS}\.whl)", page.text))
    return frozenset()
