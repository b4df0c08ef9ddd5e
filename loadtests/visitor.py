"""One person's browser or app, as Locust sees it."""

import random
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

from locust.contrib.fasthttp import FastHttpSession

TRIES = 5


class GaveUp(Exception):
    """The journey ends here, for the reason given."""


@dataclass
class Visitor:
    client: FastHttpSession
    sale: str
    sku: str
    email: str
    password: str
    token: str
    should_stop: Callable[[], bool]
    was_given: Callable[[str], None]  # Takes an order's id.

    def pause(self, seconds: float) -> None:
        until = time.monotonic() + seconds
        while (left := until - time.monotonic()) > 0:
            if self.should_stop():
                raise GaveUp("cut short")
            time.sleep(min(left, 5))

    def think(self) -> None:
        self.pause(random.uniform(0.5, 2))

    def page(self, name: str, path: str, form: dict[str, Any] | None = None) -> Any:
        """With cookies, like a browser. A form is posted with its CSRF token."""
        cookies = {"sessionid": self.token} | {cookie.name: cookie.value for cookie in self.client.cookiejar}
        headers = {"Cookie": "; ".join(f"{cookie}={value}" for cookie, value in cookies.items())}
        if form is None:
            return self.request("GET", name, path, {200}, headers=headers)
        return self.post_form(name, path, {**form, "csrfmiddlewaretoken": cookies["csrftoken"]}, {302, 409}, **headers)

    def post_form(self, name: str, url: str, form: dict[str, Any], fine: Collection[int], **headers: str) -> Any:
        # Over HTTPS, Django refuses a form that does not say where it is from.
        headers |= {
            "Content-Type": "application/x-www-form-urlencoded",
            "Origin": str(self.client.base_url).rstrip("/"),
        }
        return self.request("POST", name, url, fine, data=urlencode(form), headers=headers)

    def sign_in(self) -> None:
        self.token = ""
        self.page("sign-in page", "/accounts/login/")
        self.page("sign in", "/accounts/login/", {"login": self.email, "password": self.password})
        self.token = next(cookie.value or "" for cookie in self.client.cookiejar if cookie.name == "sessionid")

    def api(self, method: str, name: str, path: str, body: object = None, **headers: str) -> Any:
        """The JSON of a success or of a plain "no", such as "sold out"."""
        headers["X-Session-Token"] = self.token
        return self.request(method, name, f"/api/v1{path}", {200, 201, 403, 409}, json=body, headers=headers).json()

    def request(self, method: str, name: str, url: str, fine: Collection[int], **options: Any) -> Any:
        """Any other answer counts as a failure, but for a rate limit. Like a person, it then tries again."""
        for _ in range(TRIES):
            response: Any
            with self.client.request(
                method, url, name=name, catch_response=True, allow_redirects=False, **options
            ) as response:
                status = response.status_code
                if status in fine or status == 429:
                    response.success()
                else:
                    response.failure(f"HTTP {status}" if status else repr(response.error))
            if status in fine:
                return response
            self.pause(float((response.headers or {}).get("Retry-After", 1)))
        raise GaveUp("gave up retrying")
