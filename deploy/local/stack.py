"""One local stack: where its data lives, which ports it uses, and the settings it was started with."""

import json
import os
import re
import secrets
from dataclasses import asdict, dataclass, field
from pathlib import Path

from config import env_file

from . import ports
from .errors import DevError
from .places import LOCAL, ROOT


@dataclass
class Stack:
    data: Path
    # Guards PostgreSQL and the supervisor from the machine's other users.
    password: str = field(default_factory=lambda: secrets.token_hex(16))
    ports: dict[str, int] = field(default_factory=dict)
    settings: dict[str, str] = field(default_factory=dict)
    watching: bool = False

    @classmethod
    def at(cls, data: Path) -> "Stack":
        saved = data / "stack.json"
        try:
            return cls(data, **json.loads(saved.read_text()))
        except FileNotFoundError:
            return cls(data)
        except OSError as error:
            raise DevError(f"DATA_DIR must be a folder that you can write to: {error}") from error

    @classmethod
    def from_environment(cls) -> "Stack":
        return cls.at(Path(user_settings().get("DATA_DIR") or LOCAL / "data").expanduser().resolve())

    def save(self) -> None:
        self.data.mkdir(parents=True, exist_ok=True)
        saved = {name: value for name, value in asdict(self).items() if name != "data"}
        write_private(self.data / "stack.json", json.dumps(saved, indent=2))

    def is_saved(self) -> bool:
        return (self.data / "stack.json").exists()

    def folder(self, name: str) -> Path:
        path = self.data / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def port(self, name: str) -> int:
        """The port kept for this name, chosen on first use."""
        if name not in self.ports:
            self.ports[name] = ports.free_port(avoid=self.ports.values())
        return self.ports[name]

    def forget_taken_ports(self) -> None:
        self.ports = {name: port for name, port in self.ports.items() if ports.is_free(port)}

    @property
    def url(self) -> str:
        return f"http://localhost:{self.port('nginx')}"


def user_settings() -> dict[str, str]:
    """The values, from the environment or else `.env`, of the names that `.env.example` lists."""
    given = env_file.read() | os.environ
    names = re.findall(r"^#? ?([A-Z][A-Z0-9_]+)=", (ROOT / ".env.example").read_text(), flags=re.MULTILINE)
    return {name: value for name in names if (value := given.get(name, "").strip())}


def public_port(settings: dict[str, str]) -> int:
    text = settings.get("PORT", "8000")
    if not (text.isascii() and text.isdigit() and 0 < int(text) < 65536):
        raise DevError(f"PORT is {text!r}, but must be a whole number from 1 to 65535.")
    if not ports.is_free(int(text)):
        raise DevError(f"port {text} is taken or not allowed. Stop what uses it, or choose another with PORT=…")
    return int(text)


def write_private(path: Path, text: str) -> None:
    """All at once, so that no reader finds half a file."""
    draft = path.with_suffix(".new")
    draft.touch(mode=0o600)
    draft.write_text(text)
    draft.replace(path)
