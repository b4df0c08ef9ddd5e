"""The project as a package, installed from a git URL far from the checkout."""

import os
import subprocess
import sys

import pytest
import requests

from deploy.local.install import UV, UV_SETTINGS
from tests.support.checkout_copy import committed_copy, project_files


@pytest.fixture(scope="module")
def venv(tmp_path_factory):
    origin, venv = committed_copy(tmp_path_factory.mktemp("origin")), tmp_path_factory.mktemp("venv")
    for command in (
        [UV, "venv", f"--python={sys.executable}", "--seed", venv],
        [UV, "pip", "install", "--no-cache", f"--python={venv}", f"git+{origin.as_uri()}"],
    ):
        subprocess.run(command, cwd=origin, env=os.environ | UV_SETTINGS, check=True, stdout=subprocess.DEVNULL)
    return venv


@pytest.fixture
def doorbuster(dev, venv):
    dev.script = venv / "bin" / "doorbuster"
    dev.environment = os.environ | dev.environment | {"XDG_DATA_HOME": str(dev.data / "share"), "PYTHONPATH": ""}
    return dev


def files_of(venv):
    [package] = venv.glob("lib/*/site-packages/doorbuster")
    return {path.relative_to(package) for path in package.rglob("*") if path.is_file()}


def test_the_package_has_the_whole_project(venv):
    assert set(project_files()) <= files_of(venv)


def test_the_command_speaks_its_own_name_and_says_what_needs_a_clone(doorbuster):
    assert "doorbuster up --watch" in doorbuster("--help")
    assert str(doorbuster.data / "share" / "doorbuster") in doorbuster("--help")
    assert "Clone it" in doorbuster.attempt("pin").stderr


@pytest.mark.long
@pytest.mark.timeout(900)
def test_it_runs_the_same_shop_and_writes_nothing_into_the_package(doorbuster, venv, tmp_path):
    tmp_path.chmod(0o711)
    doorbuster.environment["XDG_DATA_HOME"] = str(tmp_path)
    doorbuster("--help")  # Python caches the entry point's own bytecode before any of our code runs.
    before = files_of(venv)
    assert "doorbuster down" in doorbuster("up", "--detach")
    assert requests.get(f"{doorbuster.url}/accounts/login/", timeout=30).ok
    assert "Buy" in requests.get(f"{doorbuster.url}/sales/midnight/", timeout=30).text  # shop-only
    assert "Passed" in doorbuster("load", "--scenario=checkout", "--stock=20", "--buyers=60")  # shop-only
    doorbuster("down")
    assert "passed" in doorbuster("test", "tests/accounts")
    assert files_of(venv) == before
    assert (tmp_path / "doorbuster/reports/load.html").exists()  # shop-only
