"""Tests get a home of their own, with real PostgreSQL and Redis that start when the first test needs them."""

import atexit
import os
import shutil
import tempfile

HOME = tempfile.mkdtemp(prefix="hcp-test-", dir="/tmp")
atexit.register(shutil.rmtree, HOME, ignore_errors=True)
for name in list(os.environ):
    if name in ("DATABASE_URL", "REDIS_URL") or (name.startswith("HCP_") and not name.startswith("HCP_TEST_")):
        del os.environ[name]
os.environ |= {
    "HCP_HOME": HOME,
    "HCP_SECRET_KEY": "test-" * 12,
    "DJANGO_SETTINGS_MODULE": "hcp_site.settings",
}
# Playwright runs an event loop in the test's thread, which Django would take for asynchronous code.
os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"

from django.conf import settings  # noqa: E402

settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]

pytest_plugins = [
    "tests.support.servers",
    "tests.support.cast",
    "tests.support.live_server",
    "tests.support.browser",
    "tests.support.s3",
    "tests.support.mail",
]
