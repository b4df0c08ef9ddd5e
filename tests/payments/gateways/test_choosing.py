import subprocess
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from deploy.local.places import ROOT
from shop.payments.gateways import get_gateway

DEMO_CLASS = "shop.payments.gateways.demo.DemoGateway"
STRIPE = {"STRIPE_SECRET_KEY": "sk_test_dummy", "STRIPE_WEBHOOK_SECRET": "whsec_dummy"}


def run(code, environment):
    # With a database of its own named, it borrows nothing from a shop that ./dev is running.
    environment = {"ENV_FILE": "/dev/null", "DATABASE_URL": "postgres://127.0.0.1:9/unused", **environment}
    return subprocess.run([sys.executable, "-c", code], cwd=ROOT, env=environment, capture_output=True, text=True)


def start(environment):
    # This one file, so that the test needs none of the other settings.
    return run("import runpy; print(runpy.run_path('config/settings/payments.py')['PAYMENT_GATEWAY'])", environment)


@pytest.mark.parametrize(
    ("environment", "chosen"),
    [
        ({"DEMO_MODE": "on"}, "demo"),
        (STRIPE, "stripe"),
        ({"DEMO_MODE": "on", "PAYMENT_GATEWAY": "Stripe", **STRIPE}, "stripe"),
        ({"PAYMENT_GATEWAY": "shop.payments.Own"}, "shop.payments.Own"),
    ],
)
def test_the_gateway_follows_the_setting_or_else_demo_mode(environment, chosen):
    assert start(environment).stdout.strip() == chosen


@pytest.mark.parametrize(
    ("environment", "name"),
    [
        ({"PAYMENT_GATEWAY": "demo"}, "PAYMENT_GATEWAY"),
        ({"PAYMENT_GATEWAY": "strpe"}, "PAYMENT_GATEWAY"),
        ({"PAYMENT_GATEWAY": "no.such.Gateway"}, "PAYMENT_GATEWAY"),
        ({}, "STRIPE_SECRET_KEY"),
        ({"DEMO_MODE": "on", "PAYMENT_GATEWAY": "stripe"}, "STRIPE_SECRET_KEY"),
        (STRIPE | {"STRIPE_SECRET_KEY": "pk_test_dummy"}, "STRIPE_SECRET_KEY"),
        (STRIPE | {"STRIPE_WEBHOOK_SECRET": "demo-dummy"}, "STRIPE_WEBHOOK_SECRET"),
        (STRIPE | {"STRIPE_API_URL": "localhost"}, "STRIPE_API_URL"),
    ],
)
def test_a_bad_setting_stops_the_start_with_its_name(environment, name):
    result = start(environment)
    assert (result.returncode, result.stderr.split()[0]) == (1, name)
    assert "dummy" not in result.stderr


def test_a_dotted_path_names_a_class_but_is_no_way_around_demo_mode(settings):
    settings.PAYMENT_GATEWAY = DEMO_CLASS
    assert get_gateway().name == "demo"
    settings.DEMO_MODE = False
    with pytest.raises(ImproperlyConfigured, match="DEMO_MODE=on"):
        get_gateway()


@pytest.mark.parametrize("path", ["shop.payments.Missing", "pathlib.Path", "os.getcwd"])
def test_a_path_to_no_gateway_is_refused_with_the_settings_name(settings, path):
    settings.PAYMENT_GATEWAY = path
    with pytest.raises(ImproperlyConfigured, match=f"PAYMENT_GATEWAY is '{path}'"):
        get_gateway()


@pytest.mark.parametrize(("name", "loaded"), [("demo", "False"), ("stripe", "True")])
def test_stripes_sdk_is_loaded_only_when_it_is_chosen(name, loaded):
    code = f"""
import sys, django.conf, shop.payments.gateways
django.conf.settings.configure(DEMO_MODE=True, CURRENCY="USD", PAYMENT_GATEWAY={name!r}, **{STRIPE})
shop.payments.gateways.get_gateway()
print("stripe" in sys.modules)
"""
    assert run(code, {}).stdout.strip() == loaded
