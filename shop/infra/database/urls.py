"""What the shop adds to the options of DATABASE_URL, for every program that connects with libpq."""

import ipaddress
import os
import ssl
from pathlib import Path
from typing import Any

NO_FILE = f"{os.devnull}/none"


class BadDatabaseUrl(ValueError):
    """The message completes "It must be …"."""


def connection_options(database: dict[str, Any]) -> dict[str, Any]:
    """The options of one of Django's `DATABASES`, over safer defaults than libpq's."""
    # After a failover, the name may still lead to the old primary, which is now a replica.
    options = {"target_session_attrs": "read-write", **database.get("OPTIONS", {})}
    authorities = _chosen(options, "sslrootcert")
    if authorities == "system":
        options |= _trust_the_system(_chosen(options, "sslmode"))
    elif authorities and not os.access(authorities, os.R_OK):
        raise BadDatabaseUrl("a URL whose sslrootcert is `system`, or a file that the shop can read")
    hosts = str(options.get("hostaddr") or database["HOST"]).split(",")
    if not _chosen(options, "sslmode") and not all(map(_is_this_machine, hosts)):
        options["sslmode"] = "require"  # libpq would take plaintext from anyone who offers nothing else.
    if not _chosen(options, "sslcert") and _is_home_closed():
        options["sslcert"] = NO_FILE
    return options


def _chosen(options: dict[str, Any], name: str) -> str:
    return str(options.get(name) or os.environ.get(f"PG{name.upper()}", ""))


def _trust_the_system(mode: str) -> dict[str, str]:
    """psycopg's wheel has an OpenSSL of its own, which looks for authorities where the wheel was built."""
    if mode not in {"", "verify-full"}:  # Anyone can get a certificate for some name from a public authority.
        raise BadDatabaseUrl("a URL with sslmode=verify-full, since it has sslrootcert=system")
    if not (file := ssl.get_default_verify_paths().cafile):
        raise BadDatabaseUrl("a URL whose sslrootcert is a file, since this system has no file of authorities")
    return {"sslrootcert": file, "sslmode": "verify-full"}


def _is_this_machine(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost" or host.startswith(("/", "@"))


def _is_home_closed() -> bool:
    """As under systemd's ProtectHome. libpq gives up on TLS if it may not look there for a client's certificate."""
    try:
        Path("~/.postgresql/postgresql.crt").expanduser().stat()
    except (OSError, RuntimeError) as error:
        return isinstance(error, PermissionError)
    return False
