"""The real settings, in a throwaway data folder. HCAD_TEST_DATABASE_URL chooses another database."""

import atexit
import os
import shutil
import tempfile

_folder = tempfile.mkdtemp(prefix="hcad-test-")
atexit.register(shutil.rmtree, _folder, ignore_errors=True)
os.environ["HCAD_DATA_DIR"] = _folder
os.environ["DATABASE_URL"] = os.environ.get("HCAD_TEST_DATABASE_URL", "")
os.environ.pop("CELERY_BROKER_URL", None)

from config.settings import *  # noqa: E402, F403
from config.settings import DATABASES  # noqa: E402

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file, as in real use: threads then wait for the write lock as they would there.
    DATABASES["default"]["TEST"] = {"NAME": f"{_folder}/test.sqlite3"}
DEFAULT_FROM_EMAIL = "checklist@example.org"
SITE_URL = "http://testserver"
# tests/setup/test_reach.py turns this off.
REACH_IS_ASSUMED = True
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Otherwise every test client begins by listing the static files.
WHITENOISE_AUTOREFRESH = True
