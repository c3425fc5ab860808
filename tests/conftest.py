import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "quick", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("quick")

NO_PUBLIC_DATA = "the public data files are not beside this checkout"


def fail_a_skip_in_ci(report):
    """CI installs all that the tests need, so there a skip means that it has missed something."""
    if os.environ.get("CI") and report.skipped and NO_PUBLIC_DATA not in str(report.longrepr):
        report.outcome = "failed"
        report.longrepr = f"CI must not skip this: {report.longrepr}"
    return report


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return fail_a_skip_in_ci((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return fail_a_skip_in_ci((yield))


class Command:
    """The real command, run in a scratch folder."""

    def __init__(self, folder):
        self.folder = folder

    def __call__(self, *args, status=0, env=None, **kwargs):
        done = subprocess.run(
            [sys.executable, "-m", "olsim", *map(str, args)],
            cwd=self.folder,
            env=os.environ | {"COLUMNS": "160"} | (env or {}),
            capture_output=True,
            encoding="utf-8",
            **kwargs,
        )
        assert "Traceback" not in done.stderr, done.stderr
        assert done.returncode == status, done.stderr or done.stdout
        return done

    def json(self, *args):
        return json.loads(self(*args, "--json").stdout)

    def error(self, *args):
        """The message for bad input."""
        return self(*args, status=2).stderr


@pytest.fixture
def cli(tmp_path):
    return Command(tmp_path)


@pytest.fixture
def db(tmp_path):
    """The log that `cli` uses by default."""
    return tmp_path / "olsim.duckdb"


@pytest.fixture(scope="session")
def public_data():
    """Other authors' files, which have no licence to be shipped and so sit beside the checkout."""
    folder = Path(__file__).parents[2] / "shared" / "data"
    if not folder.is_dir():
        pytest.skip(NO_PUBLIC_DATA)
    return folder
