"""A shopper's browser, watched for what no page may do."""

import re
import time
from importlib.resources import files
from urllib.parse import urlsplit

import requests

from tests.support.browser import PATIENCE_MS
from tests.support.patience import wait_until
from tests.support.paying import ADDRESS
from tests.support.people import CODE

AXE = (files("axe_playwright_python") / "axe.min.js").read_text()
SERIOUS_FINDINGS = """async (options) => (await axe.run({ resultTypes: ["violations"], ...options })).violations
  .filter(({ impact }) => ["serious", "critical"].includes(impact))
  .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`))"""


class Shopper:
    def __init__(self, browser, shop, token=None, **options):
        # The shop's own name for itself, to which the gateway and mail lead back.
        self.shop, self.faults, url = shop, [], f"http://localhost:{shop.stack.port('nginx')}"
        context = browser.new_context(base_url=url, reduced_motion="reduce", **options)
        context.set_default_timeout(PATIENCE_MS)
        if token:
            context.add_cookies([{"name": "sessionid", "value": token, "url": url}])
        self.page = context.new_page()
        self.page.on("pageerror", lambda error: self.faults.append(str(error)))
        self.page.on("console", self._hear)
        self.page.on("request", self._see)

    def _hear(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)

    def _see(self, request):
        if urlsplit(request.url).port not in {self.shop.stack.port("nginx"), self.shop.stack.port("gateway")}:
            self.faults.append(f"asked for {request.url}")

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def tap_twice(self, name):
        """On a slow line, so that the browser gives up on the first answer and takes the second."""
        line = self.page.context.new_cdp_session(self.page)
        line.send("Network.enable")
        speed = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
        line.send("Network.emulateNetworkConditions", speed | {"latency": 600})
        with self.page.expect_event("load"), self.page.expect_event("requestfailed"):
            button = self.page.get_by_role("button", name=name).first
            button.evaluate("(button) => { button.click(); setTimeout(() => button.click(), 200) }")
        line.detach()

    def type_code(self, address, subject):
        code = re.search(CODE, self.mail(address, subject))[0]
        self.page.fill("[name=code]", code)

    def check_page(self):
        """On a phone in the light and on a desktop in the dark. It also answers for the pages before it."""
        page = self.page
        page.wait_for_load_state()
        page.evaluate(AXE)
        for width, scheme, options in ((390, "light", {}), (1280, "dark", {"runOnly": ["color-contrast"]})):
            page.set_viewport_size({"width": width, "height": 800})
            page.emulate_media(color_scheme=scheme)
            self.faults += page.evaluate(SERIOUS_FINDINGS, options)
            if page.evaluate("document.documentElement.scrollWidth") > width:
                self.faults.append(f"wider than {width}")
        assert not self.faults, page.url

    def pay(self):
        for name in ("name", "line1", "city"):
            self.page.fill(f"[name={name}]", ADDRESS[name])
        self.page.select_option("[name=country]", ADDRESS["country"])
        self.page.press("[name=city]", "Enter")
        self.page.click("button[value=paid]")

    def mail(self, address, subject):
        """The text of it, once it has come."""
        api = f"{self.shop.url('mail')}/api/v1"

        def found():
            time.sleep(0.2)
            messages = requests.get(f"{api}/search", {"query": f"to:{address}"}).json()["messages"]
            return [each for each in messages if re.search(subject, each["Subject"])]

        return requests.get(f"{api}/message/{wait_until(found, seconds=90)[0]['ID']}").json()["Text"]
