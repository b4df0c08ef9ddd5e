"""What `./dev check-containers` leaves out: a release whose new nodes do not start."""

import pytest

from deploy.compose import release

from . import files


class BrokenImage(release.Docker):
    def __init__(self):
        self.running = {"nginx": ["nginx"], "web": ["old-web"], "live": ["old-live"]}
        self.scripts = []

    def build_and_prepare(self):
        pass

    def containers(self, service):
        return list(self.running[service])

    def address(self, container):
        return container

    def scale(self, counts):
        for service in counts:
            self.running[service].append(f"new-{service}")
        raise release.Failed

    def remove(self, containers):
        for container in containers:
            self.running[container.partition("-")[2]].remove(container)

    def in_nginx(self, script):
        self.scripts.append(script)
        return (files.NGINX / "compose-nodes.conf").read_text()


def test_new_nodes_that_do_not_start_are_removed_and_never_sent_a_request(monkeypatch):
    monkeypatch.setattr(release.time, "sleep", lambda _: None)
    with pytest.raises(release.Failed):
        release.release(docker := BrokenImage())
    assert (docker.running["web"], docker.running["live"]) == (["old-web"], ["old-live"])
    assert "server old-web:8000" in "".join(docker.scripts)
    assert "new-" not in "".join(docker.scripts)
    assert f"ln -sf {release.NODES_FILE}" in docker.scripts[-1]
