"""A browser and an app. Neither knows which release answers it, so a form of one may be sent to the other."""

from collections.abc import Collection
from dataclasses import dataclass
from html.parser import HTMLParser
from typing import Any
from urllib.parse import urljoin, urlsplit

import requests

from loadtests.details import ADDRESS, PASSWORD

from .scene import Scene

REDIRECTS = (302, 303)


class Surprise(Exception):
    """The shop said something that it should not have."""


class Page(HTMLParser):
    def __init__(self, response: requests.Response) -> None:
        super().__init__()
        self.url, self.text = response.url, response.text
        self.forms: list[dict[str, str]] = []
        self.files: list[str] = []
        self.feed(self.text)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        given = {name: value or "" for name, value in attrs}
        if tag == "form":
            self.forms.append({})
        elif tag == "input" and self.forms and "name" in given and given.get("type") != "checkbox":
            self.forms[-1][given["name"]] = given.get("value", "")
        elif (file := given.get("src") or given.get("href", "")).startswith("/static/"):
            self.files.append(file)

    def form_with(self, name: str) -> dict[str, str]:
        for form in self.forms:
            if name in form:
                return form
        raise Surprise(f"{urlsplit(self.url).path} has no form with {name}")


@dataclass
class Client:
    scene: Scene
    email: str
    token: str = ""

    def __post_init__(self) -> None:
        self.session = requests.Session()
        self.session.trust_env = False
        # A browser sends again, unseen, if NGINX closes an idle connection as it reloads. This library does not.
        self.session.headers["Connection"] = "close"

    def ask(self, step: str, method: str, url: str, fine: Collection[int], **options: Any) -> requests.Response:
        url = urljoin(self.scene.stack.url, url)
        response = self.scene.witness.ask(self.session, step, method, url, **options)
        if response.status_code == 401 or response.headers.get("Location", "").startswith("/accounts/login/"):
            raise Surprise(f"lost session: {self.email} was signed out")
        if response.status_code not in fine:
            raise Surprise(f"{step}: {self.email} got {response.status_code} {' '.join(response.text.split())[:200]}")
        return response

    def api(
        self, step: str, method: str, path: str, body: object = None, *, key: str = "", refusable: bool = False
    ) -> Any:
        headers = {"X-Session-Token": self.token} | ({"Idempotency-Key": key} if key else {})
        fine = (200, 201, 403) if refusable else (200, 201)
        return self.ask(step, method, f"/api/v1{path}", fine, json=body, headers=headers).json()

    def pay_at(self, gateway_page: str) -> str:
        """Returns where the gateway sends the buyer."""
        return self.ask("gateway", "POST", gateway_page, REDIRECTS, data={"outcome": "paid"}).headers["Location"]


class App(Client):
    def sign_in(self) -> None:
        account = {"email": self.email, "password": PASSWORD}
        answer = self.ask("sign-in", "POST", "/api/auth/app/v1/auth/login", [200], json=account)
        self.token = answer.json()["meta"]["session_token"]

    def order(self, sale: str, key: str) -> str:
        lines = [{"sku": self.scene.sales[sale].skus[0], "quantity": 1}]
        return str(self.api("order", "POST", f"/sales/{sale}/orders", {"lines": lines}, key=key)["id"])

    def start_payment(self, order_id: str) -> str:
        return str(self.api("payment", "POST", f"/orders/{order_id}/payments", {"address": ADDRESS})["url"])

    def pay(self, gateway_page: str) -> None:
        self.pay_at(gateway_page)

    def cancel(self, order_id: str) -> None:
        self.api("cancel", "POST", f"/orders/{order_id}/cancel")


class Browser(Client):
    def open(self, step: str, url: str, fine: Collection[int] = (200,)) -> Page:
        for _ in range(10):
            response = self.ask(step, "GET", url, [*fine, *REDIRECTS])
            if response.status_code not in REDIRECTS:
                return Page(response)
            url = urljoin(response.url, response.headers["Location"])
        raise Surprise(f"{step}: {urlsplit(url).path} redirects for ever")

    def post(self, step: str, url: str, form: dict[str, Any]) -> str:
        """Returns where it leads."""
        form = {"csrfmiddlewaretoken": self.session.cookies.get("csrftoken"), **form}
        return self.ask(step, "POST", url, REDIRECTS, data=form).headers["Location"]

    def sign_in(self) -> None:
        self.session.cookies.clear()
        page = self.open("sign-in", "/accounts/login/")
        self.post("sign-in", page.url, {"login": self.email, "password": PASSWORD})
        self.token = self.session.cookies["sessionid"] or ""

    def order(self, sale: str, key: str) -> str:
        page = self.open("page", f"/sales/{sale}/buy/?sku={self.scene.sales[sale].skus[0]}&key={key}")
        return self.post("order", page.url, page.form_with("key")).split("/")[2]

    def start_payment(self, order_id: str) -> str:
        page = self.open("page", f"/orders/{order_id}/")
        return self.post("payment", page.url, page.form_with("line1") | ADDRESS)

    def pay(self, gateway_page: str) -> None:
        self.open("page", self.pay_at(gateway_page))

    def cancel(self, order_id: str) -> None:
        self.open("page", self.post("cancel", f"/orders/{order_id}/cancel/", {}))
