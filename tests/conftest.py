import gc
import os
from pathlib import Path

import pytest
from django.db import connection
from django.db.models.signals import post_migrate
from hypothesis import settings

from tests.server import Server

settings.register_profile("wozlab", derandomize=True, max_examples=50, deadline=None, database=None)
settings.load_profile("wozlab")
# No test grants a permission, and making them all again after each flush would take most of a socket test's time.
post_migrate.disconnect(dispatch_uid="django.contrib.auth.management.create_permissions")
# With torch and Django loaded, each full collection takes long.
gc.set_threshold(50_000)
# A forked child must not free its parent's garbage: FFmpeg would wait for threads that the child does not have.
os.register_at_fork(after_in_child=gc.freeze)

WITHOUT_DATABASE = (
    "tests/dialogue/",
    *(f"tests/modeling/{folder}/" for folder in ("agents", "knowledge", "metrics", "networks", "training")),
)


def pytest_itemcollected(item):
    if item.nodeid.startswith(WITHOUT_DATABASE):
        item.add_marker("once")


def pytest_runtest_setup(item):
    if item.get_closest_marker("postgres") and connection.vendor != "postgresql":
        pytest.skip("DATABASE_URL does not name PostgreSQL")
    if item.get_closest_marker("once") and connection.vendor == "postgresql":
        pytest.skip("runs on SQLite only")


@pytest.fixture(scope="session")
def public_data():
    """The folder of public corpora, which are not part of the repository."""
    if not (folder := os.environ.get("WOZLAB_TEST_DATA")):
        pytest.skip("WOZLAB_TEST_DATA is not set")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """The real web server, workers and beat. Tests share it, so each names its own studies."""
    shared = Server(tmp_path_factory.mktemp("server"))
    shared.own_session = True
    with shared as running:
        yield running
