"""What people, browsers and programs send by mistake. None names a host that exists."""

import base64
import random
import uuid

from django.conf import settings

from shop.storefront import basket, holds, typed_address

NOISE = base64.urlsafe_b64encode(random.Random(0).randbytes(2700)).decode()  # A signed cookie cannot compress it.

NUMBERS = [
    *("0", "-1", "2", "1.5", "1,5", "1e3", "1e999999999", "1e-999999999", "NaN", "sNaN", "-Infinity", "0x10", "1_0"),
    *(
        "32768",
        str(2**31),
        str(2**63 - 1),
        str(2**63),
        "9" * 30,
        "9" * 400,
        "9" * 5000,
        "\u00b2",
        "\u0663",
        "0.0000001",
    ),
]
TIMES = [
    *("0001-01-01", "9999-12-31", "0001-01-01T00:00", "9999-12-31T23:59:59", "2026-02-30", "24:00", "9999", "10000"),
    *("0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00", "2026-01-01T00:00:00+23:59", "999999999 00:00:00"),
]
TEXTS = [
    *(
        "",
        " ",
        "a",
        "a\0",
        "\r\nb: c",
        "\x1b\x7f",
        "\u202e\u2028",
        "茶🍵",
        "\ufdfa" * 60,
        "İ" * 250,
        "'\"\\",
        "%",
        "%s{0}",
    ),
    *("(", "<b>", "a,b", "a:b", "1.2-3", "null", "[]", "{}", "on", "__class__", str(uuid.UUID(int=1))),
    *(NOISE[:300], NOISE[:2300], NOISE, "茶" * 400, "a " * 1100),
]
ADDRESSES = [
    *("//[", "http://[", "/\\", "/?a=%", "/%00", "../..", "javascript:0", "http://localhost:x/", "//\u2100"),
    *("/" + NOISE, "/?" + "a&" * 1100, "http://localhost/" + NOISE, "/accounts/login/?next=//["),
    *("a@", '"a\\\n"@example.com', "a@" + "ü" * 63 + ".example", "a" * 300 + "@example.com", "=?x?q?a?=@example.com"),
]
IN_A_FORM = [*NUMBERS, *TIMES, *TEXTS, *ADDRESSES]
ONLY_IN_JSON = [
    None,
    True,
    0,
    -1,
    1.5,
    2**31,
    2**63,
    10**400,
    float("nan"),
    float("inf"),
    [],
    {},
    [{}],
    [None],
    "\ud800",
]

LOOKUPS = [
    "",
    "exact",
    "in",
    "gte",
    "lt",
    "range",
    "isnull",
    "year",
    "year__gt",
    "iso_year",
    "date",
    "regex",
    "len",
    "0",
]

QUERIES = ["&".join(["a=1"] * 1100), "utm=" + NOISE, "a=" + "/" * 1500, "%", "%ff=%ff", "=&=&", "a=%ed%a0%80", "\xff"]
CONTENT_TYPES = [
    *("", "text/plain", "application/json", "application/x-www-form-urlencoded", "multipart/form-data"),
    *("multipart/form-data; boundary=\xff", "multipart/form-data; boundary=other", "text/plain; a*=nothing''%41"),
]
CHARSETS = ["latin-1", "utf-16", "hex", "idna", "undefined", "unicode_escape", "nothing"]
BODIES = [
    b"",
    b"\xff\xfe\0",
    b"[]",
    b"null",
    b'"a"',
    b"{",
    b"[" * 5000,
    b"9" * 5000,
    b"a=1&" * 1100,
    b"a=" + b"b" * 20_000,
]
FILES = [
    *(("a.csv", b""), ("a.csv", b"\xff\xfe\0"), ("a.csv", b'sku,name,price\n"'), ("a.xlsx", b"PK\x03\x04")),
    *(
        ("a.png", b"\x89PNG\r\n\x1a\n"),
        ("茶" * 300 + ".csv", b"order,tracking\n1,2\n"),
        ("..", b"a"),
        ("a\0.csv", b"a\n"),
    ),
]

HEADERS = [
    *("Accept", "Accept-Language", "Accept-Encoding", "Authorization", "Host", "Idempotency-Key", "If-Modified-Since"),
    *("If-None-Match", "Origin", "Range", "Referer", "Sec-Fetch-Site", "User-Agent", "X-CSRFToken", "X-Session-Token"),
    *("X-Email-Verification-Key", "X-Password-Reset-Key", "X-Requested-With"),
]
COOKIES = [
    *(settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME, settings.LANGUAGE_COOKIE_NAME, "messages"),
    *(basket.COOKIE, basket.LAST_MOVE_COOKIE, holds.COOKIE, typed_address.COOKIE),
]
