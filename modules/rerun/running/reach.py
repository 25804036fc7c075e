"""Where a run with the network may connect: to public addresses, and to the hosts that the user has configured."""

import ipaddress
import socket
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

import httpx
import psutil

from paperaudit.modules.services.lookup.page import is_public

Host = tuple[str, int]
HOSTS_VARIABLE = "PAPERAUDIT_PRIVATE_HOSTS"


@dataclass(frozen=True)
class Reach:
    hosts: Collection[Host] = ()
    """Reached whatever their address."""
    sign_ins: Mapping[Host, httpx.URL] = field(default_factory=dict, repr=False)
    """Indexes that need a password. The run asks for them without it, and the gateway adds it."""
    proxies: Mapping[str, str] = field(default_factory=dict, repr=False)
    """The user's own, by scheme."""
    certificates: str | None = None
    only: Collection[Host] | None = None
    """If set, no other host is reached."""

    def address_of(self, host: str, port: int, scheme: str) -> str:
        """What to connect to. Connecting to the address that was checked leaves no room for a second DNS answer."""
        if self.only is not None and (host, port) not in self.only:
            raise PermissionError(f"{host}:{port} is no package index, and only those were granted.")
        if (host, port) in self.hosts:
            return host
        try:
            addresses = [str(found[4][0]) for found in socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)]
        except socket.gaierror:
            if self.proxy_for(host, scheme):  # behind a proxy, often only the proxy knows outside names
                return host
            raise
        if not all(is_public(address) and not _is_nearby(address) for address in addresses):
            raise PermissionError(f"{host}:{port} is a private address. If it is yours, name it in {HOSTS_VARIABLE}.")
        return min(addresses, key=lambda address: ":" in address)

    def proxy_for(self, host: str, scheme: str) -> str | None:
        exempt = [name.strip().lstrip(".") for name in self.proxies.get("no", "").split(",")]
        if any(name in ("*", host) or host.endswith(f".{name}") for name in exempt if name):
            return None
        proxy = self.proxies.get(scheme) or self.proxies.get("all")
        return f"http://{proxy}" if proxy and "://" not in proxy else proxy


def host_of(url: httpx.URL) -> Host:
    return url.host, url.port or (443 if url.scheme == "https" else 80)


def stand_in(sign_in: httpx.URL) -> str:
    """How a run addresses an index that needs a password: in plain HTTP, which gets no further than the gateway."""
    host, port = host_of(sign_in)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}{'/' if sign_in.path == '/' else '/t/-/'}"


def _is_nearby(address: str) -> bool:
    """On a campus, this machine and its neighbours have public addresses too."""
    target = ipaddress.ip_address(address)
    target = getattr(target, "ipv4_mapped", None) or target
    links = (link for links in psutil.net_if_addrs().values() for link in links)
    for link in (link for link in links if link.family in (socket.AF_INET, socket.AF_INET6)):
        own = ipaddress.ip_address(link.address.partition("%")[0])
        bits = int(ipaddress.ip_address(link.netmask)).bit_count() if link.netmask else own.max_prefixlen
        if target in ipaddress.ip_network((own, bits), strict=False):
            return True
    return False
