"""Each migration, with a checksum of what it says."""

import ast
import hashlib

from config.env import ROOT


def facts():
    for file in ROOT.glob("shop/**/migrations/[0-9]*.py"):
        yield f"{file.relative_to(ROOT)} {checksum(file.read_text())}"


def checksum(source):
    """Layout, quotes, comments and imports do not count, so a formatter may have its way."""
    statements = [each for each in ast.parse(source).body if not isinstance(each, ast.Import | ast.ImportFrom)]
    return hashlib.sha256(ascii(_plain(statements)).encode()).hexdigest()[:16]


def _plain(node):
    # Not `ast.dump`, whose text changes with Python's version. Fields that a version adds are empty in older code.
    if isinstance(node, ast.AST):
        fields = {name: _plain(value) for name, value in ast.iter_fields(node) if value not in (None, [])}
        return type(node).__name__, sorted(fields.items())
    return [_plain(each) for each in node] if isinstance(node, list) else node
