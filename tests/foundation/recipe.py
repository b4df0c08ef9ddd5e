"""Follow docs/recipes/remove-the-shop.md in a copy of the checkout, by running the page's own commands."""

import re
import subprocess

from deploy.local.places import ROOT
from tests.support.checkout_copy import committed_copy, outside_git

PAGE = ROOT / "docs/recipes/remove-the-shop.md"
*REMOVING, CHECKING = re.findall(r"(?ms)^```sh\n(.*?)^```", PAGE.read_text())


def run(copy, *command, **settings):
    # ./dev's PYTHONPATH would lead back to this checkout.
    environment = outside_git() | {"PYTHONPATH": str(copy), "DJANGO_SETTINGS_MODULE": "config.settings", **settings}
    result = subprocess.run(command, cwd=copy, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def paste(copy, *blocks):
    return run(copy, "bash", "-e", "-o", "pipefail", "-c", "".join(blocks))


def without_the_shop(folder):
    copy = committed_copy(folder)
    (leftover := copy / "shop/orders/__pycache__").mkdir()  # As in a clone that has been run.
    (leftover / "models.cpython-313.pyc").touch()
    paste(copy, *REMOVING)
    return copy
