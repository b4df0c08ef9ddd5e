"""Mask what has the shape of a secret or an address. A postal address has none: see errors.py."""

import os
import re
from functools import cache
from urllib.parse import unquote

LONGEST_TEXT = 2000
SHORTEST_SECRET = 8

_SECRET_NAME = r"(?:password|passwd|secret|token|signature|credential|sessionid|cookie|authorization|api.?key)"
_NOT_IN_EMAIL = r"""\s<>()\[\],;:"/=@"""

# In this order. Each starts at the edge of a word or at a fixed sign, so that no text makes it slow.
_MASKS = [
    (re.compile(pattern), mask)
    for pattern, mask in [
        (r"://[^\s/]*@", "://[login]@"),
        (r"(?i)/(key|confirm-email)/[^\s'\"]+", r"/\1/[secret]"),
        (r"\?[^\s'\"]+", "?[query]"),
        (r"(?i)\b(bearer|basic) [\w.~+/=-]{8,}", r"\1 [secret]"),
        (rf"""(?i)({_SECRET_NAME}\d?['"]?(?:=|: ) ?)(?:'[^']*'|"[^"]*"|[^\s,;&)]+)""", r"\1[secret]"),
        (rf"""(?:"[^"]{{1,64}}"|(?<![^{_NOT_IN_EMAIL}])[^{_NOT_IN_EMAIL}]+?)(?:@|%40)[\w.-]+""", "[email]"),
        (r"\b(?:[sr]k_(?:live|test)|whsec)_\w+", "[secret]"),
        (r"[A-Za-z0-9]{32,}", "[secret]"),
        (r"(?<![\d.])(?:\d{1,3}\.){3}\d{1,3}(?!\.?\d)", "[ip]"),
        (r"(?i)(?<![\w:])(?=[\da-f:]*(?:::|(?::[\da-f]+){7}))[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}(?!\w)", "[ip]"),
    ]
]


def scrub(text: str) -> str:
    for secret in _own_secrets():
        text = text.replace(secret, "[secret]")
    if len(text) > LONGEST_TEXT:
        text = text[:LONGEST_TEXT].rpartition(" ")[0] + " […]"  # Half an address would not be recognised.
    for pattern, mask in _MASKS:
        text = pattern.sub(mask, text)
    return text


@cache
def _own_secrets() -> list[str]:
    """From the environment, since Gunicorn logs before there are any settings."""
    found = set()
    for name, value in os.environ.items():
        if re.search(r"(?:SECRET|PASSWORD|TOKEN|_KEY)$", name):
            found.add(value)
        for password in re.findall(r"(?:://[^\s/:@]*:|password=)([^\s/@&]+)", value):
            found |= {password, unquote(password)}
    return sorted((each for each in found if len(each) >= SHORTEST_SECRET), key=len, reverse=True)
