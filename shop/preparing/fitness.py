"""Whether PostgreSQL and Redis are what the shop relies on. `prepare` asks before it changes anything."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

import psycopg
from django.conf import settings
from django.core import checks
from django.db import connection
from redis import ResponseError

from shop.infra.database.poolers import shares_sessions
from shop.infra.redis.clients import REDIS_ERRORS, client_for, servers_of
from shop.infra.redis.urls import parse_url

LEAST_POSTGRES = 15  # Django's least, and the first with NULLS NOT DISTINCT.
LEAST_REDIS = (6, 2)  # For SET with PXAT.


def check_servers() -> list[checks.CheckMessage]:
    roles = defaultdict(list)
    for name in ("REDIS_STATE_URL", "REDIS_LOCK_URL", "REDIS_BROKER_URL", "REDIS_CACHE_URL"):
        roles[getattr(settings, name)].append(name.split("_")[1].lower())
    return [*_postgres(), *(found for url, names in roles.items() for found in _redis(url, names))]


def _postgres() -> Iterator[checks.CheckMessage]:
    options = connection.get_connection_params()
    try:
        # Not Django's connection, whose pool would hide the reason for a failure.
        with psycopg.connect(**options, autocommit=True) as direct:
            major, encoding = direct.info.server_version // 10_000, direct.execute("SHOW server_encoding").fetchall()
        is_pooled = shares_sessions(options)
    except psycopg.Error as error:
        yield checks.Error(f"PostgreSQL cannot be used: {error}", hint=_hint_for(error))
        return
    if major < LEAST_POSTGRES:
        yield checks.Error(f"PostgreSQL is version {major}, and the shop needs {LEAST_POSTGRES} or newer.")
    if encoding != [("UTF8",)]:
        yield checks.Error(
            f"The database's encoding is {encoding[0][0]}, and the shop needs UTF-8.",
            hint="Make it with: createdb --encoding=UTF8 --locale=C.UTF-8 --template=template0",
        )
    if is_pooled:
        yield checks.Warning(
            "DATABASE_URL leads to a pooler such as PgBouncer, where a migration can leave the shop without timeouts.",
            hint="Give `prepare` the address of PostgreSQL itself.",
        )


def _hint_for(error: psycopg.Error) -> str | None:
    if "does not support SSL" in str(error):
        return "A database on another host gets TLS. On a network that you trust, add ?sslmode=disable to DATABASE_URL."
    return None


def _redis(url: str, roles: list[str]) -> Iterator[checks.CheckMessage]:
    name, is_only_cache = f"The Redis for {', '.join(roles)}", roles == ["cache"]
    try:
        reports: list[Any] = [server.info() for server in servers_of(client_for(url))]
    except ResponseError as error:  # A provider may forbid INFO.
        yield checks.Warning(f"{name} would not tell its version and eviction policy: {error}")
        return
    except REDIS_ERRORS as error:
        yield (checks.Warning if is_only_cache else checks.Error)(f"{name} cannot be used: {error}")
        return
    for report in reports:
        version, policy = str(report.get("redis_version", "")), report.get("maxmemory_policy", "noeviction")
        if version and tuple(map(int, version.split(".")[:2])) < LEAST_REDIS:
            least = ".".join(map(str, LEAST_REDIS))
            yield checks.Error(f"{name} is version {version}, and the shop needs {least} or newer.")
        if policy != "noeviction" and not is_only_cache:
            yield checks.Error(
                f"{name} evicts keys: its maxmemory-policy is {policy}. It would drop sessions, locks and places.",
                hint="Set it to noeviction. Only a server that has nothing but REDIS_CACHE_URL may evict.",
            )
        if report.get("role") == "slave":
            yield checks.Error(f"{name} is a replica.", hint="Use the address that always leads to the primary.")
        if report.get("cluster_enabled") and parse_url(url).topology != "cluster":
            yield checks.Error(f"{name} is in cluster mode.", hint="Only locks can use one, with redis+cluster://.")
