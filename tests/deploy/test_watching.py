"""`./dev up --watch`, on a copy of the checkout."""

import signal
import subprocess
import sys

import pytest
import requests

from tests.support.checkout_copy import copy_checkout
from tests.support.patience import wait_until

BROKEN_VIEW = 'urlpatterns.append(path("oops/", lambda request: 1 / 0))\n'


def append(file, text):
    file.write_text(file.read_text() + text)


def test_a_command_starts_afresh_when_code_is_saved(tmp_path):
    copy, starts = copy_checkout(tmp_path / "copy"), tmp_path / "the starts"
    starts.touch()
    watcher = subprocess.Popen([sys.executable, "-m", "deploy.watch", "sh", "-c", 'echo >> "$0"', starts], cwd=copy)

    def save_until_it_has_started(times):
        append(copy / "shop/infra/locks/lua/renew.lua", "\n")
        return len(starts.read_text()) >= times

    try:
        wait_until(lambda: save_until_it_has_started(2), "it has started twice")
    finally:
        watcher.send_signal(signal.SIGTERM)
    assert watcher.wait(30) == 0


@pytest.mark.long
def test_edits_show_with_no_command_and_a_bug_gets_a_debug_page(dev, tmp_path):
    copy = copy_checkout(tmp_path / "copy")
    dev.script = copy / "dev"
    dev("up", "--detach", "--watch")

    def page(path):
        return requests.get(dev.url + path, timeout=30).text

    (template := copy / "shop/infra/templates/admin/login.html").write_text("Come in")
    assert page("/admin/login/") == page("/admin/login/") == "Come in"
    template.write_text("Knock first")
    assert page("/admin/login/") == "Knock first"

    sound = (urls := copy / "config/urls.py").read_text()
    append(urls, "def (")
    wait_until(lambda: "SyntaxError" in dev("logs", "web-1", "--lines=200"), "the log names the typo")
    urls.write_text(sound + BROKEN_VIEW)
    wait_until(lambda: "ZeroDivisionError" in page("/oops/"), "the debug page shows")

    assert "reloads by itself" in dev.attempt("reload").stderr
    dev("reset", "--yes")
    assert not dev.processes()
    assert [path.name for path in dev.data.iterdir()] == ["start.lock"]
