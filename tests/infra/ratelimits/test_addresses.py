import pytest
from allauth.account.adapter import get_adapter

from shop.infra.ratelimits.addresses import client_network


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("203.0.113.9", "198.51.100.1", "203.0.113.9"),  # Not a proxy of ours.
        ("127.0.0.1", "", "127.0.0.1"),
        ("127.0.0.1", "198.51.100.1", "198.51.100.1"),  # ./dev
        ("172.18.0.5", "172.18.0.1", "172.18.0.1"),  # compose
        ("10.244.1.7", "192.0.2.66, 198.51.100.1, 10.0.0.3", "198.51.100.1"),  # The first was the client's own word.
        ("10.244.1.7", "192.0.2.66, unknown", "10.244.1.7"),
        ("", "198.51.100.1", "198.51.100.1"),
        ("::ffff:10.0.0.3", "::ffff:198.51.100.1", "198.51.100.1"),
        ("::1", "2001:db8:1:2:aaaa::1", "2001:db8:1:2::/64"),
        ("2001:db8:1:2::7%eth0", "198.51.100.1", "2001:db8:1:2::/64"),
    ],
)
def test_only_trusted_proxies_are_believed(rf, peer, forwarded, client):
    assert client_network(rf.get("/", REMOTE_ADDR=peer, HTTP_X_FORWARDED_FOR=forwarded)) == client


def test_allauth_sees_the_same_address(rf, settings):
    request = rf.get("/", HTTP_X_FORWARDED_FOR="198.51.100.1, 10.0.0.3")
    assert get_adapter().get_client_ip(request) == "198.51.100.1"
    settings.TRUSTED_PROXIES = []
    assert get_adapter().get_client_ip(request) == "127.0.0.1"
