"""docs/settings.md and .env.example say what the code reads."""

import re

import pytest

from config import env_file
from config.env import ROOT
from shop.payments.demo_provider.settings import Settings as DemoGatewaySettings
from tests.manual.environment_reads import checked_reads, compose_reads, python_reads, written_reads
from tests.manual.pages import code, page, text

PAGE = page("docs/settings.md")
ROWS = {text(row["setting"]): row for row in PAGE.rows("setting")}
EXAMPLE = env_file.parse("\n".join(re.findall(r"(?m)^# ([A-Z][A-Z0-9_]+=.*)", (ROOT / ".env.example").read_text())))

# The system's own, and what one of our processes tells another.
NOT_SETTINGS = {"PATH", "NO_PROXY", "PGOPTIONS", "DEV_TEMPORARY_PREFIX", "PROMETHEUS_MULTIPROC_DIR"}
# Their defaults follow another setting or the machine, so the page gives them in words.
DERIVED = {
    "DATABASE_POOL_SIZE",
    "DEMO_GATEWAY_PUBLIC_URL",
    "PAYMENT_PAGE_URL",
    "LOCK_RENEW_EVERY",
    "PAYMENT_GATEWAY",
    "REDIS_LOCK_URL",
    "SITE_URL",
    "WEB_CONCURRENCY",
}


@pytest.fixture(scope="module")
def checked():
    return checked_reads()


@pytest.fixture(scope="module")
def written():
    return written_reads()


def documented_default(name):
    """The value, if the cell holds that and no words."""
    cell = ROWS[name]["default"]
    return text(cell) if code(cell) == [text(cell)] else None


def spelt(value):
    return {True: "on", False: "off"}[value] if isinstance(value, bool) else str(value)


def test_the_page_lists_each_name_that_the_code_reads_once_and_no_other(checked, written):
    assert ROWS.keys() == (checked.keys() | written.keys()) - NOT_SETTINGS
    assert len(ROWS) == len(PAGE.rows("setting"))


def test_env_example_has_the_names_of_the_page():
    left_out = {text(row["setting"]) for row in PAGE.rows("setting", under="Not in .env.example")}
    assert EXAMPLE.keys() == ROWS.keys() - left_out


def test_the_page_gives_the_default_of_every_place_that_reads_a_setting(checked, written):
    defaults = {name: set(map(spelt, values)) for name, values in written.items() if values}
    for name, arguments in checked.items():
        default = "" if arguments["reader"] == "secret" else spelt(arguments["default"])
        defaults[name] = defaults.get(name, set()) | {default} - {""}
    in_code = {name: set() if name in DERIVED else values for name, values in defaults.items() if name in ROWS}
    assert {name: {documented_default(name)} - {None} for name in in_code} == in_code


def test_the_page_gives_the_demo_gateways_delays(monkeypatch, tmp_path):
    monkeypatch.setenv("DEMO_GATEWAY_DATA", str(tmp_path))
    monkeypatch.setenv("DEMO_GATEWAY_WEBHOOK_URL", "http://127.0.0.1:9/")
    behaviour = DemoGatewaySettings.from_environment().behaviour
    assert float(documented_default("DEMO_GATEWAY_DELAY")) == behaviour.delay
    assert float(documented_default("DEMO_GATEWAY_WEBHOOK_DELAY")) == behaviour.webhook_delay


def test_env_example_shows_the_defaults_of_the_page():
    fixed = {name: default for name in EXAMPLE.keys() & ROWS.keys() if (default := documented_default(name))}
    assert {name: EXAMPLE[name] for name in fixed} == fixed


def test_the_page_gives_the_ranges_and_choices_that_the_code_allows(checked):
    spellings = {
        "whole_number": lambda least, most, **_: f"{least:,} to {most:,}",
        "seconds": lambda least, **_: f"{least:g} s or more",
        "choice": lambda choices, **_: ", ".join(choices),
        "flag": lambda **_: "a switch",
    }
    allowed = {name: spell(**read) for name, read in checked.items() if (spell := spellings.get(read["reader"]))}
    assert {name: text(ROWS[name]["allowed"]).split(", and ")[0] for name in allowed.keys() & ROWS.keys()} == allowed


@pytest.mark.parametrize(
    ("source", "found"),
    [
        ('os.environ["NEW"]', [("NEW", None)]),
        ('os.environ.get("NEW", "1")', [("NEW", "1")]),
        ('os.getenv("NEW")', [("NEW", None)]),
        ('"NEW" in os.environ', [("NEW", None)]),
        ('env.seconds("NEW", 2, least=1)', [("NEW", 2)]),
        ('stack.settings.get("NEW")', [("NEW", None)]),
        ('fields.url(given, "NEW")', [("NEW", None)]),
        ('os.environ["NEW"] = "written"', []),
        ('request.META.get("NEW")', []),
    ],
)
def test_a_new_read_is_noticed_however_it_is_written(source, found):
    assert list(python_reads(source)) == found


def test_a_new_read_in_a_compose_file_is_noticed():
    assert list(compose_reads("${ONE:-1} ${TWO:?needed} $${OF_THE_SHELL}")) == [("ONE", "1"), ("TWO", None)]
