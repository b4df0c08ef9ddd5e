"""A URL alone says whether Redis is one server, Sentinel or a Cluster, and how to sign in to it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

SCHEMES = [f"{base}{suffix}" for suffix in ("", "+sentinel", "+cluster") for base in ("redis", "rediss")]
TLS_FILES = ("ssl_ca_certs", "ssl_certfile", "ssl_keyfile")
TLS_CHOICES: dict[str, dict[str, Any]] = {
    "ssl_cert_reqs": {"required": "required", "none": "none"},
    "ssl_check_hostname": {"true": True, "false": False},
}


class BadRedisUrl(ValueError):
    """The message completes "It must be …". It never quotes the URL, any part of which could be a password."""


@dataclass(frozen=True)
class RedisUrl:
    topology: str  # single, sentinel or cluster
    hosts: list[tuple[str, int]]
    service: str  # The name by which the Sentinels know the primary.
    database: int
    # These three are redis-py's keyword arguments. Without TLS, `tls` is empty.
    login: dict[str, str] = field(repr=False)
    sentinel_login: dict[str, str] = field(repr=False)
    tls: dict[str, Any]

    def shares_database_with(self, other: "RedisUrl") -> bool:
        same_place = (self.service, self.database) == (other.service, other.database)
        return same_place and not self._servers().isdisjoint(other._servers())

    def _servers(self) -> set[tuple[str, int]]:
        return {("localhost" if host in ("127.0.0.1", "::1") else host, port) for host, port in self.hosts}


def parse_url(url: str) -> RedisUrl:
    scheme, _, rest = url.partition("://")
    if scheme not in SCHEMES:
        raise BadRedisUrl(f"a URL that starts with one of {', '.join(f'{each}://' for each in SCHEMES)}")
    base, _, suffix = scheme.partition("+")
    topology = suffix or "single"
    rest, _, query = rest.partition("?")
    authority, _, path = rest.partition("/")
    userinfo, _, hosts = authority.rpartition("@")
    username, _, password = map(unquote, userinfo.partition(":"))
    options = {name: unquote(value) for name, _, value in (pair.partition("=") for pair in query.split("&") if pair)}

    addresses = _addresses(hosts, topology)
    service, database = _place(path, topology)
    sentinel_login = {}
    if topology == "sentinel":
        sentinel_login = _login(options.pop("sentinel_username", ""), options.pop("sentinel_password", ""))
    tls = _take_tls(options) if base == "rediss" else {}
    if options:
        raise BadRedisUrl(
            f"a URL with no options but {', '.join([*TLS_FILES, *TLS_CHOICES])} (for rediss) "
            "and sentinel_username, sentinel_password (for Sentinel)"
        )
    return RedisUrl(topology, addresses, service, database, _login(username, password), sentinel_login, tls)


def _addresses(hosts: str, topology: str) -> list[tuple[str, int]]:
    bad = BadRedisUrl("a URL that names each server as host or host:port, with any password percent-encoded")
    try:
        parts = [urlsplit(f"//{host}") for host in hosts.split(",")]
        addresses = [(part.hostname or "", part.port) for part in parts]
    except ValueError:
        raise bad from None
    if any(not host or port == 0 for host, port in addresses):
        raise bad
    if topology == "single" and len(addresses) > 1:
        raise BadRedisUrl("a URL with one host, unless it starts with redis+sentinel:// or redis+cluster://")
    return [(host, port or (26379 if topology == "sentinel" else 6379)) for host, port in addresses]


def _place(path: str, topology: str) -> tuple[str, int]:
    service, database = "", path.rstrip("/")
    if topology == "sentinel":
        service, _, database = database.partition("/")
        if not service or (service.isdigit() and not database):
            raise BadRedisUrl("a URL that names the primary, as in redis+sentinel://host1,host2,host3/primary/0")
    if database and not (database.isascii() and database.isdigit()):
        raise BadRedisUrl("a URL that ends in a database's number, with any password percent-encoded")
    if topology == "cluster" and int(database or 0):
        raise BadRedisUrl("a URL with no database's number, since a Cluster has only one")
    return unquote(service), int(database or 0)


def _login(username: str, password: str) -> dict[str, str]:
    return {name: value for name, value in (("username", username), ("password", password)) if value}


def _take_tls(options: dict[str, str]) -> dict[str, Any]:
    tls: dict[str, Any] = {name: options.pop(name) for name in TLS_FILES if name in options}
    for name, path in tls.items():
        if not Path(path).is_file():
            raise BadRedisUrl(f"a URL whose {name} is a file that exists")
    for name, choices in TLS_CHOICES.items():
        chosen = options.pop(name, next(iter(choices))).lower()
        if chosen not in choices:
            raise BadRedisUrl(f"a URL whose {name} is {' or '.join(choices)}")
        tls[name] = choices[chosen]
    tls["ssl_check_hostname"] &= tls["ssl_cert_reqs"] == "required"
    return tls
