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
        ("REDIS_STATE_URL", "", "is not set"),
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
        ("REDIS_CACHE_URL", "redis://localhost:1", "different Redis database from REDIS_STATE_URL"),
        ("REDIS_BROKER_URL", "redis+cluster://:hunter2@one", "only REDIS_LOCK_URL"),
        ("REDIS_LOCK_URL", "redis+cluster://:hunter2@one/1", "only one"),
        ("REDIS_LOCK_URL", f"{SERVER}/1", "different Redis database from REDIS_CACHE_URL"),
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


def test_a_shared_database_is_refused_on_sentinel_however_the_sentinels_are_listed(load):
    state = f"{SENTINELS}/main/0"
    with pytest.raises(SystemExit, match="different Redis database"):
        load(REDIS_STATE_URL=state, REDIS_CACHE_URL="redis+sentinel://127.0.0.1:3,127.0.0.1:2/main")
    assert load(REDIS_STATE_URL=state, REDIS_CACHE_URL=f"{SENTINELS}/other/0")
