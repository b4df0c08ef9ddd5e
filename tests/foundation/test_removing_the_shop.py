"""docs/recipes/remove-the-shop.md leaves a project that works."""

import re
import shutil
import sys
from pathlib import Path

import pytest
import requests

from deploy.checkers import checker
from deploy.local.places import ROOT, VENV
from tests.deploy.conftest import dev  # noqa: F401
from tests.support.databases import database_url, scratch_database

from .recipe import CHECKING, paste, run, without_the_shop

NAMES_OF_THE_SHOP = (
    r"shop[./](audit|capacity|catalog|checkout|dashboard|demo|inventory|orders|pages|payments|sales|snapshots"
    r"|storefront|waiting|access|eligibility|entries|pricing|staging|warehouse)\b"
    r"|loadtests|locale[/\"]|/sales/[\[m]|shop-only|STRIPE_|CHECKOUT_|GATEWAY_|locust:"
)


@pytest.fixture(scope="module")
def copy(tmp_path_factory):
    return without_the_shop(tmp_path_factory.mktemp("foundation"))


@pytest.fixture
def empty_database():
    with scratch_database("foundation") as name:
        yield database_url(name)


def test_it_passes_djangos_checks_and_migrates_an_empty_database(copy, empty_database):
    def manage(*arguments):
        return run(copy, sys.executable, "manage.py", *arguments, DATABASE_URL=empty_database)

    assert "no issues" in manage("check")
    apps = set(re.findall(r"Applying (\w+)", manage("migrate")))
    assert apps == {"account", "accounts", "admin", "auth", "backups", "contenttypes", "jobs", "mfa", "outbox"}
    assert "No changes detected" in manage("makemigrations", "--check")


def test_accounts_the_admin_jobs_locks_probes_and_uploads_work(copy, empty_database):
    tour = shutil.copy(Path(__file__).with_name("tour.py"), copy / "tests")
    try:
        assert "8 passed" in run(copy, sys.executable, "-m", "pytest", tour, DATABASE_URL=empty_database)
    finally:
        Path(tour).unlink()


def test_the_foundations_tests_remain_and_can_be_collected(copy):
    found = run(copy, sys.executable, "-m", "pytest", "--collect-only", "--quiet")
    areas = set(re.findall(r"(?m)^tests/(\w+)/", found))
    assert areas >= {"accounts", "config", "deploy", "failover", "infra", "production"}


def test_no_code_or_configuration_names_what_went(copy):
    def mentions(checkout):
        folders = ["config", "deploy", "shop", ".ci", ".github"]
        files = [path for folder in folders for path in (checkout / folder).rglob("*") if path.suffix != ".pyc"]
        files += [checkout / name for name in ("Dockerfile", "docker-compose.yml", "pyproject.toml", ".env.example")]
        texts = {str(path.relative_to(checkout)): path.read_text(errors="ignore") for path in files if path.is_file()}
        return {name: found[0] for name, text in texts.items() if (found := re.search(NAMES_OF_THE_SHOP, text))}

    assert mentions(copy) == {}
    assert mentions(ROOT).keys() >= {"Dockerfile", ".env.example", "deploy/nginx/site.conf", ".github/workflows/ci.yml"}


def test_no_name_that_went_is_still_used(copy):
    run(copy, VENV / "bin" / "ruff", "check", "--select=F821,F822", ".")


def test_dev_offers_only_the_commands_that_remain(copy):
    commands = set(re.findall(r"(?m)^    ([\w-]+)", run(copy, "./dev", "--help")))
    assert commands >= {"up", "test", "lint", "manage"}
    assert not commands & {"load", "bench", "drill", "lab"}
    assert not run(copy, "./dev", "ps", "--json", DATA_DIR=str(copy / "no data")).strip("[]\n")


def test_ci_calls_only_lanes_and_tests_that_remain(copy):
    run(copy, "bash", "-n", ".ci/run")
    script = (copy / ".ci/run").read_text()
    lanes = re.search(r"for lane in ([\w ]+);", script)[1].split()
    assert [lane for lane in lanes if f"\n{lane}() {{" not in script] == []
    assert [path for path in re.findall(r"(?<= )tests/[\w/]+", script) if not (copy / path).exists()] == []


@pytest.mark.parametrize("overlay", ["production", "sentinel", "watch"])
def test_compose_accepts_its_files(copy, overlay):
    (dot_env := copy / ".env").write_text("POSTGRES_PASSWORD=any\n")
    files = ["--file=docker-compose.yml", f"--file=deploy/compose/{overlay}.yml"]
    try:
        services = set(run(copy, checker("docker-compose"), *files, "--profile=*", "config", "--services").split())
    finally:
        dot_env.unlink()
    assert services >= {"nginx", "web", "live", "worker", "beat", "prepare", "postgres", "redis"}
    assert not services & {"gateway", "locust"}


@pytest.mark.long
@pytest.mark.timeout(2400)
def test_lint_and_the_remaining_tests_pass(tmp_path):
    print(paste(without_the_shop(tmp_path), CHECKING))


@pytest.mark.long
def test_it_starts_and_someone_signs_in_through_nginx(copy, dev):  # noqa: F811
    dev.script = copy / "dev"
    assert "example.com" not in dev("up", "--detach", DRAIN_SECONDS="0")
    assert {row["state"] for row in dev.ps().values()} == {"running"}
    email, password = "owner@example.com", "a long password"
    dev("manage", "createsuperuser", "--no-input", f"--email={email}", DJANGO_SUPERUSER_PASSWORD=password)
    with requests.Session() as browser:
        page = browser.get(dev.url, timeout=30)
        form = {"login": email, "password": password, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        assert email in browser.post(page.url, form, timeout=30).text
        assert "Site administration" in browser.get(f"{dev.url}/admin/", timeout=30).text
        assert browser.get(f"{dev.url}/static/admin/css/base.css", timeout=30).ok
