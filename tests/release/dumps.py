"""Everything that a shop has stored, as a folder of text: PostgreSQL, Redis, the bucket and the demo gateway's records.

A dump's times are moved so that it was taken at `TAKEN_AT`, and moved to the present when it is opened. So its holds,
turns and queues stand as they did, whatever the date.
"""

import base64
import json
import mimetypes
import os
import re
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.contenttypes.models import ContentType
from django.db import connection
from packaging.version import Version

from shop.infra.redis import state_redis
from shop.infra.storage import media
from tests.support.databases import scratch_database

TAKEN_AT = datetime(2020, 1, 1, tzinfo=UTC)
GATEWAY_URL = "http://gateway.invalid"
WEBHOOK_URL = "https://warehouse.invalid/orders"
RELEASES = sorted(
    (file.parent for file in Path(__file__).parent.glob("*/database.sql")), key=lambda folder: Version(folder.name)
)
LEDGER = "records.sqlite3"


def write(folder, *, gateway_url, gateway_data, objects, facts):
    with closing(sqlite3.connect(gateway_data / LEDGER)) as ledger:
        gateway = "\n".join(ledger.iterdump())
    files = {
        # Comments name the server's version, and psql's own commands carry a random key.
        "database.sql": re.sub(r"(?m)^(--.*|\\(un)?restrict .*|)\n", "", _run("pg_dump", "--no-owner", "--no-acl")),
        "gateway.sql": gateway,
        "redis.json": _json({key.decode(): _read_key(key) for key in state_redis().scan_iter()}),
        "bucket.json": _json({name: base64.b64encode(media().get(name)).decode() for name in objects}),
        "facts.json": _json(facts),
    }
    now = datetime.now(UTC) + timedelta(seconds=1)  # Times move by whole seconds, and the past must stay past.
    folder.mkdir()
    for name, text in files.items():
        text = move_times(text, since=now, to=TAKEN_AT).replace(gateway_url, GATEWAY_URL)
        (folder / name).write_text(text.rstrip() + "\n")


def releases_with(fact):
    return [folder for folder in RELEASES if fact in json.loads((folder / "facts.json").read_text())]


class Dump:
    """As if it had been taken just now."""

    def __init__(self, folder):
        now = datetime.now(UTC)
        self.files = {file.name: move_times(file.read_text(), since=TAKEN_AT, to=now) for file in folder.glob("*.*")}
        self.facts = json.loads(self.files["facts.json"])

    def load_database(self):
        _run("psql", "--no-psqlrc", "--single-transaction", "--set=ON_ERROR_STOP=1", given=self.files["database.sql"])

    def load_redis(self):
        for key, stored in json.loads(self.files["redis.json"]).items():
            _write_key(key, **stored)

    def load_gateway(self, data):
        with closing(sqlite3.connect(data / LEDGER)) as ledger:
            ledger.executescript(self.files["gateway.sql"])

    def load_bucket(self):
        media().ensure_bucket()
        for name, content in json.loads(self.files["bucket.json"]).items():
            media().put(name, base64.b64decode(content), mimetypes.guess_type(name)[0] or "application/octet-stream")


def move_times(text, *, since, to):
    """Those in ISO form, and those within a year of `since` that are seconds or microseconds from 1970."""
    seconds = int(to.timestamp()) - int(since.timestamp())

    def written(match):
        return (datetime.fromisoformat(match[0]) + timedelta(seconds=seconds)).isoformat(sep=match[1])

    def counted(match):
        is_a_time = abs(int(match[0]) - since.timestamp()) < timedelta(days=365).total_seconds()
        return str(int(match[0]) + seconds) if is_a_time else match[0]

    text = re.sub(r"\d{4}-\d\d-\d\d([ T])\d\d:\d\d:\d\d", written, text)
    return re.sub(r"(?<![\w.+/-])\d{10}(?=(\d{6})?\b)", counted, text)


@contextmanager
def another_database(name, *, template="template0"):
    """Django uses a new database until the block ends. The tests' own has today's schema in it already."""
    usual = connection.settings_dict["NAME"]
    _leave_for(usual)
    with scratch_database(name, like=template):
        try:
            _leave_for(name)
            yield
        finally:
            _leave_for(usual)


def _leave_for(name):
    connection.close()
    connection.close_pool()
    connection.settings_dict["NAME"] = settings.DATABASES["default"]["NAME"] = name
    ContentType.objects.clear_cache()


def _run(program, *arguments, given=None):
    (_, *server, name), secrets = connection.client.settings_to_cmd_args_env(connection.settings_dict, [])
    command = [program, *server, f"--dbname={name}", *arguments]
    environment = os.environ | (secrets or {}) | {"PGTZ": "UTC"}
    return subprocess.run(command, input=given, env=environment, stdout=subprocess.PIPE, text=True, check=True).stdout


def _read_key(key):
    """By plain commands, since what DUMP gives is tied to Redis's version. Latin-1 lets any bytes pass as text."""
    redis = state_redis()
    match kind := redis.type(key).decode():
        case "string":
            value = redis.get(key).decode("latin-1")
        case "hash":
            value = {name.decode(): text.decode("latin-1") for name, text in redis.hgetall(key).items()}
        case "set":
            value = sorted(member.decode() for member in redis.smembers(key))
        case "zset":
            value = {member.decode(): score for member, score in redis.zrange(key, 0, -1, withscores=True)}
        case _:
            raise NotImplementedError(f"{key} is a {kind}, which a dump cannot hold yet.")
    return {"kind": kind, "value": value, "seconds_left": max(1, ttl) if (ttl := redis.ttl(key)) != -1 else None}


def _write_key(key, *, kind, value, seconds_left):
    redis = state_redis()
    match kind:
        case "string":
            redis.set(key, value.encode("latin-1"))
        case "hash":
            redis.hset(key, mapping={name: text.encode("latin-1") for name, text in value.items()})
        case "set":
            redis.sadd(key, *value)
        case "zset":
            redis.zadd(key, value)
    if seconds_left:
        redis.expire(key, seconds_left)


def _json(value):
    return json.dumps(value, indent=1, sort_keys=True)
