import pytest
from django.core.mail import EmailMessage, mailers

from deploy.local.ports import HOST, free_port
from loadtests.fleet import Fleet, FleetError
from tests.config.test_settings import PRODUCTION, start

STAGING = PRODUCTION | {"STAGING_MODE": "on", "STAGING_KEY": "k" * 32, "PAYMENT_GATEWAY": ""}


@pytest.mark.parametrize(
    ("changes", "named"),
    [
        ({"STRIPE_SECRET_KEY": "sk_live_hunter2"}, "STRIPE_SECRET_KEY"),
        ({"STRIPE_SECRET_KEY": "rk_live_hunter2_test_"}, "STRIPE_SECRET_KEY"),
        ({"PAYMENT_GATEWAY": "stripe"}, "PAYMENT_GATEWAY"),
        ({"DEMO_MODE": "on"}, "STAGING_MODE"),
        ({"STAGING_KEY": "hunter2"}, "STAGING_KEY"),
        ({"STAGING_MAIL_TO": "one@example.com, two@example.com"}, "STAGING_MAIL_TO"),
    ],
)
def test_staging_does_not_start_with(changes, named):
    result = start(**STAGING | changes)
    assert (result.returncode, result.stderr.split()[0]) == (1, named)
    assert "hunter2" not in result.stderr


def test_control_it_starts_beside_a_test_key():
    result = start(**STAGING)
    assert (result.returncode, result.stderr) == (0, "")


def test_with_no_address_for_the_team_no_mail_server_is_called(settings):
    nobody_listens = {"host": HOST, "port": free_port()}
    settings.MAILERS = {"default": {"BACKEND": "shop.staging.mail.Backend", "OPTIONS": nobody_listens}}
    mail = EmailMessage("Hello", "", to=["real@example.com"], bcc=["hidden@example.com"])
    mailers.default.open()
    assert mail.send() == 1

    settings.STAGING_MAIL_TO = "team@example.com"  # The control.
    with pytest.raises(ConnectionRefusedError):
        mail.send()


@pytest.mark.parametrize("url", ["", "localhost", "http://localhost", "https://localhost/x", "https://localhost:port"])
def test_the_key_is_sent_only_to_a_site_over_tls(url):
    with pytest.raises(FleetError, match="SITE_URL"):
        Fleet(url, "key")
