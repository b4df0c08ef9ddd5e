"""A key or a backup that is left in the checkout goes into neither git nor the image."""

import re
import subprocess
from pathlib import PurePath

import pytest

from deploy.local.places import ROOT
from tests.support.checkout_copy import outside_git

SECRETS = ["privkey.pem", "deploy/kubernetes/privkey.pem", "tls.key", "shop.p12", "staging.env", "b/database-1Z.dump"]


@pytest.mark.parametrize("name", SECRETS)
def test_git_and_docker_ignore_it(name, tmp_path):
    subprocess.run(["git", "init", "--quiet", "--bare", tmp_path], env=outside_git(), check=True)
    git = ["git", f"--git-dir={tmp_path}", "--work-tree=.", "check-ignore", "--quiet", name]
    assert subprocess.run(git, cwd=ROOT, env=outside_git()).returncode == 0
    patterns = re.findall(r"(?m)^\*\*/(.+)", (ROOT / ".dockerignore").read_text())
    assert any(PurePath(name).match(pattern) for pattern in patterns)


def test_the_kubernetes_steps_keep_the_key_outside_the_checkout():
    assert re.search(r"--key=(\S+)", (ROOT / "docs/kubernetes.md").read_text())[1].startswith("/")


@pytest.mark.parametrize(
    ("name", "is_kept"),
    [("warranty/views.py", True), ("templates/base.html", True), ("static/a.css", True), ("reports/load.html", False)]
    + [(f"reports/{name}", True) for name in ("views.py", "templates/reports/sales.html")],
)
def test_an_app_of_ones_own_goes_into_git_and_the_image(name, is_kept, tmp_path):
    subprocess.run(["git", "init", "--quiet", "--bare", tmp_path], env=outside_git(), check=True)
    git = ["git", f"--git-dir={tmp_path}", "--work-tree=.", "check-ignore", "--quiet", name]
    assert subprocess.run(git, cwd=ROOT, env=outside_git()).returncode == is_kept
    in_image = True
    for line in re.findall(r"(?m)^[^#\n].*", (ROOT / ".dockerignore").read_text()):  # The last to match decides.
        pattern = line.removeprefix("!")
        if any(PurePath(name).full_match(each) for each in (pattern, f"{pattern}/**")):
            in_image = line.startswith("!")
    assert in_image == is_kept
    assert "\nCOPY . ./\n" in (ROOT / "Dockerfile").read_text()
