"""Record what a release promises: `./dev test tests/release/record.py`.

It runs under pytest for the sake of the tests' servers. A plain `./dev test` leaves it out.
"""

import tomllib
from pathlib import Path

import pytest
from django.conf import global_settings
from django.core.management import call_command

from config.env import ROOT

from . import dumps, promises
from .offered import KINDS
from .used_shop import use_the_shop

VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["version"]


@pytest.mark.parametrize("kind", KINDS)
def test_add_what_is_new_to_the_promises(kind, transactional_db):
    offered, file = set(KINDS[kind]()), promises.FOLDER / f"{kind}.txt"
    promises.add(file, offered)
    assert promises.broken(promises.read(file), offered) == []


def test_dump_a_used_shop(django_db_blocker, open_till, new_objects, tmp_path, settings, monkeypatch):
    folder = Path(__file__).with_name(VERSION)
    if folder.exists():
        pytest.skip(f"{VERSION} has its dump.")
    settings.SITE_URL = "https://shop.example.com"
    settings.PASSWORD_HASHERS = global_settings.PASSWORD_HASHERS
    monkeypatch.setattr("socket.gethostname", lambda: "worker")  # Job runs and messages name their worker's host.

    with django_db_blocker.unblock(), dumps.another_database("used_shop"):
        call_command("migrate", verbosity=0)
        till = open_till()
        facts = use_the_shop(till)
        dumps.write(folder, gateway_url=till.provider.url, gateway_data=tmp_path, objects=new_objects(), facts=facts)
