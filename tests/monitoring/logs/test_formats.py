import json
import logging
import smtplib
import uuid

import pytest
from django.db import DatabaseError, connection, transaction

from shop.monitoring.logs import scrubbing
from shop.monitoring.logs.formats import Json, Plain
from shop.monitoring.logs.scrubbing import Scrub, scrub

STREET = "12 Quince Lane"
FORGERY = 'x", "level": "CRITICAL"}\n{"message": "forged"}\r\u2028\x85\x1b[2J\ud800 level=CRITICAL'


def record(message, *arguments, error=None, logger="shop", extra=None):
    exc_info = error and (type(error), error, error.__traceback__)
    return logging.getLogger(logger).makeRecord(logger, logging.INFO, "", 0, message, arguments, exc_info, extra=extra)


def line(record, form=Json):
    return form().format(Scrub().filter(record))


def test_extra_becomes_fields():
    order = uuid.uuid4()
    entry = json.loads(line(record("order_placed", extra={"order": order, "units": 2, "key": "mail:7"})))
    assert entry.items() >= {"message": "order_placed", "order": str(order), "units": 2, "key": "mail:7"}.items()
    assert " INFO shop order_placed units=2 " in line(record("order_placed", extra={"units": 2}), Plain)


def test_a_field_that_is_named_as_a_secret_is_masked():
    assert json.loads(line(record("tried", extra={"new_password": "two words"})))["new_password"] == "[secret]"


@pytest.mark.parametrize(("logger", "field"), [("django.request", "request"), ("celery.app.trace", "data")])
def test_the_request_and_the_arguments_that_libraries_attach_are_left_out(logger, field):
    assert STREET not in line(record("Failed", logger=logger, extra={field: STREET}))
    assert STREET in line(record("Failed", extra={field: STREET}))  # The control.


def test_a_value_that_cannot_be_printed_does_not_fail_the_code_that_logs_it():
    class Broken:
        __str__ = None

    assert json.loads(line(record("Said %s", Broken(), extra={"what": Broken()})))["what"] == "[unprintable Broken]"
    assert json.loads(line(record(Broken())))["level"] == "INFO"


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
    for each in (record("Said %s", text), record("it_failed", extra={"why": text}), record("No", error=OSError(text))):
        assert private in logging.Formatter("%(message)s %(why)s", defaults={"why": ""}).format(each)  # The control.
        each.created = each.process = 0  # Their digits could match by chance.
        assert private not in line(each) + line(each, Plain)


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


@pytest.mark.django_db
@pytest.mark.parametrize(
    ("statement", "told"),
    [
        ("INSERT INTO home VALUES (%s)", "violates check constraint"),
        ("INSERT INTO home VALUES (E'\\n\\n' || %s)", "violates check constraint"),
        ("SELECT nothing, %s", "does not exist"),
    ],
)
def test_postgresqls_error_is_logged_without_the_row_or_statement_that_it_quotes(statement, told):
    with connection.cursor() as cursor:
        cursor.execute("CREATE TEMP TABLE home (street text CHECK (length(street) < 5))")
        with pytest.raises(DatabaseError) as caught, transaction.atomic():
            cursor.execute(connection.ops.compose_sql(statement, [STREET]))
    error = caught.value
    for each in [
        record("it_failed", extra={"error": error}),
        record("Task raised %r", error),
        record("No", error=error),
        record("No", error=ExceptionGroup("Several", [error])),
    ]:
        assert told in line(each)
        assert STREET not in line(each)
        assert STREET in logging.Formatter("%(message)s %(error)s", defaults={"error": ""}).format(each)  # The control.


def test_an_error_shows_its_message_its_cause_and_its_place():
    with pytest.raises(KeyError) as caught:
        raise KeyError("size") from ValueError("no such colour")
    trace = json.loads(line(record("No", error=caught.value)))["exception"]
    assert trace.startswith("ValueError: no such colour")
    assert trace.endswith("KeyError: 'size'")
    assert __file__ in trace
    entry = json.loads(line(record("it_failed", extra={"error": smtplib.SMTPServerDisconnected("timed out")})))
    assert entry["error"] == "SMTPServerDisconnected: timed out"


@pytest.mark.parametrize("message", ["Said %s", "Too few %s %s"])
def test_a_users_text_cannot_forge_a_line_or_a_field(message):
    forged = record(message, FORGERY, error=OSError(FORGERY), extra={"why": FORGERY, "level": FORGERY})
    [only] = line(forged).splitlines()
    assert json.loads(only)["level"] == "INFO"
    first, *rest = line(forged, Plain).splitlines()
    assert first.isprintable()
    assert all(each.startswith("    ") and each.isprintable() for each in rest)
