"""Real servers that demand TLS, a client's certificate and a password."""

import contextlib
import subprocess
from urllib.parse import quote

from deploy.local.places import TOOLS
from deploy.local.ports import HOST, free_port
from deploy.local.redis_process import REDIS_SERVER, node_id
from tests.support.patience import listens, soon

PASSWORD = "hunter2@/:;,#?%+"
SENTINEL_PASSWORD = "hunter3&=+"


class SecuredServers(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self._folder = folder
        self._ports = {}
        self.certificate, self._key = folder / "cert.pem", folder / "key.pem"

    def __enter__(self):
        names = ["-subj", "/CN=test", "-addext", f"subjectAltName=IP:{HOST}"]
        files = ["-out", self.certificate, "-keyout", self._key]
        kind = ["-x509", "-noenc", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
        subprocess.run([TOOLS / "bin" / "openssl", "req", *kind, *names, *files], check=True, capture_output=True)
        with contextlib.ExitStack() as undo:
            undo.callback(self.close)
            self._start_all()
            undo.pop_all()
        return self

    def url(self, topology, database=0, *, password=PASSWORD, trusted=True):
        options = [f"ssl_certfile={self.certificate}", f"ssl_keyfile={self._key}"]
        options += [f"ssl_ca_certs={self.certificate}"] * trusted
        scheme, place = f"rediss+{topology}", f"{HOST}:{self._port(topology)}"
        if topology == "single":
            scheme = "rediss"
        if topology == "sentinel":
            place = f"{HOST}:{self._port('a sentinel that is down')},{place}/shop"
            options.append(f"sentinel_password={quote(SENTINEL_PASSWORD, safe='')}")
        return f"{scheme}://shop:{quote(password, safe='')}@{place}/{database}?{'&'.join(options)}"

    def _start_all(self):
        users = ["user default off", f'user shop on ">{PASSWORD}" ~* &* +@all']
        self._start("single", users)
        monitor = [
            f"monitor shop {HOST} {self._port('single')} 1",
            "auth-user shop shop",
            f'auth-pass shop "{PASSWORD}"',
        ]
        watching = [f'requirepass "{SENTINEL_PASSWORD}"', *(f"sentinel {line}" for line in monitor)]
        self._start("sentinel", watching, "--sentinel")
        node = (
            f"{node_id(1)} {HOST}:{self._port('cluster')}@{self._port('bus')} myself,master - 0 0 1 connected 0-16383"
        )
        (self._folder / "nodes.conf").write_text(f"{node}\nvars currentEpoch 1 lastVoteEpoch 0\n")
        cluster = ["enabled yes", f"port {self._port('bus')}", f"announce-ip {HOST}"]
        self._start("cluster", [*users, "tls-cluster yes", *(f"cluster-{line}" for line in cluster)])
        soon(lambda: "Cluster state changed: ok" in (self._folder / "cluster.log").read_text())

    def _start(self, name, lines, *arguments):
        tls = {"port": self._port(name), "replication": "yes", "key-file": self._key}
        tls |= {"cert-file": self.certificate, "ca-cert-file": self.certificate}
        common = [
            f"bind {HOST}",
            "port 0",
            f"logfile {name}.log",
            *(f"tls-{key} {value}" for key, value in tls.items()),
        ]
        (file := self._folder / f"{name}.conf").write_text("\n".join([*common, *lines]))
        server = self.enter_context(subprocess.Popen([REDIS_SERVER, file, *arguments], cwd=self._folder))
        self.callback(server.kill)
        soon(listens(self._port(name)))

    def _port(self, name):
        return self._ports.setdefault(name, free_port(avoid=self._ports.values()))
