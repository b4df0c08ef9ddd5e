"""PostgreSQL for a local stack."""

import os
import pwd
import shutil
import stat
import subprocess
import sys
from pathlib import Path

import psycopg

from .errors import DevError
from .places import TOOLS
from .ports import HOST
from .program import Program
from .stack import Stack

USER = "shop"
AS_NOBODY = Path(__file__).with_name("as_nobody.py")


def url(stack: Stack) -> str:
    return f"postgres://{USER}:{stack.password}@{HOST}:{stack.port('postgres')}/postgres"


def program(stack: Stack) -> Program:
    folder, port = stack.data / "postgres", stack.port("postgres")
    options = {"listen_addresses": HOST, "port": port, "unix_socket_directories": "", "shared_buffers": "256MB"}
    # Or its log would quote the rows and statements that fail, addresses and all.
    options |= {"log_error_verbosity": "terse", "log_min_error_statement": "panic"}
    flags = [f"--{name}={value}" for name, value in {**options, "max_connections": 300}.items()]
    return Program(
        "postgres",
        [*_not_as_root(stack), TOOLS / "bin" / "postgres", "-D", folder, *flags],
        port=port,
        ready=lambda: _accepts_connections(stack),
        directory=stack.data,
        stop_signal="INT",  # TERM would wait for every client to leave.
        set_up=lambda: _set_up(stack, folder),
    )


def _set_up(stack: Stack, folder: Path) -> None:
    if not folder.exists():
        # Made beside its final place, so that an interrupted start leaves no half-made database.
        draft = stack.data / "postgres.new"
        shutil.rmtree(draft, ignore_errors=True)
        draft.mkdir()
        (password := stack.folder("postgres.secret") / "password").write_text(stack.password)
        password.parent.chmod(0o700)
        for path in (draft, password.parent):
            _hand_over(stack, path)
        options = ["--auth=scram-sha-256", "--encoding=UTF8", "--locale-provider=builtin", "--builtin-locale=C.UTF-8"]
        command = [*_not_as_root(stack), TOOLS / "bin" / "initdb", f"--username={USER}", f"--pwfile={password}"]
        result = subprocess.run(
            [*command, *options, "--locale=C", "--set=timezone=UTC", draft], capture_output=True, text=True, cwd="/"
        )
        shutil.rmtree(password.parent)
        if result.returncode:
            raise DevError(f"could not create the database in {folder}: {result.stderr.strip()}")
        draft.rename(folder)
    _hand_over(stack, folder)


def _not_as_root(stack: Stack) -> list[str | Path]:
    """PostgreSQL refuses to run as root."""
    if os.geteuid():
        return []
    return [sys.executable, "-I", AS_NOBODY, "switch" if _nobody_can_reach(stack) else "namespace"]


def _hand_over(stack: Stack, folder: Path) -> None:
    if os.geteuid() == 0:
        owner = pwd.getpwnam("nobody").pw_uid if _nobody_can_reach(stack) else 0
        if folder.stat().st_uid != owner:
            for path in (*folder.rglob("*"), folder):
                os.chown(path, owner, -1)


def _nobody_can_reach(stack: Stack) -> bool:
    folders = [TOOLS, *TOOLS.parents, stack.data, *stack.data.parents]
    return all(folder.stat().st_mode & stat.S_IXOTH for folder in folders if folder.exists())


def _accepts_connections(stack: Stack) -> bool:
    try:
        psycopg.connect(url(stack), connect_timeout=2).close()
    except psycopg.OperationalError:
        return False
    return True
