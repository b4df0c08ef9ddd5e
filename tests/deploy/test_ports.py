import subprocess
import sys

from deploy.local import ports
from deploy.local.places import ROOT


def test_a_port_that_is_chosen_and_not_yet_used_is_not_given_to_another_stack():
    chosen, spare = ports.free_port(), ports.free_port()
    ports._reserved.pop().close()
    other = f"from deploy.local import ports; ports.CANDIDATES = [{chosen}] * 999 + [{spare}]; print(ports.free_port())"
    assert int(subprocess.check_output([sys.executable, "-c", other], cwd=ROOT)) == spare
