"""SQLite keeps old text in the unused parts of its pages and in its log, where anyone with the file can read it."""

import time
from typing import Any

from django.db import OperationalError, connection

from collection.datasets.notes import Note
from wozlab.jobs.attempt import Attempt
from wozlab.jobs.queueing import enqueue

TRIES = 15
WAIT_MILLISECONDS = 200
"""How long one try waits for readers. Every writer waits meanwhile."""
RETRY_SECONDS = 5


def rewrite_database_file() -> list[Note]:
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        return []
    try:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
    except OperationalError as error:
        return [Note(f"The database file could not be rewritten ({error}), and may hold the old text.", remains=True)]
    if any(_empty_log() for _ in range(TRIES)):
        return []
    job = enqueue("empty-log", "Remove old text from the database file", {})
    text = (
        "The database file holds the old text while something, such as a backup, is reading it. "
        f"Job {job.pk} removes it afterwards, if `wozlab serve` is running."
    )
    return [Note(text, remains=True)]


def empty_log_job(attempt: Attempt) -> dict[str, Any]:
    attempt.progress("Waiting for the database's readers")
    # It may have been restored on PostgreSQL since.
    while connection.vendor == "sqlite" and not _empty_log():
        time.sleep(RETRY_SECONDS)
    return {"summary": "The old text has left the database file."}


def _empty_log() -> bool:
    """Copy the log over the old pages, and say whether that worked: SQLite refuses while anyone reads those."""
    with connection.cursor() as cursor:
        (usual,) = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute(f"PRAGMA busy_timeout={WAIT_MILLISECONDS}")
        try:
            is_busy, _, _ = cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
        finally:
            cursor.execute(f"PRAGMA busy_timeout={usual}")
    return not is_busy
