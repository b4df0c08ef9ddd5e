"""`./dev up --watch`, on a copy of the checkout."""

import contextlib
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
import requests

from deploy.local import debugger
from deploy.local.ports import HOST, free_port
from tests.support.checkout_copy import copy_checkout
from tests.support.patience import wait_until

from .terminal import still_alive

A_NEW_APP = """
def application(request, respond):
    answer = [b"first"]
    if request["PATH_INFO"] == "/pause":
        breakpoint()
    respond("200 OK", [])
    return answer
"""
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


@pytest.fixture
def watched(tmp_path):
    """Gunicorn under the watcher, serving an app that was made after both had started."""
    copy, port, log = copy_checkout(tmp_path / "copy"), free_port(), tmp_path / "log"
    node = [sys.executable, "-m", "gunicorn", f"--bind={HOST}:{port}", "--threads=2", "--no-control-socket", "new.site"]
    environment = os.environ | {debugger.LINK: str(tmp_path / "link"), "PYTHONPATH": str(copy)}
    options = {"cwd": copy, "env": environment, "stdin": subprocess.PIPE}
    with log.open("w") as output:
        watcher = subprocess.Popen(
            [sys.executable, "-m", "deploy.watch", *node], stdout=output, stderr=output, **options
        )

    def get(path="/"):
        with contextlib.suppress(requests.ConnectionError):
            return requests.get(f"http://{HOST}:{port}{path}", timeout=120).text

    watcher.get, watcher.log, watcher.options, watcher.code = get, log.read_text, options, copy / "new/site.py"
    with watcher, ThreadPoolExecutor() as watcher.threads:
        try:
            wait_until(lambda: "starts again when you save" in watcher.log(), "it finds no app")
            watcher.code.parent.mkdir()
            watcher.code.write_text(A_NEW_APP)
            wait_until(lambda: get() == "first", "the new app is served")
            yield watcher
        finally:
            watcher.terminate()
            print(watcher.log())
    assert watcher.returncode == 0


def test_a_breakpoint_gets_a_terminal_and_a_save_during_one_leaves_no_orphan(watched):
    paused = watched.threads.submit(watched.get, "/pause")
    attach = [sys.executable, "-m", "deploy.local.debugger"]
    with subprocess.Popen(attach, stdout=subprocess.PIPE, text=True, **watched.options) as terminal:
        terminal.stdin.write("!answer.append(b' and more')\nnext\np 6 * 7\ncontinue\n")
        terminal.stdin.flush()
        assert paused.result() == "first and more"
        terminal.send_signal(signal.SIGINT)
        assert "(Pdb) 42" in terminal.stdout.read()

    watched.threads.submit(watched.get, "/pause")
    wait_until(lambda: watched.log().count("Paused at") == 2, "it pauses with nobody there")
    before = psutil.Process(watched.pid).children(recursive=True)
    watched.code.write_text(A_NEW_APP.replace("first", "second"))
    wait_until(lambda: not still_alive(before), "the master and its paused worker have gone")
    wait_until(lambda: watched.get() == "second", "the new code is served")


def test_a_master_that_is_killed_comes_back_without_its_old_workers(watched):
    master, *workers = psutil.Process(watched.pid).children(recursive=True)
    for worker in workers:
        worker.suspend()
    master.kill()
    wait_until(lambda: not still_alive(workers), "its workers have gone")
    wait_until(lambda: watched.get() == "first", "it is back")


@pytest.mark.long
@pytest.mark.timeout(900)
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
    wait_until(lambda: dev.ps()["web-1"]["state"] == "waiting", "ps says that it is down")
    urls.write_text(sound + BROKEN_VIEW)
    wait_until(lambda: "ZeroDivisionError" in page("/oops/"), "the debug page shows")

    assert "reloads by itself" in dev.attempt("reload").stderr
    dev("reset", "--yes")
    assert not dev.processes()
    assert [path.name for path in dev.data.iterdir()] == ["start.lock"]
