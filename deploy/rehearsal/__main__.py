"""Check what the machine has, then run the rehearsal where all its mounts and processes end with it."""

import os
import shutil
import subprocess
import sys

from deploy.local.errors import DevError

from . import script

DEBIAN_PACKAGES = {
    "buildah": "buildah",
    "dnsmasq": "dnsmasq-base",
    "ip": "iproute2",
    "mmdebstrap": "mmdebstrap",
    "socat": "socat",
    "unshare": "util-linux",
}
PRIVATELY = ["unshare", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc"]


def check_machine() -> None:
    if sys.platform != "linux" or os.geteuid():
        raise DevError("check-containers needs root on Debian. With Docker at hand, run docker compose up instead.")
    if missing := [package for program, package in DEBIAN_PACKAGES.items() if not shutil.which(program)]:
        raise DevError(f"check-containers needs more programs: apt-get install {' '.join(missing)}")
    if subprocess.run([*PRIVATELY, "--net", "true"], capture_output=True).returncode:
        raise DevError("check-containers needs to make mount, process and network namespaces, and may not here.")


if __name__ == "__main__":
    try:
        if sys.argv[1:] == ["inside"]:
            script.rehearse()
        else:
            check_machine()
            sys.exit(subprocess.run([*PRIVATELY, sys.executable, "-m", __package__, "inside"]).returncode)
    except DevError as error:
        sys.exit(f"dev: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
