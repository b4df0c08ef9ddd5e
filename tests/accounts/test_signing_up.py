import pytest

from shop.accounts.models import User
from shop.infra.outbox.delivery import deliver_due

pytestmark = pytest.mark.django_db(transaction=True)


def test_signing_up_does_not_wait_for_the_mail_server(client, mailoutbox):
    assert (
        client.post("/accounts/signup/", {"email": "new@example.com", "password1": "a long password"}).status_code
        == 302
    )
    assert mailoutbox == []
    deliver_due()
    [mail] = mailoutbox
    assert (mail.to, "Doorbuster" in mail.body, "/confirm-email/" in mail.body) == (["new@example.com"], True, True)


@pytest.mark.parametrize("email", ["a" * 300 + "@example.com", "a@" + "İ" * 50 + ".com"], ids=["long", "bad domain"])
def test_an_address_that_cannot_be_stored_or_mailed_is_refused_beside_its_field(client, email):
    response = client.post("/accounts/signup/", {"email": email, "password1": "a long password"})
    assert (list(response.context["form"].errors), User.objects.count()) == (["email"], 0)


def test_half_a_character_in_a_password_is_a_bad_request(client):
    body = r'{"email": "a@example.com", "password": "\ud800"}'
    assert client.post("/api/auth/app/v1/auth/login", body, "application/json").status_code == 400
