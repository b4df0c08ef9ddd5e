"""What a release has offered is still on offer. See docs/upgrading.md."""

from abc import ABC, abstractmethod
from importlib import import_module

import pytest

from config.env import ROOT
from shop.infra.locks import Lock

from . import promises
from .offered import KINDS
from .offered.migrations import checksum
from .offered.python import describe, public_names


def broken(kind):
    return promises.broken(promises.read(promises.FOLDER / f"{kind}.txt"), set(KINDS[kind]()))


@pytest.mark.parametrize("kind", sorted(KINDS.keys() - {"migrations"}))
def test_nothing_that_was_released_is_missing(kind, transactional_db):
    assert broken(kind) == []


def test_no_released_migration_is_edited():
    assert broken("migrations") == [], "Databases have already run these. Put them back, and add a new migration."


def test_method_that_goes_missing_is_noticed(monkeypatch):
    monkeypatch.setattr(Lock, "attempt", Lock.try_acquire, raising=False)
    assert broken("python") == []

    monkeypatch.delattr(Lock, "ensure_held")
    assert "shop.infra.locks.Lock.ensure_held" in broken("python")


def test_probe_that_goes_missing_is_noticed(settings, transactional_db):
    settings.MIDDLEWARE = [each for each in settings.MIDDLEWARE if not each.endswith("answer_probes")]
    assert broken("routes") == ["/livez", "/readyz"]


@pytest.mark.parametrize(
    ("later", "still_works"),
    [
        (lambda name, wait=1, *, lease=None, fair=True: None, True),
        (lambda name="", wait=1, lease=None: None, True),
        (lambda name, wait=1: None, False),
        (lambda key, wait=1, *, lease=None: None, False),
        (lambda name, fair=True, wait=1, *, lease=None: None, False),
        (lambda name, *, wait=1, lease=None: None, False),
        (lambda name, wait=1, *, lease: None, False),
        (lambda name, wait=1, *, lease=None, owner: None, False),
    ],
    ids=["added", "loosened", "dropped", "renamed", "moved", "keyword only", "now required", "new and required"],
)
def test_parameters_may_change_only_so_that_old_calls_work(later, still_works):
    promised = set(describe("lock", lambda name, wait=1, *, lease=None: None))
    assert (promises.broken(promised, set(describe("lock", later))) == []) == still_works


def test_new_abstract_method_is_noticed():
    class Released(ABC):
        @abstractmethod
        def start(self): ...

    class Later(Released):
        @abstractmethod
        def stop(self): ...

    promised, offered = (set(describe("Gateway", cls)) for cls in (Released, Later))
    assert promises.broken(promised, offered) == ["Gateway's subclass needs only: start"]


def test_checksum_ignores_formatting_and_nothing_else():
    released = checksum('import a\nimport b\nfields = [Field("sku", null=False, default=0)]')

    assert checksum("import b, a\n# Why.\nfields = [\n  Field('sku',\n null=False, default=0,),\n]") == released
    assert checksum('fields = [Field("sku", null=True, default=0)]') != released
    assert checksum('fields = [Field("sku", null=False, default=None)]') != released


def test_recording_adds_and_never_drops(tmp_path):
    promises.add(file := tmp_path / "settings.txt", {"OLD", "KEPT"})
    promises.add(file, {"KEPT", "NEW"})
    assert file.read_text() == "KEPT\nNEW\nOLD\n"


def test_packages_export_the_names_in_the_manual_and_no_others():
    files = [file.relative_to(ROOT) for file in ROOT.glob("shop/**/__init__.py") if "__all__ =" in file.read_text()]
    exported = {name: set(import_module(name).__all__) for name in (".".join(file.parent.parts) for file in files)}

    assert exported == {
        module: set(names) for module, names in public_names().items() if hasattr(import_module(module), "__path__")
    }
