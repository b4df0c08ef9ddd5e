"""The deployment files, read as their own programs would read them."""

import configparser
import os
import re
import shlex
import subprocess

from deploy.local.places import ROOT, TOOLS, VENV

VM, NGINX = ROOT / "deploy" / "vm", ROOT / "deploy" / "nginx"
SETTINGS = set(re.findall(r"(?m)^# ([A-Z][A-Z0-9_]+)=", (ROOT / ".env.example").read_text()))


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result


def default_of(setting):
    return re.search(rf"(?m)^# {setting}=(.*)", (ROOT / ".env.example").read_text())[1]


def nginx_seconds(file, directive):
    """Its first value in the file."""
    return int(re.search(rf"(?m)^\s*{directive} (\d+)s;", (NGINX / file).read_text())[1])


def in_this_checkout(text):
    return text.replace("/srv/doorbuster/.venv", str(VENV)).replace("/srv/doorbuster", str(ROOT))


def service(name):
    """A unit's [Service] section, with what all units share."""
    unit = configparser.ConfigParser(interpolation=None)
    unit.optionxform = str
    for path in (VM / f"doorbuster-{name}.service", VM / "doorbuster-.service.d" / "shared.conf"):
        unit.read_string(path.read_text())
    return dict(unit["Service"])


def command_of(name, *, port=""):
    return [in_this_checkout(word).replace("%i", str(port)) for word in shlex.split(service(name)["ExecStart"])]


def make_certificate(folder):
    names = ["-subj", "/CN=shop", "-addext", "subjectAltName=IP:127.0.0.1,DNS:localhost"]
    kind = ["-x509", "-noenc", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256"]
    run(TOOLS / "bin" / "openssl", "req", *kind, *names, "-out", "fullchain.pem", "-keyout", "privkey.pem", cwd=folder)


def nginx_command(file, folder, replacements):
    """Copy NGINX's files to the folder, with their paths in it and with the given addresses in place of their own."""
    paths = "|".join(
        ["/etc/letsencrypt/live/shop", "/var/log/nginx", "/var/lib/nginx", "/var/www/html", "/run", "/tmp"]
    )
    for path in NGINX.glob("*.conf"):
        text = re.sub(rf"(?<= )({paths})\b", lambda _: str(folder), path.read_text())
        text = re.sub(r"(?m)^(daemon|user) .*|.*listen \[::\].*", "", text)
        if "client_body_temp_path" not in text:
            places = [f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "scgi", "uwsgi")]
            text = text.replace("http {", f"http {{ {' '.join(places)}")
        for old, new in {"/dev/stdout": "access.log", **replacements}.items():
            text = text.replace(old, new)
        (folder / path.name).write_text(text)
    directives = "daemon off;" + ("" if os.geteuid() else "user root;")
    return [TOOLS / "sbin" / "nginx", "-e", "stderr", "-p", folder, "-c", folder / file, "-g", directives]
