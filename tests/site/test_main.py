import json
import os
import subprocess
from pathlib import Path

import pytest

from tests.server import WOZLAB, Server

pytestmark = pytest.mark.once


def test_a_home_that_is_a_file_is_named_with_the_remedy(tmp_path):
    (home := tmp_path / "notes.txt").touch()
    env = os.environ | {"WOZLAB_HOME": str(home), "DJANGO_SETTINGS_MODULE": "wozlab.site.settings"}
    done = subprocess.run([*WOZLAB, "study", "list"], env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert done.stderr == f"Error: {home}: cannot be made a folder (File exists). Set WOZLAB_HOME to another.\n"


def test_a_blank_variable_counts_as_unset(tmp_path):
    blank = dict.fromkeys(["WOZLAB_HOME", "WOZLAB_LOG_LEVEL", "WOZLAB_STORAGE", "DATABASE_URL", "REDIS_URL"], "")
    Server(tmp_path, HOME=str(tmp_path), **blank).run("study", "list")
    assert (tmp_path / ".wozlab" / "wozlab.sqlite3").is_file()


@pytest.mark.parametrize("url", ["wozlab:hunter2@localhost/wozlab", "mysql://wozlab:hunter2@localhost/wozlab"])
def test_an_address_of_no_supported_database_is_refused_without_showing_its_password(tmp_path, url):
    done = Server(tmp_path, DATABASE_URL=url).run("study", "list", check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: DATABASE_URL must read postgres://")
    assert "hunter2" not in done.stderr


@pytest.mark.parametrize(
    "storage",
    [
        {"BACKEND": "no.such.Storage"},
        {"BACKEND": "django.core.files.storage.FileSystemStorage", "OPTIONS": {"folder": "files"}},
    ],
)
def test_a_storage_that_cannot_be_built_is_refused_before_any_work(tmp_path, storage):
    done = Server(tmp_path, WOZLAB_STORAGE=json.dumps(storage)).run("study", "list", check=False)
    assert done.returncode == 1
    assert done.stderr.startswith("Error: WOZLAB_STORAGE names a storage that cannot be used")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's device that is always full")
def test_a_full_disk_on_the_first_run_is_named_and_leaves_no_empty_key(tmp_path):
    site = Server(tmp_path)
    site.home.mkdir()
    (site.home / "secret-key.partial").symlink_to("/dev/full")
    done = site.run("study", "list", check=False)
    assert (done.returncode, done.stderr) == (1, "Error: The disk is full. Free some space, then try again.\n")
    assert not (site.home / "secret-key").exists()
