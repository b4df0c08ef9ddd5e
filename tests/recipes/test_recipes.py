"""Each page is followed on a fresh copy, with its own tests. Then a file of checks/ tests the rest of its claims."""

import subprocess

import pytest

from deploy.local.places import ROOT

from .conftest import Project
from .page import edit, follow

RECIPES = [
    *("rebrand", "order-field", "pricing-rule", "buying-rule", "warehouse"),
    *("scheduled-job", "lock", "checkout-strategy", "payment-gateway"),
]


@pytest.mark.parametrize("recipe", RECIPES)
def test_a_recipe_does_what_its_page_says(project, recipe):
    follow(recipe, project.folder, project.run)
    project.check(recipe.replace("-", "_"))
    if recipe == "order-field":
        Project(ROOT, project.database).check("old_release")


@pytest.mark.long
@pytest.mark.timeout(900)
def test_all_recipes_together_pass_lint(project):
    for recipe in RECIPES:
        follow(recipe, project.folder, lambda script: script.startswith("./dev test") or project.run(script))
    project.run("ruff check --fix-only shop/*/migrations; ruff format shop/*/migrations")  # Django wrote these.
    assert subprocess.run(["./dev", "lint"], cwd=project.folder).returncode == 0


@pytest.mark.parametrize("content", ["one = 2\n", "alone = 1\n", "one = 1\n\none = 1\n"])
def test_an_edit_that_no_longer_fits_its_file_fails(tmp_path, content):
    (file := tmp_path / "code.py").write_text(content)
    with pytest.raises(AssertionError, match="must have these lines once"):
        edit(file, " one = 1\n+two = 2\n")
