"""Where the asyncio clients connect: a port on loopback, or a fleet over TLS."""

import ssl
from dataclasses import dataclass
from urllib.parse import urlsplit

from deploy.local.ports import HOST


@dataclass(frozen=True)
class Site:
    origin: str
    host: str
    port: int
    tls: ssl.SSLContext | None = None

    @classmethod
    def local(cls, port: int) -> "Site":
        return cls(f"http://{HOST}:{port}", HOST, port)

    @classmethod
    def over_tls(cls, url: str) -> "Site":
        parts = urlsplit(url)
        return cls(url, str(parts.hostname), parts.port or 443, ssl.create_default_context())

    @property
    def headers(self) -> str:
        return f"Host: {self.origin.partition('//')[2]}\r\nOrigin: {self.origin}\r\n"
