"""A private certificate authority as many providers run one: without the keyUsage that Python 3.13 wants."""

import subprocess

from deploy.local.places import TOOLS
from deploy.local.ports import HOST


class Authority:
    def __init__(self, folder):
        folder.mkdir()
        self.file, self.certificate, self.key = folder / "ca.pem", folder / "server.pem", folder / "server.key"
        self._make("/CN=authority", self.file, folder / "ca.key", "basicConstraints=critical,CA:TRUE")
        signed = ["-CA", self.file, "-CAkey", folder / "ca.key"]
        self._make("/CN=server", self.certificate, self.key, f"subjectAltName=IP:{HOST}", *signed)

    def _make(self, subject, certificate, key, extension, *options):
        kind = ["-x509", "-noenc", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256", "-config", "/dev/null"]
        files = ["-subj", subject, "-out", certificate, "-keyout", key, "-addext", extension]
        subprocess.run([TOOLS / "bin" / "openssl", "req", *kind, *files, *options], check=True, capture_output=True)
