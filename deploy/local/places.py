"""Where things are. In a clone they are all under its folder. An installed package is never written to."""

import os
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
IS_CLONE = not (ROOT.name == "doorbuster" and any(ROOT.parent.glob("doorbuster-*.dist-info")))
COMMAND = "./dev" if IS_CLONE else "doorbuster"

_USER_DATA = Path(os.environ.get("XDG_DATA_HOME") or "~/.local/share").expanduser()
LOCAL = (ROOT / ".local" if IS_CLONE else _USER_DATA / "doorbuster").resolve()
INSTALLERS = LOCAL / "installers"
TOOLS = LOCAL / "tools"
VENV = LOCAL / "venv"
CACHE = LOCAL / "cache"
REPORTS = (ROOT if IS_CLONE else LOCAL) / "reports"
