"""Read `.env` as docker compose does, so that one file means the same everywhere.

`./dev` calls this before it has installed anything, so it needs the standard library alone.
"""

import codecs
import os
import re
import sys
from pathlib import Path

LINE = re.compile(
    r"""(?:export\s+)? (?P<name>[A-Za-z_][\w.-]*) \s* =
        (?: \s* "(?P<double>(?:\\.|[^"\\])*)" \s* (?:\#.*)?
          | \s* '(?P<single>[^']*)' \s* (?:\#.*)?
          | (?!\s*["']) (?P<bare>.*?) (?:\s+\#.*)?
        )""",
    re.VERBOSE,
)


def read() -> dict[str, str]:
    """The values in the project's `.env`, or in the file that ENV_FILE names."""
    path = Path(os.environ.get("ENV_FILE", Path(__file__).resolve().parent.parent / ".env"))
    if not path.is_file():
        return {}
    try:
        content = path.read_bytes()
        # Notepad may start UTF-8 with a byte order mark, and PowerShell's `>` writes UTF-16.
        return parse(content.decode("utf-16" if content.startswith(codecs.BOM_UTF16_LE) else "utf-8-sig"))
    except (OSError, ValueError) as error:
        sys.exit(f"{path} cannot be read: {error}")


def parse(text: str) -> dict[str, str]:
    values = {}
    for number, line in enumerate(map(str.strip, text.splitlines()), start=1):
        if not line or line.startswith("#"):
            continue
        if not (found := LINE.fullmatch(line)):
            raise ValueError(f"line {number} must be NAME=value, with any quote closed on the same line.")
        unescaped = re.sub(r'\\(["\\$])', r"\1", found["double"] or "")
        values[found["name"]] = unescaped or found["single"] or (found["bare"] or "").strip()
    return values
