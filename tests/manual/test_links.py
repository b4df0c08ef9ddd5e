"""The manual leads only to pages, headings and files that exist, and to every page."""

import re
from pathlib import PurePath
from urllib.parse import unquote, urlsplit

import pytest

from config.env import ROOT
from tests.manual.pages import Page, code, page

PAGES = ["README.md", *sorted(str(path.relative_to(ROOT)) for path in (ROOT / "docs").rglob("*.md"))]
FOLDERS = (".ci", ".github", "config", "deploy", "docs", "loadtests", "locale", "shop", "tests")
FILES = [*ROOT.iterdir(), *(path for folder in FOLDERS for path in (ROOT / folder).rglob("*"))]
SOURCE = {".conf", ".css", ".js", ".lua", ".md", ".py", ".sql", ".toml", ".txt", ".yaml", ".yml"}


def targets(source):
    """Each relative link, with the file and the anchor that it names."""
    for link in source.links:
        parts = urlsplit(link)
        if not parts.scheme and not parts.netloc:
            path = source.path.parent / unquote(parts.path) if parts.path else source.path
            yield link, path.resolve(), unquote(parts.fragment)


def broken_links(source):
    return [
        link
        for link, path, anchor in targets(source)
        if not path.exists() or (anchor and path.suffix == ".md" and anchor not in page(path).anchors)
    ]


def missing_paths(source):
    """A path from the project's root must be there. A source file that is named by less must be somewhere."""
    missing = []
    to_create = re.findall(r"\b[Cc]reate\s+(?:an empty\s+)?`([^`]+)`", source.path.read_text())  # As a recipe says.
    new_apps = tuple(f"{app}/" for app in re.findall(r"manage startapp (\w+)", source.path.read_text()))
    for name in (each.split("::")[0] for each in code(source.tree) if not each.startswith(new_apps)):
        if any(path.endswith(name) for path in to_create) or not re.fullmatch(r"[\w.*@-]+(/[\w.*@-]+)*/?", name):
            continue
        if "/" in name and name.split("/")[0] in FOLDERS:
            exists = any(ROOT.glob(name))
        else:
            exists = PurePath(name).suffix not in SOURCE or any(str(path).endswith(f"/{name}") for path in FILES)
        if not exists:
            missing.append(name)
    return missing


def reachable_from(path):
    reached = [path]
    for each in reached:
        linked = {target for _, target, _ in targets(page(each)) if target.suffix == ".md" and target.exists()}
        reached += linked - set(reached)
    return set(reached)


def test_every_link_leads_to_a_file_and_a_heading_that_exist():
    assert {name: broken for name in PAGES if (broken := broken_links(page(ROOT / name)))} == {}


def test_every_path_in_backticks_exists():
    assert {name: missing for name in PAGES if (missing := missing_paths(page(ROOT / name)))} == {}


def test_every_page_can_be_reached_from_the_readme():
    reached = reachable_from(ROOT / "README.md")
    assert [name for name in PAGES if ROOT / name not in reached] == []


@pytest.fixture
def faulty(tmp_path):
    (tmp_path / "other.md").write_text("# The client's `address`\n## Twice\n## Twice\n```\n# Comment\n```")
    (tmp_path / "orphan.md").write_text("[Back](index.md)")
    (tmp_path / "index.md").write_text(
        "# Top\n[a](other.md#the-clients-address) [b](other.md#twice-1) [c](#top) [d](https://example.com/gone)\n"
        "[e](gone.md) [f](other.md#comment) [g](#gone) ![h](gone.png)\n"
        "`config/env.py` `shop/*/models.py` `env.py` `/api/v1` `config/gone.py` `shop/gone/` `gone.lua`\n"
        "Create `shop/new.py`, and then edit `new.py`."
    )
    return Page(tmp_path.resolve() / "index.md")


def test_a_broken_link_is_noticed(faulty):
    assert broken_links(faulty) == ["gone.md", "other.md#comment", "#gone", "gone.png"]


def test_a_missing_path_is_noticed(faulty):
    assert missing_paths(faulty) == ["config/gone.py", "shop/gone/", "gone.lua"]


def test_a_page_that_nothing_links_to_is_not_reached(faulty):
    assert {path.name for path in reachable_from(faulty.path)} == {"index.md", "other.md"}
