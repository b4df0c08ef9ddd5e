import os
import subprocess
import sys

import pytest

from config.env import ROOT
from shop.infra.redis import state_redis
from tests.support.own_servers import STARTED


@pytest.mark.parametrize(("arguments", "status"), [([], 0), (["--ds=config.settings"], pytest.ExitCode.USAGE_ERROR)])
def test_plain_pytest_leaves_the_servers_that_its_shell_names_alone(arguments, status):
    """This run's servers stand for the shop's."""
    state_redis().set("session:of-a-shopper", "kept")
    shell = {name: value for name, value in os.environ.items() if name not in {STARTED, "PYTHONPATH"}}
    command = [f"{sys.prefix}/bin/pytest", "-p", "no:cacheprovider", "tests/config/test_cores.py", *arguments]

    result = subprocess.run(command, cwd=ROOT, env=shell, capture_output=True, text=True)

    assert state_redis().get("session:of-a-shopper") == b"kept"
    assert result.returncode == status, result.stdout + result.stderr
