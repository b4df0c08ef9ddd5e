"""The client's address, as told by trusted proxies only."""

from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

from django.conf import settings
from django.http import HttpRequest

type Address = IPv4Address | IPv6Address


def client_address(request: HttpRequest) -> Address:
    """Each proxy adds its own peer to X-Forwarded-For, so read from the right for as long as the teller is ours."""
    address = _parse(request.META.get("REMOTE_ADDR") or "127.0.0.1")  # A Unix socket's peer has none.
    hops = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
    while hops and any(address in network for network in settings.TRUSTED_PROXIES):
        try:
            address = _parse(hops.pop())
        except ValueError:
            break
    return address


def client_network(request: HttpRequest) -> str:
    """One IPv6 subscriber has a whole /64 to choose from."""
    address = client_address(request)
    return str(address if address.version == 4 else IPv6Network((int(address), 64), strict=False))


def _parse(text: str) -> Address:
    address = ip_address(text.strip())
    return getattr(address, "ipv4_mapped", None) or address
