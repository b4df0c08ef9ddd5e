"""A URLconf as a flat list."""

from collections import namedtuple

from django.urls import URLResolver

# `pattern` is as `resolve` gives it, and `name` is as `reverse` takes it, or empty.
Route = namedtuple("Route", "pattern name view")


def routes_in(patterns, prefix="", namespace=""):
    for each in patterns:
        pattern = prefix + str(each.pattern).removeprefix("^")
        if isinstance(each, URLResolver):
            yield from routes_in(
                each.url_patterns, pattern, namespace + (f"{each.namespace}:" if each.namespace else "")
            )
        else:
            yield Route(pattern, namespace + each.name if each.name else "", each.callback)
