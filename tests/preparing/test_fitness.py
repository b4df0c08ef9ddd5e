"""`prepare` stops at a server that the shop cannot rely on, before it has changed anything."""

import os

import psycopg
import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from deploy.local.ports import HOST, free_port
from deploy.local.redis_alone import temporary_redis
from deploy.local.redis_process import ask
from shop.preparing import fitness
from tests.support.databases import database_url
from tests.support.pointing import pointed_at

pytestmark = pytest.mark.usefixtures("transactional_db")


@pytest.fixture(scope="module")
def spare():
    with temporary_redis() as stack:
        yield stack.port("redis")


def found():
    return [("error" if each.is_serious() else "warning", each.msg) for each in fitness.check_servers()]


def refusal():
    with pytest.raises(CommandError) as raised:
        call_command("prepare")
    return str(raised.value)


def test_fit_servers_get_no_word():
    assert found() == []


def test_servers_that_are_too_old_are_named_together(monkeypatch):
    monkeypatch.setattr(fitness, "LEAST_POSTGRES", 99)
    monkeypatch.setattr(fitness, "LEAST_REDIS", (99, 1))
    said = refusal()
    assert f"PostgreSQL is version {connection.pg_version // 10_000}, and the shop needs 99 or newer" in said
    assert "the shop needs 99.1 or newer" in said


@pytest.mark.parametrize("encoding", ["LATIN1", "SQL_ASCII"])
def test_a_database_that_is_not_utf8_is_left_empty(encoding):
    with psycopg.connect(os.environ["DATABASE_URL"], autocommit=True, options="-c statement_timeout=0") as server:
        server.execute(f"CREATE DATABASE narrow ENCODING {encoding} LOCALE_PROVIDER libc LOCALE 'C' TEMPLATE template0")
        try:
            with pointed_at(database_url("narrow")):
                assert f"encoding is {encoding}" in refusal()
                assert connection.introspection.table_names() == []
        finally:
            server.execute("DROP DATABASE narrow WITH (FORCE)")


@pytest.mark.parametrize("role", ["state", "lock", "broker", "cache"])
@pytest.mark.parametrize("policy", ["allkeys-lru", "volatile-lru"])
def test_only_the_cache_may_evict(spare, settings, role, policy):
    assert ask(spare, "CONFIG SET", "maxmemory-policy", policy)
    setattr(settings, f"REDIS_{role.upper()}_URL", f"redis://{HOST}:{spare}")
    if role == "cache":
        assert found() == []
    else:
        assert f"The Redis for {role} evicts keys: its maxmemory-policy is {policy}" in refusal()


def test_a_redis_that_forbids_info_gets_a_warning(spare, settings):
    assert ask(spare, "ACL", "SETUSER", "shop", "on", ">dummy", "~*", "+@all", "-info")
    settings.REDIS_STATE_URL = f"redis://shop:dummy@{HOST}:{spare}"
    [(level, text)] = found()
    assert (level, "would not tell its version" in text) == ("warning", True)


@pytest.mark.parametrize(("role", "level"), [("state", "error"), ("cache", "warning")])
def test_a_redis_that_is_away_stops_a_release_unless_it_is_only_the_cache(settings, role, level):
    setattr(settings, f"REDIS_{role.upper()}_URL", f"redis://:hunter2@{HOST}:{free_port()}")
    [(said, text)] = found()
    assert (said, "cannot be used" in text, "hunter2" in text) == (level, True, False)
