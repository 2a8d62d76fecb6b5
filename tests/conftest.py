import os
from pathlib import Path

import pytest
from hypothesis import settings

from lvm_core.cli.app import main

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
settings.register_profile("quick", derandomize=True, max_examples=40, deadline=None, database=None)
settings.load_profile("quick")

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"
NO_CORPORA = "the research corpora are not in ../shared/data"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    """In CI a skip would hide that something was never tested. A test of another system is no such case."""
    report = yield
    if report.skipped and os.environ.get("CI") and not item.get_closest_marker("skipif"):
        reason = report.longrepr[2]
        if not (NO_CORPORA in reason and os.environ.get("LVM_WITHOUT_CORPORA")):
            report.outcome, report.longrepr = "failed", f"A skip is a failure in CI. {reason}"
    return report


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip(NO_CORPORA)
    return SHARED_DATA


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's own projects, preferences or cache."""
    monkeypatch.setenv("LVM_HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def lvm(capsys):
    """Run a command, and return its exit status, standard output and standard error."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return (stop.value.code, *capsys.readouterr())

    return run
