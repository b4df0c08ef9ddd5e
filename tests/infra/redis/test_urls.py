import os
import runpy

import pytest

from config.env import ROOT
from shop.infra.redis.urls import parse_url

SERVER = "redis://:hunter2@127.0.0.1:1"
SENTINELS = "redis+sentinel://:hunter2@127.0.0.1:1,127.0.0.1:2"


@pytest.fixture
def load(monkeypatch):
    """Reads the settings, and connects to nothing."""

    def load(**changes):
        urls = {f"REDIS_{role}_URL": f"{SERVER}/{db}" for db, role in enumerate(("STATE", "CACHE", "BROKER"))}
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", {"DATABASE_URL": "postgres://127.0.0.1:1/none"} | urls | changes)
            return runpy.run_path(ROOT / "config" / "settings" / "servers.py")

    return load


def test_a_url_gives_hosts_default_ports_and_decoded_passwords():
    url = parse_url("rediss+sentinel://shop:p%40ss@one,[::1]:7/main/3?sentinel_password=a%26b+c")
    assert (url.topology, url.hosts, url.service, url.database) == ("sentinel", [("one", 26379), ("::1", 7)], "main", 3)
    assert (url.login, url.sentinel_login) == ({"username": "shop", "password": "p@ss"}, {"password": "a&b+c"})
    assert url.tls == {"ssl_cert_reqs": "required", "ssl_check_hostname": True}
    assert "p@ss" not in repr(url)


def test_locks_live_with_the_state_unless_they_have_a_url(load):
    assert load()["REDIS_LOCK_URL"] == f"{SERVER}/0"
    assert load(REDIS_LOCK_URL="redis+cluster://one,two")["REDIS_LOCK_URL"] == "redis+cluster://one,two"


@pytest.mark.parametrize(
    ("setting", "value", "cause"),
    [
        ("REDIS_STATE_URL", "http://:hunter2@one", "redis+sentinel://"),
        ("REDIS_STATE_URL", "redis://:hunter2@", "host:port"),
        ("REDIS_STATE_URL", "redis://:hunter2@one:99999", "host:port"),
        ("REDIS_STATE_URL", "redis://:hunter2/x@one", "percent-encoded"),
        ("REDIS_STATE_URL", "redis://:hunter2@one,two", "one host"),
        ("REDIS_STATE_URL", f"{SERVER}/first", "database's number"),
        ("REDIS_STATE_URL", f"{SERVER}/0?db=1", "no options but"),
        ("REDIS_STATE_URL", f"{SERVER}/0?ssl_cert_reqs=none", "for rediss"),
        ("REDIS_STATE_URL", "rediss://:hunter2@one?ssl_ca_certs=missing.pem", "a file that exists"),
        ("REDIS_STATE_URL", "rediss://:hunter2@one?ssl_cert_reqs=maybe", "required or none"),
        ("REDIS_CACHE_URL", f"{SENTINELS}/1", "names the primary"),
        ("REDIS_BROKER_URL", "redis+cluster://:hunter2@one", "only REDIS_LOCK_URL"),
        ("REDIS_LOCK_URL", "redis+cluster://:hunter2@one/1", "only one"),
        ("REDIS_POOL_SIZE", "0", "from 1"),
        ("LOCK_WAIT", "-1", "0 or more"),
        ("LOCK_RENEW_EVERY", "30", "shorter than LOCK_LEASE"),
    ],
)
def test_a_bad_value_stops_the_start_with_its_name_and_no_password(load, setting, value, cause):
    with pytest.raises(SystemExit) as stop:
        load(**{setting: value})
    assert str(stop.value).startswith(setting)
    assert cause in str(stop.value)
    assert "hunter2" not in str(stop.value)


def test_one_url_serves_every_role_that_has_none_of_its_own(load):
    found = load(REDIS_URL=f"{SERVER}/7", REDIS_STATE_URL="", REDIS_BROKER_URL="")
    assert [found[f"REDIS_{role}_URL"][-1] for role in ("STATE", "LOCK", "BROKER", "CACHE")] == list("7771")


@pytest.mark.parametrize(("value", "cause"), [("", "is not set"), ("redis+cluster://:hunter2@one", "has a bad value")])
def test_a_role_with_no_url_asks_for_the_one_url(load, value, cause):
    with pytest.raises(SystemExit, match=f"^REDIS_URL {cause}"):
        load(REDIS_URL=value, REDIS_CACHE_URL="")


def test_a_shared_database_is_noticed_on_sentinel_however_the_sentinels_are_listed(load):
    def prefix(cache):
        return load(REDIS_STATE_URL=f"{SENTINELS}/main/0", REDIS_CACHE_URL=cache)["CACHES"]["default"].get("KEY_PREFIX")

    assert prefix("redis+sentinel://127.0.0.1:3,127.0.0.1:2/main") == "cache"
    assert prefix(f"{SENTINELS}/other/0") is None
