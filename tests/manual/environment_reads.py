"""Find what the code reads from the environment, wherever it does so."""

import ast
import importlib
import os
import re
import sys
from collections import defaultdict
from unittest.mock import patch

from config import env

NAME = re.compile(r"[A-Z][A-Z0-9_]{2,}")
# What the code calls the environment, a copy of it, or `config.env`.
ENVIRONMENT = re.compile(r"os\.environ|os\.getenv|env\.\w+|given|(stack\.)?settings|user_settings\(\)")


def checked_reads():
    """Load the settings afresh, and give the arguments that `config.env` got for each name: default, least and so on.

    This also finds a name that a loop or a function of the settings' own hands on.
    """
    reads = defaultdict(dict)

    def note(frame, event, argument):
        if frame.f_code.co_filename == env.__file__ and "name" in frame.f_code.co_varnames[:1]:
            # The outermost call comes first, and has the default as it was written.
            arguments = reads[frame.f_locals["name"]]
            arguments.update({"reader": frame.f_code.co_name, **frame.f_locals} | arguments)

    tracer = sys.gettrace()
    with patch.dict(sys.modules), patch.dict(os.environ):
        for module in [name for name in sys.modules if name.split(".")[0] == "config"]:
            del sys.modules[module]
        os.environ["REDIS_URL"] = os.environ.pop("REDIS_CACHE_URL")  # It is read only for a role that has none.
        sys.settrace(note)
        try:
            importlib.import_module("config.settings")
        finally:
            sys.settrace(tracer)
    return dict(reads)


def python_reads(source):
    """Each name that is looked up in the environment, with the default that is written beside it, or None."""
    for node in ast.walk(ast.parse(source)):
        match node:
            case ast.Subscript(value=place, slice=ast.Constant(str(name)), ctx=ast.Load()):
                rest = []
            case ast.Compare(left=ast.Constant(str(name)), ops=[ast.In() | ast.NotIn()], comparators=[place]):
                rest = []
            case ast.Call(func=ast.Attribute(value=place, attr="get"), args=[ast.Constant(str(name)), *rest]):
                pass
            case ast.Call(func=place, args=[ast.Constant(str(name)), *rest]):
                pass
            case ast.Call(args=[place, ast.Constant(str(name)), *_]) if ast.unparse(place) == "given":
                rest = []
            case _:
                continue
        if NAME.fullmatch(name) and ENVIRONMENT.fullmatch(ast.unparse(place)):
            has_default = rest and isinstance(rest[0], ast.Constant) and ast.unparse(place) != "env.refuse"
            yield name, rest[0].value if has_default else None


def compose_reads(source):
    for name, default in re.findall(r"(?<!\$)\$\{([A-Z0-9_]+)(?::-([^${}]*)\})?", source):
        yield name, default or None


def written_reads():
    """The same for all of the shop, `./dev` and the compose files, as a set of defaults for each name."""
    reads = defaultdict(set)
    python = [path for folder in ("config", "shop", "deploy/local") for path in (env.ROOT / folder).rglob("*.py")]
    compose = [env.ROOT / "docker-compose.yml", *(env.ROOT / "deploy/compose").glob("*.yml")]
    for paths, read in ((python, python_reads), (compose, compose_reads)):
        for source in (path.read_text() for path in paths):
            if re.search(r"env|given|settings|\$\{", source):
                for name, default in read(source):
                    reads[name] |= {default} - {None, ""}
    return dict(reads)
