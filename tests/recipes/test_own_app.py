"""docs/recipes/your-own-app.md, and what the manual says of such an app."""

import hashlib
import re
import subprocess

import pytest
import requests

from tests.deploy.conftest import dev  # noqa: F401
from tests.support.checkout_copy import copy_checkout
from tests.support.patience import wait_until

from .page import append, edit, follow


def test_the_page_gives_an_app_that_works(project):
    follow("your-own-app", project.folder, project.run)
    for name, text in {
        "templates/storefront/base.html": '{% extends "storefront/base.html" %}{% block styles %}Ours{% endblock %}',
        "static/storefront/frame.css": "/* Ours */",
        "static/new.txt": "New",
    }.items():
        (project.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (project.folder / name).write_text(text)
    project.check("own_app")


@pytest.mark.long
@pytest.mark.timeout(1500)
def test_it_is_watched_debugged_tested_and_linted_with_the_real_commands(dev, tmp_path):  # noqa: F811
    dev.script = (copy := copy_checkout(tmp_path / "copy")) / "dev"

    def run(script):
        shell = dev.environment | {"PATH": f"{copy}/.local/venv/bin:{dev.environment['PATH']}"}
        return subprocess.run(["sh", "-ec", script], cwd=copy, env=shell, capture_output=True, text=True)

    def must(script):
        done = run(script)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout + done.stderr

    def page():
        return browser.get(f"{dev.url}/warranty/", timeout=60)

    dev("up", "--detach", "--watch")
    follow("your-own-app", copy, must)
    assert "warranty/tests.py::WarrantyTests" in must("pytest --collect-only --quiet")
    assert "Ran 1 test" in must("python manage.py test")

    browser = requests.Session()
    wait_until(lambda: page().ok, "the page is there")
    form = {"login": "shopper@example.com", "password": "doorbuster"}
    browser.post(page().url, form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}, timeout=60)
    form = {"serial": "K-1", "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    shown = browser.post(page().url, form, files={"receipt": ("receipt.txt", b"Paid")}, timeout=60).text
    link = re.search(r'href="(/files/[^"]+)"', shown)[1].replace("&amp;", "&")
    assert requests.get(dev.url + link, timeout=60).content == b"Paid"
    fingerprint = hashlib.sha256(b"Paid").hexdigest()
    wait_until(lambda: fingerprint in must("python manage.py dumpdata warranty"), "the task has run")

    views = copy / "warranty/views.py"
    edit(views, " def register(request):\n+    breakpoint()\n")

    def pauses():
        try:
            browser.get(f"{dev.url}/warranty/", timeout=3)
        except requests.Timeout:
            return "Paused at" in dev("logs", "web-1", "web-2")

    wait_until(pauses, "the view pauses")
    with dev.in_a_terminal("debug") as terminal:
        terminal.wait_for("(Pdb)")
        terminal.type("p request.user.email.upper()\n")
        terminal.wait_for("SHOPPER@EXAMPLE.COM")
        edit(views, " def register(request):\n-    breakpoint()\n")
        wait_until(lambda: terminal.screen.count("Waiting for a breakpoint") > 1, "the pause is over")
        terminal.press_ctrl_c()
        assert terminal.exit_status() == 0
    wait_until(lambda: "K-1" in page().text, "the shop is back")
    dev("down")
    assert not dev.processes()

    must("./dev lint --fix")
    append(views, 'COUNT: int = "many"\n')
    assert "warranty/views.py" in run("./dev lint").stdout
