"""What a release has offered is still on offer. See docs/upgrading.md."""

import re
from importlib import import_module

import pytest
from django.urls import is_valid_path

from config.env import ROOT
from shop.api.live import ROUTES

from . import promises
from .offered import KINDS, checksum, public_names


def broken(kind):
    return promises.broken(promises.read(promises.FOLDER / f"{kind}.txt"), set(KINDS[kind]()))


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"migrations"}))
def test_nothing_that_was_released_is_missing(kind, transactional_db):
    assert broken(kind) == []


def test_no_released_migration_is_edited():
    assert broken("migrations") == [], "Databases have already run these. Put them back, and add a new migration."


def test_the_addresses_in_the_manual_are_served(client, settings, transactional_db):
    settings.MONITOR_TOKEN = "a-token-for-the-monitor"

    def is_served(path):
        if is_valid_path(path) or any(re.fullmatch(pattern, path) for pattern in ROUTES):
            return True
        # Middleware answers the probes.
        return client.get(path, headers={"Authorization": f"Bearer {settings.MONITOR_TOKEN}"}).status_code in {200, 503}

    assert [path for path in promises.read(promises.FOLDER / "routes.txt") if not is_served(path)] == []


def test_name_that_goes_missing_is_noticed(monkeypatch):
    monkeypatch.delattr("shop.infra.locks.MultiLock")
    assert broken("python") == ["shop.infra.locks.MultiLock"]


def test_operation_may_ask_for_less_but_not_for_more():
    less, released, more = ({promises.needs_only("POST /orders", fields)} for fields in ("a", "ab", "abc"))
    assert promises.broken(released, less) == []
    assert promises.broken(released, more) == [*released]


def test_checksum_ignores_formatting_and_nothing_else():
    released = checksum('import a\nimport b\nfields = [Field("sku", null=False, default=0)]')

    assert checksum("import b, a\n# Why.\nfields = [\n  Field('sku',\n null=False, default=0,),\n]") == released
    assert checksum('fields = [Field("sku", null=True, default=0)]') != released
    assert checksum('fields = [Field("sku", null=False, default=None)]') != released


def test_recording_adds_and_never_drops(tmp_path):
    promises.add(file := tmp_path / "handlers.txt", {"OLD", "KEPT"})
    promises.add(file, {"KEPT", "NEW"})
    assert file.read_text() == "KEPT\nNEW\nOLD\n"


def test_packages_export_the_names_in_the_manual_and_no_others():
    files = [file.relative_to(ROOT) for file in ROOT.glob("shop/**/__init__.py") if "__all__ =" in file.read_text()]
    exported = {name: set(import_module(name).__all__) for name in (".".join(file.parent.parts) for file in files)}

    assert exported == {
        module: set(names) for module, names in public_names().items() if hasattr(import_module(module), "__path__")
    }
