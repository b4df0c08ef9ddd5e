"""The files that GitHub and pre-commit read, as their own tools see them."""

import subprocess

from deploy.checkers import checker
from deploy.local.places import ROOT


def test_actionlint_accepts_the_workflow():
    result = subprocess.run([checker("actionlint"), ROOT / ".github/workflows/ci.yml"], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr


def test_pre_commit_accepts_its_configuration(tmp_path):
    command = [checker("pre-commit"), "validate-config", ROOT / ".pre-commit-config.yaml"]
    result = subprocess.run(command, env={"PATH": "/usr/bin:/bin", "HOME": str(tmp_path)}, capture_output=True)
    assert result.returncode == 0, result.stdout
