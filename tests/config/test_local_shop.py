"""When the settings of `./dev up` are lent, and when not. tests/deploy/test_running.py has them at work."""

import json
import os
import socket
import subprocess
import sys

import pytest

from config import env_file, local_shop
from config.env import ROOT
from deploy.local.commands import _quoted

ADDRESSES = {"DATABASE_URL": "postgres://127.0.0.1/demo", "S3_BUCKET": "media"}


@pytest.fixture
def supervisor():
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield server


@pytest.fixture
def shell(supervisor, tmp_path, monkeypatch):
    monkeypatch.setattr(local_shop, "SERVER_MODULES", set())  # Other tests have imported them.
    settings = {"DEMO_MODE": "on", "SECRET_KEY": "from .env", "SHOP_NAME": "As started", **ADDRESSES}
    note = {"settings": settings, "addresses": ADDRESSES, "tools": "/tools", "supervisor": supervisor.getsockname()}
    (tmp_path / "run").mkdir()
    (tmp_path / local_shop.NOTE).write_text(json.dumps(note))
    return {"DATA_DIR": str(tmp_path), "PATH": "/bin"}


def test_the_shell_wins_over_the_shop_and_the_shop_over_dot_env_but_not_for_addresses(shell):
    lent = local_shop.complete({"SHOP_NAME": "Edited since", "SECRET_KEY": "from .env", "DATABASE_URL": ""}, shell)
    assert lent.items() >= {"SHOP_NAME": "As started", "DEMO_MODE": "on", "PATH": "/bin:/tools", **ADDRESSES}.items()
    lent = local_shop.complete({}, shell | {"SHOP_NAME": "Now", "S3_BUCKET": "real", "DEMO_MODE": ""})
    assert lent.items() >= {"SHOP_NAME": "Now", "DEMO_MODE": "on", **ADDRESSES}.items()


@pytest.mark.parametrize(
    "sign",
    [{"DEMO_MODE": "off"}, {"DEMO_MODE": "ofF "}, {"DEMO_MODE": "typo"}, {"SECRET_KEY": "its own"}]
    + [{name: "its own"} for name in ("DATABASE_URL", "REDIS_URL", "REDIS_STATE_URL", "EMAIL_URL")],
    ids=str,
)
def test_a_real_shop_borrows_nothing_however_little_it_has_set(shell, sign):
    assert local_shop.complete(sign, shell) == local_shop.complete({}, shell | sign) == shell | sign


@pytest.mark.parametrize(
    "server",
    [
        ("gunicorn", "--config=python:config.gunicorn"),
        ("celery", "--app=config.celery", "worker"),
        ("deploy.platform", "--host=127.0.0.1"),
        ("config.asgi",),
    ],
    ids=lambda command: command[0],
)
def test_a_server_that_has_lost_all_its_settings_borrows_nothing(shell, server):
    shell |= {"ENV_FILE": os.devnull}
    command = [sys.executable, "-c", "import config.asgi"] if len(server) == 1 else [sys.executable, "-m", *server]
    result = subprocess.run(command, cwd=ROOT, env=shell, capture_output=True, text=True, timeout=120)
    assert "SECRET_KEY is not set" in result.stderr


@pytest.mark.parametrize("was_started", [True, False])
def test_with_no_shop_running_the_message_names_dev_up(shell, supervisor, tmp_path, was_started):
    supervisor.close()
    shell |= {"ENV_FILE": os.devnull} | ({} if was_started else {"DATA_DIR": str(tmp_path / "none")})
    command = [sys.executable, "manage.py", "migrate"]
    result = subprocess.run(command, cwd=ROOT, env=shell, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (1, f"{local_shop.NOT_RUNNING}\n")
    assert "./dev up" in result.stderr


@pytest.mark.parametrize("value", ["", "redis://h:1/0", "Green Leaf", 'Bob\'s "$HOME" \\ #1', "a&b `id`"])
def test_a_line_of_dev_env_means_the_same_to_a_shell_and_in_dot_env(value):
    line = f"NAME={_quoted(value)}"
    assert subprocess.check_output(["sh", "-c", f'{line}; printf %s "$NAME"'], text=True) == value
    assert env_file.parse(line) == {"NAME": value}
