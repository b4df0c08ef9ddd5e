"""Put Python, the servers and the libraries in a folder of their own, which in a clone is `.local/`."""

import fcntl
import hashlib
import importlib.util
import os
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

from .errors import DevError
from .places import CACHE, INSTALLERS, LOCAL, ROOT, TOOLS, VENV

LOG = LOCAL / "install.log"
UV = INSTALLERS / "bin" / "uv"
UV_SETTINGS = {"UV_CACHE_DIR": str(CACHE / "uv"), "UV_SYSTEM_CERTS": "true"}

INSTALLER_PINS = ["py-rattler==0.30.0", "uv==0.13.15"]
TOOL_PINS = ["python=3.13", "postgresql=18", "redis-server=8.8", "nginx=1.31", "seaweedfs=4.18", "mailpit=1.30"]
REQUIREMENTS = [ROOT / "requirements.txt", ROOT / "requirements-dev.txt"]


class InstallFailed(DevError):
    def __str__(self) -> str:
        return f"the install failed: {self.args[0]}"


def ensure_installed() -> None:
    """Run each step whose inputs have changed since it last succeeded."""
    try:
        LOCAL.mkdir(parents=True, exist_ok=True)
        with (LOCAL / "install.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)  # Stacks that start side by side share one installation.
            _step("the installers", INSTALLERS, INSTALLER_PINS, _install_installers)
            _step("Python, PostgreSQL, Redis, NGINX, SeaweedFS and Mailpit", TOOLS, TOOL_PINS, _install_tools)
            pins = [path.read_text() for path in REQUIREMENTS]
            _step("the Python libraries", VENV, TOOL_PINS + pins, _install_libraries)
    except OSError as error:
        raise InstallFailed(error) from error


def install_from_conda_forge(prefix: Path, pins: list[str]) -> None:
    """Install programs into a folder of their own."""
    script = Path(__file__).with_name("conda_forge.py")
    _run([_lasting_python(), script, prefix, CACHE / "conda", *pins], PYTHONPATH=str(INSTALLERS))


def _lasting_python() -> str:
    """With the project's environment activated, `./dev` runs on the very Python that an install replaces."""
    if Path(sys.executable).exists():
        return sys.executable
    if found := shutil.which("python3"):
        return found
    raise InstallFailed("no python3 is on PATH. Add one, and try again.")


def _step(what: str, folder: Path, inputs: list[str], install: Callable[[], None]) -> None:
    stamp = folder / ".installed"
    # Installed programs hold their own path, so a checkout that has moved installs again.
    wanted = hashlib.sha256("\n".join([str(LOCAL), *inputs]).encode()).hexdigest()
    if stamp.exists() and stamp.read_text() == wanted:
        return
    print(f"Installing {what} ", end="", file=sys.stderr, flush=True)
    started = time.monotonic()
    stamp.unlink(missing_ok=True)  # A step that is cut short may leave neither the old nor the new.
    try:
        install()
    finally:
        print(f" {time.monotonic() - started:.0f} s", file=sys.stderr)
    stamp.write_text(wanted)


def _install_installers() -> None:
    python: str | Path = sys.executable
    if not importlib.util.find_spec("pip"):
        if not importlib.util.find_spec("ensurepip"):
            raise InstallFailed("this python3 has neither pip nor venv. On Debian or Ubuntu, install python3-venv.")
        _run([python, "-m", "venv", "--clear", CACHE / "pip"])
        python = CACHE / "pip" / "bin" / "python"
    options: list[str | Path] = ["--no-cache-dir", "--upgrade", "--no-user", "--target", INSTALLERS]
    _run([python, "-m", "pip", "install", *options, *INSTALLER_PINS], PIP_REQUIRE_VIRTUALENV="false")


def _install_tools() -> None:
    _run(["rm", "-rf", TOOLS, VENV])
    install_from_conda_forge(TOOLS, TOOL_PINS)


def _install_libraries() -> None:
    _run([UV, "venv", "--allow-existing", "--python", TOOLS / "bin" / "python", VENV], **UV_SETTINGS)
    _run([UV, "pip", "sync", "--compile-bytecode", "--python", VENV / "bin" / "python", *REQUIREMENTS], **UV_SETTINGS)


def _run(command: list[str | Path], **environment: str) -> None:
    """Print a dot each second while the command runs, and keep its output for when it fails."""
    with LOG.open("w") as log:
        process = subprocess.Popen(
            command, env={**os.environ, **environment}, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        while process.returncode is None:
            try:
                process.wait(timeout=1)
            except subprocess.TimeoutExpired:
                print(".", end="", file=sys.stderr, flush=True)
            except KeyboardInterrupt:
                process.kill()
                raise
    if process.returncode < 0:
        cause = signal.strsignal(-process.returncode)
        raise InstallFailed(f"{Path(command[0]).name} was ended by a signal ({cause}). Try again. More in {LOG}")
    if process.returncode:
        last_words = "\n".join(f"  {line}" for line in LOG.read_text().splitlines()[-3:])
        raise InstallFailed(f"\n{last_words}\nCheck the network and free disk space, then try again. More in {LOG}")
