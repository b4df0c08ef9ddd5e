"""What cannot work is one message that names the cause."""

import os
import shutil
import socket

import pytest

from deploy.local.places import ROOT

from .terminal import Dev


@pytest.fixture
def fresh_clone(tmp_path):
    """Nothing is installed in it, and pip has nowhere to install from."""
    for folder in ("config", "deploy"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    for file in ("dev", ".env.example"):
        shutil.copy(ROOT / file, tmp_path)
    dev = Dev(tmp_path / "data", checkout=tmp_path)
    dev.environment |= {"PIP_NO_INDEX": "true", "PIP_CONFIG_FILE": os.devnull}
    return dev


def refusal(result):
    assert (result.returncode, result.stdout) == (1, "")
    assert "Traceback" not in result.stderr
    return result.stderr


def test_a_taken_port_is_named(dev):
    with socket.create_server(("127.0.0.1", dev.port)):
        assert f"port {dev.port} is taken" in refusal(dev.attempt("up"))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("PORT", "eighty"),
        ("PORT", "70000"),
        ("WEB_CONCURRENCY", "0"),
        ("CHECKOUT_STRATEGY", "luck"),  # shop-only
        ("DEMO_MODE", "?"),
    ],
)
def test_a_bad_setting_is_named_before_anything_starts(dev, name, value):
    message = refusal(dev.attempt("up", **{name: value}))
    assert f"{name} is {value!r}" in message
    assert "Starting" not in message


def test_data_dir_must_be_a_folder(dev):
    (file := dev.data / "file").touch()
    assert "DATA_DIR must be a folder" in refusal(dev.attempt("up", DATA_DIR=str(file)))


def test_restart_says_when_nothing_is_running(dev):
    assert "./dev up" in refusal(dev.attempt("restart", "web-1"))


def test_a_failed_install_says_where_its_log_is(fresh_clone, tmp_path):
    message = refusal(fresh_clone.attempt("up"))
    assert "the install failed" in message
    assert str(tmp_path / ".local" / "install.log") in message


def test_help_a_typo_and_a_taken_port_do_not_wait_for_the_install(fresh_clone, tmp_path):
    assert "start the shop" in fresh_clone("--help")
    assert "invalid choice" in fresh_clone.attempt("pu").stderr
    with socket.create_server(("127.0.0.1", fresh_clone.port)):
        assert "is taken" in refusal(fresh_clone.attempt("up"))
    assert not (tmp_path / ".local").exists()
