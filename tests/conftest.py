import gc
import os
from pathlib import Path

import pytest
from django.core.cache import cache
from hypothesis import settings

from poolhouse.ops.startup import tune_memory

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")

# Or each of the hundreds of processes that the tests start would compile the program again.
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
tune_memory()

pytest_plugins = ["tests.cast", "tests.program", "tests.stand_ins"]

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("needs the real collections in ../shared/data")
    return SHARED_DATA


def pytest_collection_finish():
    # Or every full collection walks all the modules and tests.
    gc.freeze()


def pytest_sessionfinish(session):
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("CI") and reporter and reporter.stats.get("skipped"):
        reporter.write_line("\nIn CI nothing may skip.")
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


@pytest.fixture(autouse=True)
def fresh_rate_limits():
    cache.clear()
