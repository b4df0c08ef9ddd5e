"""The tests' S3, behind a stand-in for what Amazon adds: roles, session tokens and regions. All are on loopback."""

import json
import os
import re
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
import urllib3
from botocore.auth import S3SigV4Auth
from botocore.awsrequest import AWSRequest
from botocore.credentials import Credentials

from config.env import ROOT
from deploy.local.ports import HOST
from shop.infra.storage import media
from tests.config.test_settings import PRODUCTION

REGION = "eu-west-1"
ROLE = {"AccessKeyId": "role", "SecretAccessKey": "dummy", "Token": "of-the-role", "Expiration": "2100-01-01T00:00:00Z"}
TOKENS = {"role": ROLE["Token"], "own": None}  # What must come with each key.

CHECK_BOTH = """
import asyncio, django
django.setup()
from django.core.management import CommandError, call_command
from shop.infra.probes.report import CHECKS
try:
    call_command("check_bucket")
except CommandError as error:
    print(error)
print(getattr(asyncio.run(CHECKS["storage"].get_result()).error, "message", "ok"))
"""
BOTH_PASS = ["Product pictures are public, and nothing else is.", "ok"]


class Amazon(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        if self.path == "/role":
            return self.answer(200, json.dumps(ROLE).encode())
        key, region = re.search(r"Credential=(\w+)/\d+/([\w-]+)/", self.headers["Authorization"]).groups()
        self.server.seen.add((key, region))
        if region != REGION:
            return self.answer(301, b"<Error><Code>PermanentRedirect</Code></Error>")
        if key not in TOKENS or self.headers["X-Amz-Security-Token"] != TOKENS[key]:
            return self.answer(400, b"<Error><Code>InvalidToken</Code></Error>")
        request = AWSRequest(self.command, media().endpoint_url + self.path, data=body)
        S3SigV4Auth(Credentials(media().access_key, media().secret_key), "s3", media().region_name).add_auth(request)
        real = urllib3.request(self.command, request.url, body=body, headers=dict(request.headers))
        return self.answer(real.status, real.data)

    do_HEAD = do_PUT = do_DELETE = do_GET

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("X-Amz-Bucket-Region", REGION)
        self.send_header("Content-Length", len(body))
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)

    def log_message(self, *_):
        pass


@pytest.fixture
def amazon():
    media().ensure_bucket()
    with ThreadingHTTPServer((HOST, 0), Amazon) as server:
        server.seen, server.url = set(), f"http://{HOST}:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def check_both(amazon, **settings):
    """What `check_bucket` and `/health/` say."""
    environment = {name: value for name, value in os.environ.items() if not name.startswith("AWS_")} | PRODUCTION
    environment |= dict.fromkeys(["AWS_CONFIG_FILE", "AWS_SHARED_CREDENTIALS_FILE", "BOTO_CONFIG"], os.devnull)
    environment |= {
        "AWS_EC2_METADATA_DISABLED": "true",
        "DJANGO_SETTINGS_MODULE": "config.settings",
        "DATABASE_URL": f"postgres://{HOST}:9/unused",
        "S3_ENDPOINT_URL": amazon.url,
        "S3_REGION": REGION,
        "MEDIA_URL": f"{media().endpoint_url}/{media().bucket_name}/",
    }
    command = [sys.executable, "-c", CHECK_BOTH]
    result = subprocess.run(command, env=environment | settings, cwd=ROOT, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    return result.stdout.splitlines()


def test_with_no_keys_the_machines_role_is_used(amazon):
    role = {"AWS_CONTAINER_CREDENTIALS_FULL_URI": f"{amazon.url}/role"}
    assert check_both(amazon, S3_ACCESS_KEY="", S3_SECRET_KEY="", **role) == BOTH_PASS
    assert amazon.seen == {("role", REGION)}


def test_with_no_keys_and_no_role_both_say_so(amazon):
    by_command, by_health = check_both(amazon, S3_ACCESS_KEY="", S3_SECRET_KEY="")
    assert "Unable to locate credentials" in by_command
    assert "no IAM role" in by_health


def test_another_programs_session_token_is_not_sent_with_the_shops_keys(amazon):
    ambient = {"AWS_ACCESS_KEY_ID": "other", "AWS_SECRET_ACCESS_KEY": "dummy", "AWS_SESSION_TOKEN": "of-the-other"}
    assert check_both(amazon, **ambient) == BOTH_PASS
    assert amazon.seen == {("own", REGION)}


def test_both_follow_a_bucket_to_its_own_region(amazon):
    assert check_both(amazon, S3_REGION="us-east-1") == BOTH_PASS
    assert amazon.seen == {("own", "us-east-1"), ("own", REGION)}


def test_control_both_fail_with_a_key_that_is_refused(amazon):
    by_command, by_health = check_both(amazon, S3_ACCESS_KEY="unknown")
    assert "InvalidToken" in by_command
    assert by_health == "S3 answered 400 for the bucket."
