"""Lend the settings of the shop that `./dev up` runs to plain `manage.py`, an editor and its debugger."""

import json
import os
import socket
import sys
from pathlib import Path
from typing import Any

DATA = Path(__file__).resolve().parent.parent / ".local" / "data"
NOTE = Path("run") / "settings.json"  # In the shop's DATA_DIR. `./dev up` writes it.

OWN_SERVERS = ("DATABASE_URL", "REDIS_URL", "REDIS_STATE_URL", "S3_ENDPOINT_URL", "EMAIL_URL")
SERVER_MODULES = {"gunicorn", "celery.bin", "config.wsgi", "config.asgi", "deploy.platform"}
NOT_RUNNING = (
    "This checkout's shop is not running. Start it with ./dev up --detach\n"
    "A real shop needs settings of its own: see docs/production.md."
)


def is_server() -> bool:
    """Whether this process is a node, a worker or a beat, or starts them. Ask as the settings load."""
    return not SERVER_MODULES.isdisjoint(sys.modules)


def complete(from_file: dict[str, str], from_shell: dict[str, str]) -> dict[str, str]:
    """The environment to run in. At any sign of a real shop, even one that is half set up, nothing is lent."""
    given = from_file | from_shell
    chosen = {name: value.strip() for name, value in given.items() if value.strip()}
    may_be_demo = chosen.get("DEMO_MODE", "on").lower() in {"on", "true", "yes", "1"}
    if is_server() or not may_be_demo or chosen.keys() & OWN_SERVERS:
        return given
    note = _read(Path(chosen.get("DATA_DIR", DATA)).expanduser() / NOTE)
    if "SECRET_KEY" in chosen and chosen["SECRET_KEY"] != note.get("settings", {}).get("SECRET_KEY"):
        return given
    if not (note and _listens(*note["supervisor"])):
        sys.exit(NOT_RUNNING)
    path = os.pathsep.join([given.get("PATH", os.defpath), note["tools"]])  # For psql and pg_dump.
    in_shell = {name: value for name, value in from_shell.items() if name in chosen}
    return {**given, **note["settings"], **in_shell, **note["addresses"], "PATH": path}


def _read(path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(path.read_text()))
    except (OSError, ValueError):
        return {}


def _listens(host: str, port: int) -> bool:
    try:
        socket.create_connection((host, port), timeout=2).close()
    except OSError:
        return False
    return True
