"""Processes add one to a number in PostgreSQL, under the lock, while they are frozen and killed at random.

Each reads, pauses and writes. A stale write shows as a number written twice, whatever the tokens say.
"""

import contextlib
import random
import time

import psycopg
import pytest
from django.db import connection

from shop.infra.locks import Lock, LockError, store
from tests.support.patience import soon

from .rivals import LONG, Child

TABLES = """
    CREATE TABLE fenced_number AS SELECT 0 AS value, 0::bigint AS fence;
    CREATE TABLE fenced_writes (value int, accepted bool)
"""
READ = "UPDATE fenced_number SET fence = %(token)s WHERE fence <= %(token)s OR NOT %(fencing)s RETURNING value"
WRITE = """
    WITH written AS (UPDATE fenced_number SET value = %(value)s WHERE fence <= %(token)s OR NOT %(fencing)s RETURNING 1)
    INSERT INTO fenced_writes SELECT %(value)s, EXISTS (SELECT FROM written)
"""
ACCEPTED = "SELECT count(*) FROM fenced_writes WHERE accepted"
REFUSED = "SELECT count(*) FROM fenced_writes WHERE NOT accepted"
STALE = "SELECT count(*) - count(DISTINCT value) FROM fenced_writes WHERE accepted"


def connect():
    found = connection.settings_dict
    login = {part.lower(): found[part] for part in ("HOST", "PORT", "USER", "PASSWORD")}
    return psycopg.connect(dbname=found["NAME"], autocommit=True, **login)


@pytest.fixture
def count(db):
    with connect() as database:
        database.execute(TABLES)
        yield lambda query: database.execute(query).fetchone()[0]
        database.execute("DROP TABLE fenced_number, fenced_writes")


def keep_adding(name, fencing, seed):
    chance, database = random.Random(seed), connect()
    while True:
        with contextlib.suppress(LockError), Lock(name, wait=chance.choice([0.02, LONG]), renewed_lease=0.2) as lock:
            values = {"token": lock.token, "fencing": fencing}
            if row := database.execute(READ, values).fetchone():
                time.sleep(chance.uniform(0.005, 0.02))
                database.execute(WRITE, values | {"value": row[0] + 1})


def cause_trouble(name, count, *, fencing, seed):
    """Go on until some holders have woken up stale: their writes were either refused or let through."""
    chance = random.Random(seed)
    workers = [Child(keep_adding, name, fencing, chance.random()) for _ in range(8)]

    def others_go_on():
        before = count(ACCEPTED)
        soon(lambda: count(ACCEPTED) > before + 1)

    try:
        for step in range(200):
            fate, aim_at_holder, victim = chance.random(), chance.random() < 0.7, chance.choice(workers)
            if aim_at_holder and (holder := store.holder(name)):
                victim = next((each for each in workers if holder.process.endswith(f":{each.pid}")), victim)
            if fate < 0.25:
                victim.kill()
                workers[workers.index(victim)] = Child(keep_adding, name, fencing, fate)
            else:
                victim.freeze()
                others_go_on()
                victim.thaw()
            others_go_on()
            if step >= 7 and count(REFUSED) + count(STALE) >= 2:
                return
    finally:
        for worker in workers:
            worker.kill()


@pytest.mark.parametrize("seed", [1, 2])
def test_no_write_is_accepted_from_a_stale_holder(name, count, seed):
    cause_trouble(name, count, fencing=True, seed=seed)
    assert count(REFUSED) >= 2
    assert count(STALE) == 0


def test_control_without_fencing_a_stale_write_is_accepted(name, count):
    cause_trouble(name, count, fencing=False, seed=1)
    assert count(STALE) > 0
