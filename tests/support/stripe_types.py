"""Check requests and replies against the SDK's types, which Stripe generates from its OpenAPI specification."""

import sys
from contextlib import suppress
from types import NoneType, UnionType
from typing import Any, ClassVar, ForwardRef, Literal, NotRequired, Union, get_args, get_origin

import stripe
from stripe._stripe_object import UntypedStripeObject

BLANK = object()


class Mismatch(Exception):
    pass


def as_parameters(form, kind):
    """A decoded form with its values typed. Every name must be known, and every required one there."""
    return _fit(form, kind, kind, kind.__name__, from_form=True)


def as_reply(values, kind):
    """A whole object: the given values are checked, and required fields that were left out get blank ones."""
    return _fit(values, kind, kind, kind.__name__, from_form=False)


def _fit(value, kind, owner, where, *, from_form):
    def fit(value, kind, owner=owner, where=where):
        return _fit(value, kind, owner, where, from_form=from_form)

    kind = _resolve(kind, owner)
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is NotRequired:
        return fit(value, arguments[0])
    if origin in (Union, UnionType):
        return _fit_any(value, arguments, fit)
    if origin is Literal and (value is BLANK or value in arguments):
        return arguments[0] if value is BLANK else value
    if origin is stripe.ListObject and isinstance(value, dict):
        return value | {"data": [fit(each, arguments[0]) for each in value["data"]]}
    if origin is list and (value is BLANK or isinstance(value, list)):
        return [] if value is BLANK else [fit(each, arguments[0]) for each in value]
    if origin in (dict, UntypedStripeObject) and (value is BLANK or isinstance(value, dict)):
        return {} if value is BLANK else {name: fit(each, arguments[-1]) for name, each in value.items()}
    if origin is None and _has_fields(kind) and (value is BLANK or isinstance(value, dict)):
        fields = _fields(kind, {} if value is BLANK else value, where)
        return {name: fit(each, inner, kind, f"{where}.{name}") for name, each, inner in fields}
    if kind in (str, int, bool) and value is BLANK:
        return kind()
    if kind is Any or type(value) is kind:
        return value
    if from_form and kind is bool and value in ("true", "false"):
        return value == "true"
    if from_form and kind is int and isinstance(value, str) and value.isdigit():
        return int(value)
    raise Mismatch(f"{where} cannot be {value!r}")


def _fit_any(value, kinds, fit):
    if NoneType in kinds and value is None:
        return None
    if any(get_origin(kind) is Literal for kind in kinds):
        kinds = [kind for kind in kinds if kind is not str]  # The SDK leaves room for future values; we do not.
    reasons = []
    for kind in kinds:
        try:
            return fit(value, kind)
        except Mismatch as mismatch:
            reasons.append(str(mismatch))
    raise Mismatch(max(reasons, key=lambda reason: reason.split()[0].count(".")))  # The one that got furthest.


def _has_fields(kind):
    return isinstance(kind, type) and issubclass(kind, dict | stripe.StripeObject)


def _fields(kind, given, where):
    known = {name: inner for name, inner in kind.__annotations__.items() if get_origin(inner) is not ClassVar}
    if unknown := given.keys() - known.keys():
        raise Mismatch(f"{where}.{min(unknown)} is unknown")
    if issubclass(kind, dict):  # A TypedDict of parameters.
        if missing := {name for name, inner in known.items() if get_origin(inner) is not NotRequired} - given.keys():
            raise Mismatch(f"{where}.{min(missing)} is required")
        return [(name, value, known[name]) for name, value in given.items()]
    # Stripe leaves some optional fields out rather than send null, and the SDK raises when one of those is read.
    sent = [name for name, inner in known.items() if name in given or NoneType not in get_args(inner)]
    return [(name, given.get(name, BLANK), known[name]) for name in sent]


def _resolve(kind, owner):
    if not isinstance(kind, ForwardRef):
        return kind
    with suppress(NameError):
        return eval(kind.__forward_arg__, vars(sys.modules[owner.__module__]))
    return getattr(stripe, kind.__forward_arg__)  # The SDK imports other resources only for type checkers.
