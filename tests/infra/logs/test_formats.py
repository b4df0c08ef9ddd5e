import json
import logging
import smtplib
import uuid

import pytest
from django.db import IntegrityError, connection, transaction
from pydantic import TypeAdapter, ValidationError

from shop.infra.logs import scrubbing
from shop.infra.logs.formats import Json, Plain
from shop.infra.logs.scrubbing import scrub

STREET = "12 Quince Lane"
FORGERY = 'x", "level": "CRITICAL"}\n{"message": "forged"}\r\u2028\x85\x1b[2J\ud800 level=CRITICAL'


def record(message, *arguments, error=None):
    return logging.makeLogRecord(
        {"name": "shop", "levelname": "INFO", "msg": message, "args": arguments}
        | {"exc_info": error and (type(error), error, error.__traceback__)}
    )


def test_the_names_in_a_message_become_fields():
    order = uuid.uuid4()
    entry = json.loads(Json().format(record("order_placed order=%s units=%d key=%r", order, 2, "mail:7")))
    assert entry.items() >= {"message": "order_placed", "order": str(order), "units": 2, "key": "mail:7"}.items()


@pytest.mark.parametrize(
    ("text", "private"),
    [
        ("refused: {'ann.lee+x@example.com': (550, b'no')}", "ann.lee"),
        ("to o'hara@example.com", "hara"),
        ('to "ann lee"@example.com', "ann"),
        ("-" * 300 + "ann@example.com", "ann"),
        ("to änn@bücher.example", "cher"),
        ("GET /users/ann%40example.com", "ann"),
        ("Invalid request from ip=203.0.113.9: bad", "113"),
        ("from 203.0.113.9.", "113"),
        ("from [2001:db8::7334]:443", "7334"),
        ("from 2001:db8:0:1:2:3:4:7334", "7334"),
        ("from ::ffff:203.0.113.9", "113"),
        ("postgres://shop:hunter2@db/shop", "hunter2"),
        ("redis://:hun@ter2@cache/0", "ter2"),
        ("host=db password=hunter2 user=shop", "hunter2"),
        ("{'password1': 'two words'}", "words"),
        ("Authorization: Bearer abc.def-ghi", "def"),
        ("no session :1:django.contrib.sessions.cachek3j4h5g6f7d8s9a0q1w2e3r4t5y6u7i8", "k3j4"),
        ("Invalid key sk_live_4eC39", "4eC39"),
        ("GET /accounts/password/reset/key/1-cx9-77ab/", "77ab"),
        ("GET /accounts/confirm-email/MQ:1tQ:Zx-9/", "Zx-9"),
        ("GET /admin/orders/?q=Quince+Lane", "Quince"),
    ],
)
def test_secrets_and_addresses_are_masked_in_messages_fields_and_errors(text, private):
    for each in (record("Said %s", text), record("it_failed why=%r", text), record("No", error=OSError(text))):
        assert private in logging.Formatter().format(each)  # The control.
        for form in (Json(), Plain()):
            each.created = each.msecs = each.process = 0  # Their digits could match by chance.
            assert private not in form.format(each)


@pytest.mark.parametrize(
    "text", ["relay at 2031-12-25T09:47:42+00:00", "gunicorn 27.0.1", f"refund:{uuid.uuid4()}", "cast x::uuid", "Why?"]
)
def test_times_versions_and_ids_are_left_alone(text):
    assert scrub(text) == text


def test_the_shops_own_secrets_are_masked_whatever_their_shape(monkeypatch):
    monkeypatch.setenv("SECRET_KEY", "plain words here")
    monkeypatch.setenv("EMAIL_URL", "smtp://shop:open%20sesame@127.0.0.1")
    monkeypatch.setattr(scrubbing, "_own_secrets", scrubbing._own_secrets.__wrapped__)
    assert scrub("tried plain words here, then open sesame") == "tried [secret], then [secret]"


def test_a_long_text_is_cut_between_words():
    assert scrub("a " * 997 + "ann.lee@example.com" + " b" * 10**6) == "a " * 997 + "[…]"


def fail_in_postgres():
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("CREATE TEMP TABLE home (street text CONSTRAINT short CHECK (length(street) < 5))")
        cursor.execute("INSERT INTO home VALUES (%s)", [STREET])


def fail_with_a_cause():
    try:
        TypeAdapter(int).validate_python(STREET)
    except ValidationError as error:
        raise RuntimeError(f"Cannot ship to {STREET}") from error


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("fail", "told"), [(fail_in_postgres, "sqlstate=23514 constraint=short"), (fail_with_a_cause, "ValidationError")]
)
def test_an_error_that_quotes_a_street_is_logged_with_its_kind_and_place_but_not_its_text(fail, told):
    with pytest.raises((IntegrityError, RuntimeError)) as caught:
        fail()
    error = caught.value
    quoting = [record("it_failed error=%r", error), record(error), record("Task raised %s", repr(error), error=error)]
    for each in quoting:
        assert STREET not in Json().format(each)
        assert type(error).__name__ in Json().format(each)
    trace = json.loads(Json().format(quoting[-1]))["exception"]
    assert told in trace
    assert f"in {fail.__name__}" in trace
    assert all(STREET in logging.Formatter().format(each) for each in quoting)  # The control.


def test_an_error_of_a_server_keeps_its_text():
    entry = json.loads(Json().format(record("it_failed error=%r", smtplib.SMTPServerDisconnected("timed out"))))
    assert entry["error"] == "SMTPServerDisconnected: timed out"


def test_with_debug_on_every_error_keeps_its_text(monkeypatch):
    monkeypatch.setenv("DEBUG", "on")
    assert "no such size" in Plain().format(record("No", error=ValueError("no such size")))


@pytest.mark.parametrize("message", ["Said %s", "it_failed why=%s", "it_failed level=%s", "Too few %s %s"])
def test_a_users_text_cannot_forge_a_line_or_a_field(message):
    [line] = Json().format(record(message, FORGERY, error=OSError(FORGERY))).splitlines()
    assert json.loads(line)["level"] == "INFO"
    first, *rest = Plain().format(record(message, FORGERY, error=OSError(FORGERY))).splitlines()
    assert first.isprintable()
    assert all(line.startswith("    ") and line.isprintable() for line in rest)
