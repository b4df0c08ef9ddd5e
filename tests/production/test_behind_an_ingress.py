"""deploy/nginx/kubernetes.conf, with this test as the ingress and a node that tells what Django would conclude."""

import contextlib
import subprocess
import threading
from wsgiref.simple_server import make_server

import pytest
import requests
from django.core.handlers.wsgi import WSGIRequest

from deploy.local.ports import free_port
from deploy.local.program import answers_http
from shop.infra.ratelimits.addresses import client_address
from tests.support.patience import wait_until

from . import files


def node(environ, start_response):
    request = WSGIRequest(environ)
    if request.path == "/long/":
        start_response("200 OK", [("Content-Type", "text/html")])
        return [b"<p>Sale" * 1000]
    start_response("200 OK", [])
    return [f"{request.scheme} {client_address(request)}".encode()]


@contextlib.contextmanager
def nginx(folder, *, ingress_is_trusted):
    port = free_port()
    with make_server("127.0.0.1", 0, node) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        pod = f"127.0.0.1:{server.server_port}"
        addresses = {f"{name}.doorbuster.svc.cluster.local:8000 resolve": pod for name in ("web", "live")}
        addresses["resolver kube-dns"] = "# No name is left to look up: "
        addresses["listen 8080 "] = f"listen 127.0.0.1:{port} "
        if ingress_is_trusted:
            addresses["set_real_ip_from 10.0.0.0/8;"] = "set_real_ip_from 10.0.0.0/8; set_real_ip_from 127.0.0.1;"
        with subprocess.Popen(files.nginx_command("kubernetes.conf", folder, addresses)) as process:
            try:
                wait_until(lambda: process.poll() is not None or answers_http(port, "/nginx-health")(), "NGINX")
                yield f"http://127.0.0.1:{port}"
            finally:
                process.terminate()
                server.shutdown()


@pytest.mark.parametrize(
    ("ingress_is_trusted", "scheme", "addresses", "seen"),
    [
        (True, "https", "203.0.113.7", "https 203.0.113.7"),
        (True, "http", "2001:db8::7", "http 2001:db8::7"),
        (True, "https", "198.51.100.1, 203.0.113.7", "https 203.0.113.7"),
        (True, "https", "198.51.100.1, 10.0.0.7", "https 10.0.0.7"),
        (False, "https", "203.0.113.7", "https 127.0.0.1"),
    ],
)
def test_the_shoppers_scheme_and_address_reach_django(tmp_path, ingress_is_trusted, scheme, addresses, seen):
    headers = {"X-Forwarded-Proto": scheme, "X-Forwarded-For": addresses}
    with nginx(tmp_path, ingress_is_trusted=ingress_is_trusted) as url:
        for path in ("/orders/", "/api/v1/orders", "/sales/drop/"):
            assert requests.get(url + path, headers=headers, timeout=40).text == seen


def test_a_page_is_compressed_behind_a_balancer_or_cdn_that_names_itself(tmp_path):
    with nginx(tmp_path, ingress_is_trusted=True) as url:
        for accepted, sent in {"gzip": "gzip", "identity": None}.items():
            page = requests.get(f"{url}/long/", headers={"Via": "1.1 cdn", "Accept-Encoding": accepted}, timeout=40)
            assert (page.headers.get("Content-Encoding"), page.headers.get("Vary")) == (sent, "Accept-Encoding")
