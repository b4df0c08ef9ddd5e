"""Build the real Dockerfile with buildah. Nothing can be pulled, so its base is unpacked from Debian's packages."""

import json
import os
import shutil
import ssl
from dataclasses import dataclass
from pathlib import Path

from deploy.local.places import LOCAL, TOOLS

from .steps import run

# In memory, images included: writing and deleting their many small files would take a disk most of a minute.
SCRATCH = LOCAL / "rehearsal"
BUILDAH = ["buildah", "--storage-driver=overlay", f"--root={SCRATCH / 'images'}", f"--runroot={SCRATCH / 'buildah'}"]

# Like python:3.13-slim-trixie, with no compiler, curl or wget. tini is Docker's `init`, and busybox is Alpine's wget.
BASE = "localhost/base"
NGINX = "localhost/nginx"  # Has only the program, which is all that the Dockerfile takes from the published one.
PACKAGES = (
    "base-files,base-passwd,bash,dash,coreutils,findutils,libc-bin,libstdc++6,util-linux,passwd,"
    "python3-venv,python-is-python3,netbase,tzdata,tini,busybox,nginx"
)
PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
CERTIFICATES = Path("/etc/ssl/certs/ca-certificates.crt")


@dataclass
class Image:
    root: Path
    environment: dict[str, str]
    entrypoint: list[str]
    command: list[str]
    user: str = "0"
    directory: str = "/"
    # The published image that this one stands in for.
    stands_in_for: str = ""


def make_base() -> None:
    root = SCRATCH / "debian"
    # Unpacked but not configured, which takes a fraction of the time. The next lines do what would be missed.
    run("mmdebstrap", "--variant=extract", f"--include={PACKAGES}", "trixie", root)
    for name in ("passwd", "group"):
        shutil.copyfile(root / f"usr/share/base-passwd/{name}.master", root / "etc" / name)
    shutil.copyfile(CERTIFICATES, root / CERTIFICATES.relative_to("/"))
    (root / "usr/local/bin").mkdir(parents=True)
    run("chroot", root, "ldconfig")
    run("chroot", root, "python", "-m", "compileall", "-q", "/usr/lib/python3.13")
    _reach_the_index_as_this_machine_does(root)
    nginx = (root / "usr/sbin/nginx").rename(SCRATCH / "nginx")
    for name, source, target in ((BASE, root, "/"), (NGINX, nginx, "/usr/sbin/nginx")):
        container = run(*BUILDAH, "from", "scratch")
        run(*BUILDAH, "add", container, source, target)
        run(*BUILDAH, "config", f"--env=PATH={PATH}", container)
        run(*BUILDAH, "commit", "--rm", container, name)


def build(context: str, target: str) -> Image:
    name = f"localhost/shop:{target or 'default'}"
    options = ["--isolation=chroot", "--pull-never", "--layers", "--format=docker", f"--build-arg=BASE_IMAGE={BASE}"]
    options.append(f"--build-arg=NGINX_IMAGE={NGINX}")
    run(*BUILDAH, "build", *options, f"--target={target}", f"--tag={name}", context)
    config = json.loads(run(*BUILDAH, "inspect", "--type=image", name))["OCIv1"]["config"]
    return Image(
        _mount(name),
        environment=dict(each.split("=", 1) for each in config["Env"]),
        entrypoint=config.get("Entrypoint", []),
        command=config["Cmd"],
        user=config.get("User", "0"),
        directory=config["WorkingDir"],
    )


def stand_in(published: str) -> Image:
    """The base, with the servers that ./dev installed. `stand-in.sh` does what the published image would add."""
    name = published.partition(":")[0].rpartition("/")[2]
    entrypoint = ["mailpit"] if name == "mailpit" else []
    return Image(_mount(BASE), {"PATH": f"{PATH}:{TOOLS / 'bin'}"}, entrypoint, [], stands_in_for=name)


def _mount(name: str) -> Path:
    return Path(run(*BUILDAH, "mount", run(*BUILDAH, "from", "--pull-never", name)))


def _reach_the_index_as_this_machine_does(root: Path) -> None:
    lines = ["[global]"]
    if certificates := os.environ.get("PIP_CERT") or ssl.get_default_verify_paths().cafile:
        shutil.copyfile(certificates, root / "etc/pip.crt")
        lines.append("cert = /etc/pip.crt")
    if index := os.environ.get("PIP_INDEX_URL"):
        lines.append(f"index-url = {index}")
    (root / "etc/pip.conf").write_text("\n".join(lines))
