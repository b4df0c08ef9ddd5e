"""A provider's own authority is trusted when it is named, and every other check stands."""

import socket
import ssl
import subprocess
import sys

import kombu
import pytest
import redis
from django.utils.module_loading import import_string

from config import settings as real_settings
from deploy.local.places import TOOLS
from deploy.local.ports import HOST, free_port
from deploy.local.redis_process import REDIS_SERVER
from shop.infra.redis import broker
from shop.infra.redis.clients import client_for
from shop.infra.redis.urls import parse_url
from tests.support.authority import Authority
from tests.support.patience import listens, soon


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("private") / "authority")


@pytest.fixture(scope="module")
def stranger(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("private") / "stranger")


def serving(command, port, folder):
    with subprocess.Popen([str(word) for word in command], cwd=folder) as server:
        try:
            soon(listens(port))
            yield port
        finally:
            server.kill()


@pytest.fixture(scope="module")
def redis_port(authority):
    tls = ["--tls-port", port := free_port(), "--tls-cert-file", authority.certificate, "--tls-key-file", authority.key]
    command = [REDIS_SERVER, "--bind", HOST, "--port", 0, "--tls-auth-clients", "no", *tls]
    yield from serving(command, port, authority.file.parent)


@pytest.fixture(scope="module")
def smtp_port(authority):
    listen = [f"--listen={HOST}:{free_port()}", f"--smtp={HOST}:{(port := free_port())}"]
    tls = [f"--smtp-tls-cert={authority.certificate}", f"--smtp-tls-key={authority.key}"]
    offline = ["--disable-version-check", "--smtp-disable-rdns", "--database=mail.db"]
    yield from serving([TOOLS / "bin" / "mailpit", *listen, *tls, *offline], port, authority.file.parent)


def as_client(url):
    client_for(url).ping()


def as_broker(url):
    parsed = parse_url(url)
    with kombu.Connection(broker.broker_url(parsed), ssl=broker.broker_tls(parsed)) as connection:
        connection.channel()


@pytest.mark.skipif(sys.version_info < (3, 13), reason="its flags came with Python 3.13")
def test_control_pythons_defaults_reject_such_an_authority(authority, redis_port):
    context = ssl.create_default_context(cafile=authority.file)
    with socket.create_connection((HOST, redis_port)) as plain, pytest.raises(ssl.SSLError, match="key usage"):
        context.wrap_socket(plain, server_hostname=HOST)


@pytest.mark.parametrize("connect", [as_client, as_broker])
def test_redis(connect, authority, stranger, redis_port):
    connect(f"rediss://{HOST}:{redis_port}?ssl_ca_certs={authority.file}")
    with pytest.raises(redis.ConnectionError, match="certificate verify failed"):
        connect(f"rediss://{HOST}:{redis_port}?ssl_ca_certs={stranger.file}")
    with pytest.raises(redis.ConnectionError, match="mismatch"):
        connect(f"rediss://localhost:{redis_port}?ssl_ca_certs={authority.file}")


def test_mail(authority, stranger, smtp_port, monkeypatch):
    def connect(host, trusted):
        monkeypatch.setenv("SSL_CERT_FILE", str(trusted.file))
        with import_string(real_settings.MAILERS["default"]["BACKEND"])(
            alias="default", host=host, port=smtp_port, use_tls=True, timeout=30
        ):
            pass

    connect(HOST, authority)
    for host, trusted in [(HOST, stranger), ("localhost", authority)]:
        with pytest.raises(ssl.SSLCertVerificationError):
            connect(host, trusted)
