"""What `docker compose up`, `--scale` and `down` do with the services of a compose file."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from graphlib import TopologicalSorter
from typing import Any

from .container import Container
from .images import Image
from .network import Network


class Project:
    def __init__(self, services: dict[str, Any], images: dict[str, Image]) -> None:
        self.services, self.images = services, images
        self.containers: dict[str, list[Container]] = {name: [] for name in services}
        self._network = Network()
        self._numbers = {name: itertools.count(1) for name in services}

    def __getitem__(self, name: str) -> Container:
        return self.containers[name][0]

    def up(self, *profiles: str) -> None:
        """Start what is not there yet, each service once its `depends_on` is met, and wait for the health checks."""
        for name in itertools.chain(*self._tiers()):
            service = self.services[name]
            if self.containers[name] or not set(service.get("profiles", [])) <= set(profiles):
                continue
            for needed, how in service.get("depends_on", {}).items():
                for container in self.containers[needed]:
                    container.wait_for(how["condition"])
            for _ in range(service.get("deploy", {}).get("replicas", 1)):
                self.add(name)
        for container in itertools.chain(*self.containers.values()):
            if "healthcheck" in container.service:
                container.wait_for("service_healthy")

    def add(self, name: str) -> Container:
        numbered = f"{name}-{next(self._numbers[name])}"
        self._network.join(numbered, name, self.services[name].get("ports", []))
        self.containers[name].append(container := Container(numbered, self.services[name], self.images[name]))
        return container

    def address(self, container: Container) -> str:
        return self._network.addresses[container.name]

    def remove(self, name: str, container: Container) -> bool:
        """True if it stopped within its grace period."""
        went = container.stop()
        self._network.leave(container.name)
        self.containers[name].remove(container)
        return went

    def down(self) -> set[str]:
        """Remove the containers and keep the volumes. Returns the services that had to be killed."""
        killed = set()
        for tier in reversed(self._tiers()):
            containers = [(name, container) for name in tier for container in self.containers[name]]
            with ThreadPoolExecutor(max_workers=16) as threads:
                stops = [(name, threads.submit(self.remove, name, container)) for name, container in containers]
            killed |= {name for name, stop in stops if not stop.result()}
        return killed

    def ended(self) -> set[str]:
        return {name for name, containers in self.containers.items() if not all(each.running for each in containers)}

    def logs(self, *, lines: int) -> str:
        containers = itertools.chain(*self.containers.values())
        return "\n".join(f"{each.name} | {line}" for each in containers for line in each.log.splitlines()[-lines:])

    def _tiers(self) -> list[tuple[str, ...]]:
        order = TopologicalSorter({name: each.get("depends_on", {}) for name, each in self.services.items()})
        order.prepare()
        tiers = []
        while order.is_active():
            tiers.append(order.get_ready())
            order.done(*tiers[-1])
        return tiers
