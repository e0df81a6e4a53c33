"""Running a job in a copy of this process, which dies without cleaning up, at one point after another."""

import os
import sys
import traceback
from itertools import count

from django.db import connection, connections

from wozlab.jobs import folders
from wozlab.jobs.running import run_here

FILE_EVENTS = {"os.rename", "os.remove", "shutil.copyfile", "shutil.make_archive", "shutil.rmtree"}
DONE = "done"


def kill_at_every_point(kind, arguments, most=None):
    """Start the job afresh until it is done, killing it before each sort of write that it has not yet been killed at.

    `arguments` is given the number of the try. Returns how often it was killed, which is at `most` times.
    """
    passed = set()
    for number in count():
        given = arguments(number)
        connections.close_all()
        reading, writing = os.pipe()
        if not (child := os.fork()):
            _run(kind, given, None if number == most else passed, writing)
        os.close(writing)
        with os.fdopen(reading) as pipe:
            point = pipe.read()
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
        assert status == 0, f"{kind}: {point}"
        if point == DONE:
            return number
        passed.add(point)


def _run(kind, arguments, passed, pipe):
    def die(word, status=0):
        os.write(pipe, word.encode())
        os._exit(status)

    def reach(point):
        if passed is not None and point not in passed:
            die(point)

    def watch(execute, sql, *rest):
        if not sql.startswith(("SELECT", "BEGIN", "SAVEPOINT", "RELEASE", "PRAGMA")):
            reach(sql[:45])
        return execute(sql, *rest)

    try:
        # One job must not tidy up after another, or only the last would be tested.
        folders.clear_scratch = lambda: None
        sys.addaudithook(lambda event, _: event in FILE_EVENTS and reach(event))
        with connection.execute_wrapper(watch):
            job = run_here(kind, kind, arguments)
        die(*((DONE, 0) if job.state == "done" else (job.error + job.log, 1)))
    finally:
        die(traceback.format_exc(), 1)
