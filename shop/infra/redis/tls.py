import ssl
from typing import Any

from .urls import RedisUrl


def tls_options(url: RedisUrl) -> dict[str, Any]:
    """redis-py's. The chain, the dates and the name are checked, as they were before Python 3.13.

    That release also wants every extension of RFC 5280, and many providers' private authorities lack one.
    """
    return url.tls and {**url.tls, "ssl_exclude_verify_flags": [ssl.VERIFY_X509_STRICT]}
