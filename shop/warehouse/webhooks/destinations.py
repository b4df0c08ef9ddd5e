"""Where a webhook may go. Staff choose the URL, so it must not lead into the shop's own network."""

import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

from django.conf import settings
from urllib3.exceptions import LocationParseError
from urllib3.util import Url, parse_url

type Address = IPv4Address | IPv6Address

# Clouds' own services at addresses that pass for public, or that the demo would allow as private.
METADATA = {ip_address(each) for each in ("168.63.129.16", "100.100.100.200", "192.0.0.192", "fd00:ec2::254")}
NAT64, GLOBAL_IPV6 = ip_network("64:ff9b::/96"), ip_network("2000::/3")
NOT_PUBLIC = "It leads to an address that is not on the public internet."


class BadDestination(Exception):
    pass


def check_url(text: str) -> Url:
    """All that can be told with no look-up. The demo may use http, and a receiver on your own machine."""
    try:
        url = parse_url(text)
    except LocationParseError:
        raise BadDestination("This is not a URL.") from None
    if url.scheme not in ({"http", "https"} if settings.DEMO_MODE else {"https"}) or not url.host:
        raise BadDestination("It must start with https:// and a host's name.")
    if url.auth:
        raise BadDestination("Leave the user and password out. The signature shows who is calling.")
    host = host_of(url).rstrip(".")
    address = _written_address("127.0.0.1" if host.rpartition(".")[2] == "localhost" else host)
    if address and not is_allowed(address):
        raise BadDestination(NOT_PUBLIC)
    return url


def addresses_of(url: Url) -> list[str]:
    """Connect to these and not to the name, which could lead elsewhere a moment later."""
    found = socket.getaddrinfo(host_of(url), None, type=socket.SOCK_STREAM)
    addresses = list(dict.fromkeys(str(each[4][0]) for each in found))
    if not all(is_allowed(ip_address(each)) for each in addresses):
        raise BadDestination(NOT_PUBLIC)
    return addresses


def is_allowed(address: Address) -> bool:
    if isinstance(address, IPv6Address) and (address.ipv4_mapped or address in NAT64):
        address = IPv4Address(address.packed[-4:])
    if address in METADATA or address.is_link_local or address.is_multicast or address.is_unspecified:
        return False
    if settings.DEMO_MODE:
        return True
    if isinstance(address, IPv6Address) and (address not in GLOBAL_IPV6 or address.sixtofour):
        return False
    return address.is_global


def host_of(url: Url) -> str:
    return str(url.host).strip("[]")


def _written_address(host: str) -> Address | None:
    with suppress(ValueError):
        return ip_address(host)
    with suppress(OSError, ValueError):
        return IPv4Address(socket.inet_aton(host))  # Such as 0x7f.1, which resolvers take for 127.0.0.1.
    return None
