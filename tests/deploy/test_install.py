"""An install that worked is not called a failure, and one that was killed says so."""

import subprocess
import sys

import pytest

from deploy.local import install


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setattr(install, "LOG", tmp_path / "install.log")
    monkeypatch.setattr(install, "CACHE", tmp_path / "cache")


def start_python_with(code, folder, monkeypatch):
    """Have the conda-forge installer's Python run `code` first."""
    (folder / "sitecustomize.py").write_text(f"import sys; sys.path.append({str(install.INSTALLERS)!r})\n{code}")
    monkeypatch.setattr(install, "INSTALLERS", folder)


def test_a_crash_as_python_shuts_down_does_not_fail_the_install(tmp_path, monkeypatch):
    start_python_with("import atexit, os; atexit.register(os.kill, os.getpid(), 9)", tmp_path, monkeypatch)
    control = subprocess.run([sys.executable, "-c", "import rattler"], env={"PYTHONPATH": str(tmp_path)})
    assert control.returncode == -9

    install.install_from_conda_forge(tmp_path / "tools", [])  # No pins, so no network.
    assert (tmp_path / "tools" / "conda-meta").is_dir()


def test_an_install_outlasts_the_activated_environment_that_it_has_just_deleted(tmp_path, monkeypatch):
    (machine := tmp_path / "usr").mkdir()
    (machine / "python3").symlink_to(sys.executable)
    monkeypatch.setattr(sys, "executable", str(tmp_path / "venv" / "bin" / "python3"))
    monkeypatch.setenv("PATH", f"{tmp_path}/venv/bin:{machine}")
    install.install_from_conda_forge(tmp_path / "tools", [])
    assert (tmp_path / "tools" / "conda-meta").is_dir()

    (machine / "python3").unlink()
    with pytest.raises(install.InstallFailed, match="no python3 is on PATH"):
        install.install_from_conda_forge(tmp_path / "tools", [])


def test_an_installer_that_is_killed_names_the_signal(tmp_path, monkeypatch):
    start_python_with("import os; os.kill(os.getpid(), 9)", tmp_path, monkeypatch)
    with pytest.raises(install.InstallFailed, match=r"ended by a signal \(Killed"):
        install.install_from_conda_forge(tmp_path / "tools", [])


def test_a_bad_pin_fails_with_the_installers_own_words(tmp_path):
    with pytest.raises(install.InstallFailed, match=r"conda-forge: .*bracket"):
        install.install_from_conda_forge(tmp_path / "tools", ["mailpit=[["])
