"""Follow docs/recipes/remove-the-shop.md in a copy of the checkout, by running the page's own commands."""

import os
import re
import subprocess

from deploy.local.places import ROOT
from tests.support.checkout_copy import copy_checkout

PAGE = ROOT / "docs/recipes/remove-the-shop.md"
*REMOVING, CHECKING = re.findall(r"(?ms)^```sh\n(.*?)^```", PAGE.read_text())
GIT = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]


def run(copy, *command, **settings):
    # Under a git hook, its variables would lead back to this checkout. So would ./dev's PYTHONPATH.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    environment |= {"PYTHONPATH": str(copy), "DJANGO_SETTINGS_MODULE": "config.settings", **settings}
    result = subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def paste(copy, *blocks):
    return run(copy, "bash", "-e", "-o", "pipefail", "-c", "".join(blocks))


def without_the_shop(folder):
    copy = copy_checkout(folder)
    (leftover := copy / "shop/orders/__pycache__").mkdir()  # As in a clone that has been run.
    (leftover / "models.cpython-313.pyc").touch()
    for step in (["init"], ["add", "."], ["commit", "--no-verify", "--message=The shop"]):
        run(copy, *GIT, *step)
    paste(copy, *REMOVING)
    return copy
