"""A real PostgreSQL with a private authority's certificate, and the tests' own, which has no TLS."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

import psycopg
import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from config.env import ROOT
from deploy.local import lifecycle, postgres
from deploy.local.ports import HOST
from deploy.local.supervisor import Supervisor
from shop.backups import BackupError, dumps
from shop.infra.database.urls import BadDatabaseUrl, connection_options
from tests.support.authority import Authority
from tests.support.pointing import pointed_at

pytestmark = pytest.mark.usefixtures("transactional_db")

ELSEWHERE = "127.1"  # A name to the shop, and loopback to the resolver.
IS_ENCRYPTED = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()"


@pytest.fixture(scope="module")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("postgres") / "authority")


@pytest.fixture(scope="module")
def url(authority):
    with lifecycle.temporary() as stack:
        (program := postgres.program(stack)).set_up()
        folder = stack.data / "postgres"
        for name, path in {"server.crt": authority.certificate, "server.key": authority.key}.items():
            os.chown(shutil.copy(path, folder / name), folder.stat().st_uid, -1)
        program.command.append("--ssl=on")
        Supervisor(stack).boot([program])
        Supervisor(stack).start([program])
        yield postgres.url(stack)


def is_encrypted(url):
    with pointed_at(url), psycopg.connect(**connection.get_connection_params()) as direct:
        return direct.execute(IS_ENCRYPTED).fetchone()[0]


@pytest.mark.parametrize(
    ("host", "mode"),
    [
        *((host, None) for host in ("localhost", "127.0.0.1", "::1", "/run/postgresql")),
        *((host, "require") for host in ("postgres", "db.example.com", "10.0.0.5", "localhost,db.example.com")),
    ],
)
def test_only_this_machine_goes_without_tls(host, mode):
    assert connection_options({"HOST": host}).get("sslmode") == mode


def test_a_database_elsewhere_gets_tls_unless_its_url_says_otherwise(url):
    with_tls, without = (each.replace(HOST, ELSEWHERE) for each in (url, os.environ["DATABASE_URL"]))
    assert is_encrypted(with_tls)
    assert not is_encrypted(f"{without}?sslmode=disable")
    with pointed_at(without), pytest.raises(CommandError, match=r"(?s)does not support SSL.*add \?sslmode=disable"):
        call_command("prepare")


def test_the_environments_stricter_mode_is_kept(url, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PGSSLMODE", "verify-full")
        with pytest.raises(psycopg.OperationalError, match="root certificate"):
            is_encrypted(url.replace(HOST, ELSEWHERE))


def test_tls_works_where_the_home_folder_is_closed_as_under_the_vms_units(url, tmp_path):
    script = f"""
import os, django, psycopg
django.setup()
from django.db import connection
for each in (connection, psycopg.connect(os.environ["DATABASE_URL"])):
    print(each.cursor().execute({IS_ENCRYPTED!r}).fetchone()[0])
"""
    (home := tmp_path / "home").mkdir(mode=0)
    powerless = [] if os.geteuid() else ["setpriv", "--bounding-set=-dac_override,-dac_read_search"]
    environment = os.environ | {"DJANGO_SETTINGS_MODULE": "config.settings", "DATABASE_URL": url, "HOME": str(home)}
    command = [*powerless, sys.executable, "-c", script]
    result = subprocess.run(command, env=environment, cwd=ROOT, capture_output=True, text=True)
    home.chmod(0o700)
    assert result.stdout.split() == ["True", "False"], result.stderr  # The second is the control: libpq by itself.


def test_system_means_the_systems_authorities_and_checks_the_name(url, authority, monkeypatch):
    url += "?sslrootcert=system"
    with pytest.raises(psycopg.OperationalError, match="certificate verify failed"):
        is_encrypted(url)
    with pointed_at(url):
        assert b"BEGIN CERTIFICATE" in Path(connection.get_connection_params()["sslrootcert"]).read_bytes()
    monkeypatch.setenv("SSL_CERT_FILE", str(authority.file))
    assert is_encrypted(url)
    with pytest.raises(psycopg.OperationalError, match="does not match host name"):
        is_encrypted(url.replace(HOST, "localhost"))


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"sslrootcert": "system", "sslmode": "require"}, "verify-full"), ({"sslrootcert": "/no/ca.pem"}, "can read")],
)
def test_a_url_that_would_check_less_than_it_seems_to_is_refused(options, cause):
    with pytest.raises(BadDatabaseUrl, match=cause):
        connection_options({"HOST": HOST, "OPTIONS": options})


def test_a_dump_has_the_urls_options(url, authority, tmp_path):
    checked = f"sslmode=verify-full&sslrootcert={quote(str(authority.file))}&channel_binding=require&sslpassword=a%20b"
    with pointed_at(f"{url}?{checked}"):
        assert dumps.dump(tmp_path).stat().st_size
    # pg_dump by itself, since the shop's own connection would be refused first.
    with pointed_at(f"{url}?sslmode=disable&channel_binding=require"), pytest.raises(BackupError, match="channel bind"):
        dumps._run("pg_dump", f"--file={tmp_path / 'unbound'}")
