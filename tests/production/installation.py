"""docs/vm.md on loopback: the units' own command lines, the VM's NGINX files, and a .env made from the example."""

import json
import os
import re
import secrets
import subprocess
import sys
from urllib.parse import urlsplit

import boto3
import psycopg
import requests

from config import env_file
from deploy.local import servers
from deploy.local.places import ROOT, TOOLS
from deploy.local.program import Program, answers_http
from deploy.local.supervisor import Supervisor

from . import files

EXAMPLE = env_file.parse((ROOT / "deploy" / "production.env.example").read_text())
S3_KEYS = {"accessKey": "dummy-access-key", "secretKey": "dummy-secret-key"}


class Installation:
    """It has its own S3 and SMTP servers, and its own databases on the tests' PostgreSQL and Redis."""

    def __init__(self, stack, stripe):
        self.stack, self.stripe, self.folder = stack, stripe, stack.folder("etc")
        self.url, self.certificate = f"https://localhost:{stack.port('https')}", str(self.folder / "fullchain.pem")
        self.supervisor = Supervisor(stack)
        files.make_certificate(self.folder)
        backing = [self._s3(), self._smtp()]
        self.programs = {each.name: each for each in self._units()}
        self.supervisor.boot(backing, list(self.programs.values()))
        self.supervisor.start(backing)
        self.settings = EXAMPLE | self._filled_in()
        self.move_to_empty_servers()

    def move_to_empty_servers(self):
        """A new bucket, and a new database whose owner, as on a managed server, is no superuser."""
        name, server = f"shop{secrets.token_hex(4)}", urlsplit(os.environ["DATABASE_URL"])
        with psycopg.connect(server.geturl(), autocommit=True) as connection:
            connection.execute(f"CREATE ROLE {name} LOGIN PASSWORD 'dummy'")
            connection.execute(f"CREATE DATABASE {name} OWNER {name}")
        self.s3.create_bucket(Bucket=name)
        self.set_bucket_policy(name, (ROOT / "deploy" / "bucket-policy.json").read_text())
        self.settings |= {
            "DATABASE_URL": f"postgres://{name}:dummy@{server.hostname}:{server.port}/{name}",
            "S3_BUCKET": name,
            "MEDIA_URL": f"{self.local('s3')}/{name}/",
        }
        (self.folder / ".env").write_text("".join(f"{name}={value}\n" for name, value in self.settings.items()))

    def set_bucket_policy(self, bucket, policy):
        self.s3.put_bucket_policy(Bucket=bucket, Policy=policy.replace("BUCKET", bucket))

    @property
    def s3(self):
        keys = {"aws_access_key_id": S3_KEYS["accessKey"], "aws_secret_access_key": S3_KEYS["secretKey"]}
        return boto3.client("s3", endpoint_url=self.local("s3"), region_name="us-east-1", **keys)

    def local(self, name):
        return f"http://127.0.0.1:{self.stack.port(name)}"

    def start(self, *names):
        self.supervisor.start(self.programs[name] for name in names)

    def execute(self, command, **settings):
        return subprocess.run(self._alone(command, **settings), cwd=ROOT, capture_output=True, text=True)

    def manage(self, *arguments, **settings):
        return self.execute([sys.executable, "manage.py", *arguments], **settings)

    def python(self, code, **settings):
        return output(self.manage("shell", "--no-imports", "--command", code, **settings))

    def visitor(self):
        session = requests.Session()
        session.trust_env, session.verify = False, self.certificate
        return session

    def _alone(self, command, **settings):
        """With nothing from the tests' environment."""
        given = {"PATH": TOOLS / "bin", "ENV_FILE": self.folder / ".env", "SSL_CERT_FILE": self.certificate}
        own = files.service("prepare")["Environment"].split()
        return [
            "/usr/bin/env",
            "-i",
            *own,
            *(f"{name}={value}" for name, value in (given | settings).items()),
            *command,
        ]

    def _filled_in(self):
        roles = enumerate(["REDIS_STATE_URL", "REDIS_CACHE_URL", "REDIS_BROKER_URL"], start=10)
        return {
            **{name: re.sub(r"\d+\Z", str(number), os.environ[name]) for number, name in roles},
            **{name: value for name, value in self.stripe.settings.items() if name != "PAYMENT_GATEWAY"},
            "SITE_URL": self.url,
            "SECRET_KEY": secrets.token_urlsafe(50),
            "MONITOR_TOKEN": secrets.token_urlsafe(50),
            "S3_ENDPOINT_URL": self.local("s3"),
            "S3_ACCESS_KEY": S3_KEYS["accessKey"],
            "S3_SECRET_KEY": S3_KEYS["secretKey"],
            "EMAIL_URL": f"smtp+tls://shop%40example.com:p%2Fss@127.0.0.1:{self.stack.port('smtp')}",
            "EMAIL_FROM": "Corner Shop <orders@example.com>",
            **{"WEB_CONCURRENCY": 1, "WORKER_CONCURRENCY": 1, "DRAIN_SECONDS": 0},  # To be quick.
        }

    def _units(self):
        """One node of each kind. NGINX passes over the ports of the other two."""
        port = self.stack.port
        for kind in ("web", "live"):
            command = self._alone(files.command_of(f"{kind}@", port=port(kind)))
            yield Program(kind, command, ready=answers_http(port(kind), "/readyz"))
        yield from (Program(kind, self._alone(files.command_of(kind))) for kind in ("worker", "beat"))
        names = {8001: "web", 8002: "web-2", 8011: "live", 8012: "live-2"}
        addresses = {f"127.0.0.1:{own} ": f"127.0.0.1:{port(name)} " for own, name in names.items()}
        addresses["listen 80;"] = f"listen 127.0.0.1:{port('http')};"
        addresses["listen 443 "] = f"listen 127.0.0.1:{port('https')} "
        command = files.nginx_command("vm.conf", self.folder, addresses)
        yield Program("nginx", command, ready=answers_http(port("http"), "/nginx-health"))

    def _like_dev(self, name):
        return next(program for program in servers.programs(self.stack) if program.name == name)

    def _s3(self):
        shop = {"name": "shop", "credentials": [S3_KEYS], "actions": ["Admin", "Read", "Write", "List"]}
        (identities := self.folder / "s3.json").write_text(json.dumps({"identities": [shop]}))
        program = self._like_dev("s3")
        program.command.append(f"-s3.config={identities}")
        return program

    def _smtp(self):
        (passwords := self.folder / "smtp-passwords").write_text("shop@example.com:p/ss\n")
        program = self._like_dev("mail")
        program.command += [f"--smtp-tls-cert={self.certificate}", f"--smtp-tls-key={self.folder / 'privkey.pem'}"]
        program.command += ["--smtp-require-starttls", f"--smtp-auth-file={passwords}"]
        return program


def output(result):
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout
