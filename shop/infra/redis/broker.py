"""Say a Redis URL the way Celery wants to hear it."""

import ssl
from typing import Any
from urllib.parse import quote

from .tls import tls_options
from .urls import RedisUrl


def broker_url(url: RedisUrl) -> str:
    scheme = "sentinel" if url.topology == "sentinel" else "redis"
    username, password = (quote(url.login.get(part, ""), safe="") for part in ("username", "password"))
    login = f"{username}:{password}@" if url.login else ""
    hosts = [f"[{host}]:{port}" if ":" in host else f"{host}:{port}" for host, port in url.hosts]
    return ";".join(f"{scheme}://{login}{host}/{url.database}" for host in hosts)


def broker_tls(url: RedisUrl) -> dict[str, Any] | None:
    if not url.tls:
        return None
    wanted = ssl.CERT_NONE if url.tls["ssl_cert_reqs"] == "none" else ssl.CERT_REQUIRED
    return tls_options(url) | {"ssl_cert_reqs": wanted}


def broker_options(url: RedisUrl, *, timeout: float, pool_size: int) -> dict[str, Any]:
    timeouts = {"socket_timeout": timeout, "socket_connect_timeout": timeout}
    options: dict[str, Any] = {**timeouts, "socket_keepalive": True, "max_connections": pool_size}
    if url.topology == "sentinel":
        tls = {"ssl": True, **tls_options(url)} if url.tls else {}
        options |= {"master_name": url.service, "sentinel_kwargs": timeouts | url.sentinel_login | tls}
    return options
