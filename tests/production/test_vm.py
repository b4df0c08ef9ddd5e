import re
import shutil

import pytest

from config import gunicorn

from . import files
from .installation import EXAMPLE


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd, which .ci/run installs")
@pytest.mark.parametrize("mistake", ["", "NoSuchKey=1"])
def test_systemd_reads_every_file_and_complains_only_of_a_mistake(tmp_path, mistake):
    shutil.copytree(files.VM, tmp_path, dirs_exist_ok=True)
    for path in tmp_path.glob("*.service"):
        path.write_text(files.in_this_checkout(path.read_text()))
    [shared] = tmp_path.glob("*.d/*.conf")
    shared.write_text(f"{files.in_this_checkout(shared.read_text())}{mistake}\n")
    units = [str(path).replace("@.", "@8001.") for path in tmp_path.glob("doorbuster*") if path.is_file()]
    said = files.run("systemd-analyze", "verify", "--man=no", *units).stderr  # Some mistakes are only warnings.
    assert ("doorbuster" in said) == bool(mistake), said


def test_a_node_has_time_to_drain_and_finish():
    for kind in ("web@", "live@"):
        unit = files.service(kind)
        assert int(unit["TimeoutStopSec"]) > float(files.default_of("DRAIN_SECONDS")) + gunicorn.graceful_timeout
        assert unit["KillMode"] == "mixed"


@pytest.mark.parametrize("kind", ["web", "live"])
def test_nginx_knows_the_nodes_that_systemd_starts(kind):
    started = re.findall(rf"doorbuster-{kind}@(\d+)", (files.VM / "doorbuster.target").read_text())
    upstream = re.search(rf"upstream {kind} +{{(.*?)}}", (files.NGINX / "vm.conf").read_text(), re.DOTALL)[1]
    assert len(started) > 1
    assert started == re.findall(r"127\.0\.0\.1:(\d+)", upstream)


def test_the_example_names_only_real_settings():
    assert EXAMPLE.keys() - files.SETTINGS == {"POSTGRES_PASSWORD"}
