"""The real settings, on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

folder = tempfile.mkdtemp(prefix="poolhouse-tests-")
atexit.register(shutil.rmtree, folder, ignore_errors=True)
os.environ["POOLHOUSE_DATA"] = folder
# Never the developer's own database: only one named for the tests.
os.environ["DATABASE_URL"] = os.environ.get("TEST_DATABASE_URL", "")
# Idle BLAS threads spin, and take the cores from the other tests.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

from poolhouse.settings import *  # noqa: E402, F403
from poolhouse.settings import DATA_DIR, DATABASES, JOB_ACTIONS  # noqa: E402

if not os.environ["DATABASE_URL"]:
    # On disk, so that threads lock each other out as they do in use.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "test.sqlite3")}
    DATABASES["default"]["OPTIONS"]["init_command"] += ";PRAGMA synchronous=OFF"
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


JOB_ACTIONS["topics"] = "campaigns.topics.import_topics"
