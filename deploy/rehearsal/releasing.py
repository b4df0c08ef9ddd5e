"""deploy/compose/release.py, with the rehearsal in Docker's place and shoppers who count what fails."""

import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import requests

from deploy.compose.release import Docker

from . import visits
from .container import Container
from .project import Project


class RehearsedDocker(Docker):
    def __init__(self, project: Project) -> None:
        self.project = project

    def build_and_prepare(self) -> None:
        """The image is the same one."""

    def replace_the_rest(self) -> None:
        """No request waits for these."""

    def containers(self, service: str) -> list[str]:
        return [each.name for each in self.project.containers[service]]

    def address(self, container: str) -> str:
        return self.project.address(self._find(container)[1])

    def scale(self, counts: dict[str, int]) -> None:
        missing = [service for service, count in counts.items() for _ in range(count - len(self.containers(service)))]
        for container in [self.project.add(service) for service in missing]:
            container.wait_for("service_healthy")

    def remove(self, containers: Sequence[str]) -> None:
        with ThreadPoolExecutor(len(containers)) as threads:
            list(threads.map(lambda found: self.project.remove(*found), list(map(self._find, containers))))

    def in_nginx(self, script: str) -> str:
        return self.project["nginx"].execute_among_its_processes("sh", "-ec", script)

    def _find(self, name: str) -> tuple[str, Container]:
        service = name.rpartition("-")[0]
        return service, next(each for each in self.project.containers[service] if each.name == name)


@contextmanager
def shoppers() -> Iterator[Counter[int]]:
    """The statuses of their requests, none of which NGINX may cache or repeat. 0 is no answer."""
    statuses, done = Counter[int](), threading.Event()

    def ask() -> None:
        while not done.wait(0.05):
            try:
                statuses[visits.post("/api/auth/app/v1/config").status_code] += 1
            except requests.RequestException:
                statuses[0] += 1

    with ThreadPoolExecutor() as threads:
        for _ in range(4):
            threads.submit(ask)
        try:
            yield statuses
        finally:
            done.set()
