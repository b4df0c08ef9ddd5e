import os
import re
import subprocess
import sys

import pytest

from config.env import ROOT

PRODUCTION = {
    "DEMO_MODE": "off",
    "SECRET_KEY": "s" * 50,
    "S3_ACCESS_KEY": "own",
    "S3_SECRET_KEY": "own",
    # shop-only: begin
    "STRIPE_SECRET_KEY": "sk_test_own",
    "STRIPE_WEBHOOK_SECRET": "whsec_own",
    "STRIPE_API_URL": "http://127.0.0.1:9",
    # shop-only: end
}


def start(**settings):
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings"} | settings
    command = [sys.executable, "-c", "import django; django.setup()"]
    return subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("name", "value", "allowed"),
    [
        # shop-only: begin
        ("CHECKOUT_STRATEGY", "fastest", "select_for_update, redis_lock, optimistic, atomic"),
        ("CHECKOUT_STRATEGY", "my.missing.Strategy", "No module named 'my'"),
        ("CHECKOUT_STRATEGY", "pathlib.Path", "Strategy subclass"),
        ("CURRENCY", "dollars", "ISO 4217"),
        # shop-only: end
        ("DEBUG", "maybe", "on, true"),
        ("WEB_THREADS", "0", "from 1 to 256"),
        ("WEB_CONCURRENCY", "many", "from 1 to 256"),
        ("TIME_ZONE", "Mars/Olympus", "time zone"),
        ("DATABASE_URL", "mysql://shop:hunter2@127.0.0.1/shop", "postgres://"),
        ("DATABASE_URL", "postgres://shop:hunter2@127.0.0.1", "a database"),
        ("EMAIL_FROM", "Shop, Inc <shop@example.com>", "one address"),
        ("EMAIL_URL", "smtp://127.0.0.1:port", "smtp://"),
    ],
)
def test_a_bad_value_stops_the_start_with_its_name_and_what_is_allowed(name, value, allowed):
    result = start(**{name: value})
    assert result.returncode == 1
    [message] = result.stderr.splitlines()
    assert message.startswith(name)
    assert allowed in message
    assert "hunter2" not in message


def test_secrets_of_ones_own_start_outside_demo_mode():
    result = start(**PRODUCTION)
    assert (result.returncode, result.stderr) == (0, "")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SECRET_KEY", ""),
        ("SECRET_KEY", "short"),
        ("SECRET_KEY", "demo-secret-key-that-everyone-knows-so-never-use-it-for-real"),
        ("S3_SECRET_KEY", "demo-secret-key"),
        ("DATABASE_URL", "postgres://shop:demo-password@127.0.0.1/shop"),
    ],
)
def test_a_missing_or_demo_secret_stops_the_start_outside_demo_mode(name, value):
    result = start(**PRODUCTION | {name: value})
    assert (result.returncode, result.stderr.split()[0]) == (1, name)


def test_env_example_lists_every_setting():
    source = "\n".join(path.read_text() for path in (ROOT / "config").rglob("*.py"))
    read = set(re.findall(r'env\.\w+\(\s*"([A-Z][A-Z0-9_]+)"', source))
    listed = set(re.findall(r"(?m)^# ([A-Z][A-Z0-9_]+)=", (ROOT / ".env.example").read_text()))
    assert len(read) > 20
    assert {name for name in read - listed if not name.startswith("DEMO_GATEWAY_")} == set()
