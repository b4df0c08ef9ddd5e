"""The part of `./dev` that runs on the machine's own python3: it and its imports need the standard library alone."""

import os
import sys

from . import command_line, install, interrupts, places
from .errors import DevError
from .stack import public_port, user_settings


def main(arguments: list[str]) -> None:
    """Refuse what is already known to fail, before the minute that an install takes. Then hand over."""
    command, _ = command_line.parse(arguments)
    interrupts.listen()
    try:
        if command == "up" and not places.VENV.exists():
            public_port(user_settings())
        install.ensure_installed()
    except DevError as error:
        sys.exit(f"dev: {error}")
    except KeyboardInterrupt:
        print("\ndev: interrupted. Run the command again to go on.", file=sys.stderr)
        sys.exit(130)
    python = str(places.VENV / "bin" / "python")
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # Or each of a dozen processes compiles the same code anew.
    os.execve(python, [python, "-P", "-m", "deploy.local", *arguments], {**os.environ, "PYTHONPATH": str(places.ROOT)})
