"""A staging fleet, reached as shoppers reach it. It does over HTTPS what `Management` does with commands."""

import json
import os
import secrets
import subprocess
import time
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

import urllib3

from .management import DemoSale

BUYERS_AT_A_TIME = 2000
TRIES = 5


class FleetError(RuntimeError):
    pass


@dataclass(frozen=True)
class Fleet:
    url: str
    key: str = field(repr=False)
    run: str = field(default_factory=lambda: secrets.token_hex(4))  # Marks what this load test makes, to clear it.

    def __post_init__(self) -> None:
        try:
            parts = urlsplit(self.url)
            is_site = parts.hostname and parts.port != 0 and self.url == f"{parts.scheme}://{parts.netloc}"
        except ValueError:
            is_site = False
        if not is_site or parts.scheme != "https":
            raise FleetError("--fleet must be the fleet's SITE_URL, such as https://staging.example.com")
        if not (self.key.isascii() and self.key.isprintable() and self.key):
            raise FleetError("Set STAGING_KEY to the fleet's, in the environment or in .env.")

    @classmethod
    def from_environment(cls) -> "Fleet | None":
        """In a process that was given `environment`."""
        names = ("LOAD_FLEET", "STAGING_KEY", "LOAD_RUN")
        return cls(*(os.environ[name] for name in names)) if "LOAD_FLEET" in os.environ else None

    @property
    def environment(self) -> dict[str, str]:
        return {"LOAD_FLEET": self.url, "STAGING_KEY": self.key, "LOAD_RUN": self.run, "DEMO_GATEWAY_URL": ""}

    def check(self) -> None:
        if self._call("check").get("staging") is not True:
            raise FleetError(f"{self.url} is not in staging mode.")

    def demo_sale(self, *, buyers: float, **terms: float) -> DemoSale:
        slug, people = f"staging-{self.run}-{secrets.token_hex(2)}", list[dict[str, str]]()
        while count := min(int(buyers) - len(people), BUYERS_AT_A_TIME):
            people += self._call(f"sales/{slug}/buyers", json.dumps({"count": count}))["buyers"]
        skus = self._call(f"sales/{slug}", json.dumps(terms))["skus"]  # Last, since its clock starts now.
        logins = [(each["email"], each["password"]) for each in people]
        return DemoSale(slug, skus, [each["token"] for each in people], logins=logins)

    def audit(self, sale: str, told: Iterable[str]) -> subprocess.CompletedProcess[str]:
        try:
            found = self._call(f"sales/{sale}/audit", "\n".join(told))
        except FleetError as error:
            return subprocess.CompletedProcess([], 1, "", f"The sale could not be audited: {error}")
        return subprocess.CompletedProcess([], int(not found["clean"]), found["report"], "")

    def clear(self, *, every_run: bool = False) -> None:
        while not self._call("clear" if every_run else f"clear/{self.run}")["done"]:
            pass

    def _call(self, path: str, body: str = "") -> dict[str, Any]:
        """A fleet that is still busy with the crowd gets a few tries."""
        headers = {"Authorization": f"Bearer {self.key}", "Content-Type": "text/plain"}
        for attempt in range(TRIES):
            time.sleep(attempt * 2)
            try:
                answer = urllib3.request(
                    "POST", f"{self.url}/staging/load/{path}", body=body, headers=headers, retries=False, timeout=60
                )
            except urllib3.exceptions.HTTPError as error:
                raise FleetError(f"{self.url} cannot be reached: {error}") from error
            if answer.status != 503:
                break
        if answer.status >= 500:
            raise FleetError(f"{self.url} answers {answer.status}. Its log has the cause.")
        if answer.headers.get("Content-Type") != "application/json":
            raise FleetError(f"{self.url} is not in staging mode, or is not its SITE_URL: it answers {answer.status}.")
        if answer.status != 200:
            raise FleetError(answer.json().get("detail", f"{self.url} answers {answer.status}."))
        return dict(answer.json())
