import os
import subprocess

import pytest

from deploy.local.places import ROOT
from tests.support.checkout_copy import copy_checkout
from tests.support.databases import database_url, scratch_database

# The real ./dev would start servers of its own. Like this one, its tests do not read .env.
DEV = """
dev() {
    case $1 in
        manage) shift; python manage.py "$@" ;;
        test) shift; ENV_FILE=/dev/null python -m pytest -q --reuse-db "$@" ;;
        *) echo "A recipe's test cannot run ./dev $1"; exit 1 ;;
    esac
}
"""


class Project:
    """A checkout, with a database of its own on the tests' servers."""

    def __init__(self, folder, database):
        self.folder, self.database = folder, database

    def run(self, script):
        url = database_url(self.database)
        own = {"DATABASE_URL": url, "PYTHONPATH": str(self.folder), "DJANGO_SETTINGS_MODULE": "config.settings"}
        if self.folder != ROOT:
            own["ENV_FILE"] = str(self.folder / ".env")
            own["PYTEST_ADDOPTS"] = f"--basetemp={self.folder}/.temporary"  # Or it would tidy up after other runs.
        command = ["sh", "-ec", DEV + script.replace("./dev ", "dev ")]
        done = subprocess.run(command, cwd=self.folder, env=os.environ | own, capture_output=True, text=True)
        print(script, done.stdout, done.stderr)
        assert done.returncode == 0, script
        return done.stdout

    def check(self, name):
        """Run the tests in a file of checks/, with the settings of this checkout's .env."""
        self.run(f"python -m pytest -q --reuse-db tests/recipes/checks/{name}.py")


@pytest.fixture(scope="package")
def migrated():
    """Copying a database is much quicker than migrating one."""
    with scratch_database("before_recipes") as name:
        Project(ROOT, name).run("./dev manage migrate")
        yield name


@pytest.fixture
def project(migrated, tmp_path):
    with scratch_database("recipe", like=migrated) as name, scratch_database("test_recipe", like=migrated):
        yield Project(copy_checkout(tmp_path), name)
