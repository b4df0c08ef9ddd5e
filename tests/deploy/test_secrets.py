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
