import sqlite3
import stat
from contextlib import closing

import pytest

from tests.stores.reading import installation
from wozlab.dialogue.errors import InputError
from wozlab.site import environment


@pytest.mark.once
def test_a_home_keeps_its_databases_whatever_signs_its_name_has(tmp_path):
    site, name = installation(tmp_path), "exp#1 a+b?c=%41"
    site.env["WOZLAB_HOME"] = str(tmp_path / name)
    site.run("shell", "--command", "from wozlab.jobs.tasks import sweep; sweep.delay()")
    assert [path.name for path in tmp_path.iterdir()] == [name]
    assert {path.name for path in (tmp_path / name).glob("*.sqlite3")} == {"wozlab.sqlite3", "broker.sqlite3"}
    assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o700


@pytest.mark.parametrize("name", ["exp#1", "exp?1"])
def test_a_database_that_the_first_release_kept_outside_its_home_is_not_left_behind(name, tmp_path, monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    (home := tmp_path / name).mkdir()
    (stray := tmp_path / "exp").write_text("Notes, which are no database.")
    assert environment.database(home)["NAME"] == str(home / "wozlab.sqlite3")
    stray.unlink()
    with closing(sqlite3.connect(stray)) as database:
        database.execute("CREATE TABLE kept (word)")
    with pytest.raises(InputError, match="Move it to"):
        environment.database(home)
    stray.rename(home / "wozlab.sqlite3")
    assert environment.database(home)["NAME"] == str(home / "wozlab.sqlite3")


def test_an_empty_secret_key_is_replaced_and_a_whole_one_is_kept(tmp_path):
    (tmp_path / "secret-key").touch()
    key = environment.stored_secret_key(tmp_path)
    assert len(key) >= 50 and environment.stored_secret_key(tmp_path) == key
    assert stat.S_IMODE((tmp_path / "secret-key").stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("name", "value", "read"),
    [
        ("WOZLAB_URL", "wozlab.example.org", environment.configured_url),
        ("WOZLAB_URL", "localhost:8000", environment.configured_url),
        ("WOZLAB_URL", "https://example.org/wozlab", environment.configured_url),
        ("WOZLAB_URL", "https://", environment.configured_url),
        ("WOZLAB_LOG_LEVEL", "verbose", environment.log_level),
        ("WOZLAB_STORAGE", "s3", environment.storage),
        ("WOZLAB_STORAGE", '["s3"]', environment.storage),
        ("WOZLAB_STORAGE", '{"backend": "a.B"}', environment.storage),
        ("REDIS_URL", "localhost:6379", environment.redis_url),
    ],
)
def test_a_wrong_variable_is_named(name, value, read, monkeypatch):
    monkeypatch.setenv(name, value)
    with pytest.raises(InputError, match=name):
        read()


@pytest.mark.parametrize(
    ("name", "value", "read", "meant"),
    [
        ("WOZLAB_URL", "HTTPS://Wozlab.example.org/ ", environment.configured_url, "https://wozlab.example.org"),
        ("WOZLAB_URL", "http://[::1]:8000", environment.configured_url, "http://[::1]:8000"),
        ("WOZLAB_LOG_LEVEL", "warn", environment.log_level, "WARNING"),
    ],
)
def test_a_variable_is_read_as_it_was_meant(name, value, read, meant, monkeypatch):
    monkeypatch.setenv(name, value)
    assert read() == meant
