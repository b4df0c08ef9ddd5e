"""The names in docs/public-names.md, with their members and parameters."""

import inspect
import re
from enum import Enum
from importlib import import_module

from django.db.models import Model

from config.env import ROOT
from tests.release.promises import needs_only


def facts():
    for module, names in public_names().items():
        for name in names:
            yield from describe(f"{module}.{name}", getattr(import_module(module), name))


def public_names():
    rows = re.findall(r"(?m)^\| `([\w.]+)` \|([^|]+)\|", (ROOT / "docs/public-names.md").read_text())
    return {module: re.findall(r"`(\w+)`", names) for module, names in rows}


def describe(name, thing):
    yield name
    if inspect.isroutine(thing):
        yield from parameters(name, thing)
    elif not inspect.isclass(thing):
        return
    elif issubclass(thing, Enum):
        yield from (f"{name}.{member.name} is {member.value}" for member in thing)
    elif issubclass(thing, Model):
        yield from (f"{name}.{field.name}" for field in thing._meta.get_fields())
        yield from _members(name, thing)
    else:
        yield from (f"{name} is a {base.__name__}" for base in thing.__mro__[1:] if issubclass(base, Exception))
        if inspect.isfunction(thing.__init__) and not getattr(thing, "_is_protocol", False):
            yield from parameters(name, thing.__init__)
        if inspect.isabstract(thing):
            yield needs_only(f"{name}'s subclass", thing.__abstractmethods__)
        yield from _members(name, thing)


def parameters(name, function):
    required = []
    given = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    for position, each in enumerate(given, start=1):
        if each.kind in {each.VAR_POSITIONAL, each.VAR_KEYWORD}:
            yield f"{name} takes {'*' if each.kind == each.VAR_POSITIONAL else '**'}"
            continue
        if each.kind != each.POSITIONAL_ONLY:
            yield f"{name} takes {each.name}="
        if each.kind != each.KEYWORD_ONLY:
            yield f"{name} takes {each.name} as argument {position}"
        if each.default is each.empty:
            required.append(each.name)
    yield needs_only(name, required)


def _members(name, cls):
    package = cls.__module__.partition(".")[0]
    ours = [base for base in cls.__mro__ if base.__module__.partition(".")[0] == package]
    members = {member: None for base in ours for member in inspect.get_annotations(base)}
    members |= {member: value for base in reversed(ours) for member, value in vars(base).items()}
    for member, value in members.items():
        if member.startswith("_") and member != "__call__" and member != "__enter__":
            continue
        if inspect.isfunction(value) or isinstance(value, classmethod | staticmethod):
            yield from describe(f"{name}.{member}", getattr(cls, member))
        elif isinstance(value, property) or not issubclass(cls, Model):  # Django adds dozens to a model.
            yield f"{name}.{member}"
