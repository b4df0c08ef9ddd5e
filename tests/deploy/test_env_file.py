import os
import subprocess
import sys

import pytest

from config import env_file
from deploy.local.places import ROOT
from deploy.local.stack import user_settings

FROM_WINDOWS = "SHOP_NAME=\"Café #1\" # Ours\r\n\r\n# PORT=1\r\nPORT=8123  # Not 8000\r\nTIME_ZONE='CET'\r\n"


@pytest.fixture
def dot_env(tmp_path, monkeypatch):
    for name in ("SHOP_NAME", "PORT", "TIME_ZONE"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("ENV_FILE", str(tmp_path / ".env"))
    return tmp_path / ".env"


def shop_name():
    code = "from config.settings import SHOP_NAME; print(SHOP_NAME)"
    return subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, env=os.environ, text=True).strip()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(dot_env, encoding):
    dot_env.write_bytes(FROM_WINDOWS.encode(encoding))
    assert user_settings().items() >= {"SHOP_NAME": "Café #1", "PORT": "8123", "TIME_ZONE": "CET"}.items()
    assert shop_name() == "Café #1"


def test_the_environment_wins_over_the_file(dot_env, monkeypatch):
    dot_env.write_text("SHOP_NAME=File")
    monkeypatch.setenv("SHOP_NAME", "Shell")
    assert user_settings()["SHOP_NAME"] == shop_name() == "Shell"


@pytest.mark.parametrize(
    ("line", "value"),
    [
        ("A=pass#word", "pass#word"),
        ("A=two words # Why", "two words"),
        ("A=", ""),
        ("A= # Later", ""),
        ("  export A = b  ", "b"),
        ("A=b=c", "b=c"),
        ("A=Ann's", "Ann's"),
        (r'A="\"Shop\" <a@example.com>"', '"Shop" <a@example.com>'),
        (r"A=' \"$b # '", r" \"$b # "),
    ],
)
def test_a_value_is_kept_as_it_was_meant(line, value):
    assert env_file.parse(line) == {"A": value}


@pytest.mark.parametrize("line", ["hunter2", 'A="hunter2', "A='hunter2' more", "=hunter2"])
def test_a_bad_line_is_refused_by_its_number_and_not_shown(dot_env, line):
    dot_env.write_text(f"B=1\n{line}\n")
    with pytest.raises(SystemExit, match="line 2 must be NAME=value") as refusal:
        env_file.read()
    assert "hunter2" not in str(refusal.value).removeprefix(str(dot_env))
