import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from wozlab.jobs.full_disk import is_full_disk


def test_a_database_that_cannot_grow_is_a_full_disk_and_a_wrong_query_is_not():
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute("PRAGMA max_page_count=1")
        with pytest.raises(sqlite3.Error) as full:
            database.execute("CREATE TABLE turns (text)")
        with pytest.raises(sqlite3.Error) as wrong:
            database.execute("SELECT text FROM turns")
    assert is_full_disk(full.value) and not is_full_disk(wrong.value)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs Linux's device that is always full")
def test_an_error_while_clearing_up_after_a_full_disk_is_one_too(tmp_path):
    with pytest.raises(FileNotFoundError) as later:
        try:
            Path("/dev/full").write_text("a turn")
        finally:
            (tmp_path / "never made").unlink()
    assert is_full_disk(later.value)
