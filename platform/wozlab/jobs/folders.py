"""The folders that jobs write to. Each is on record before its first byte, so that an erasure finds it after a crash.

Nothing else may make a temporary folder: ruff bans `tempfile`.
"""

import secrets
import shutil
import socket
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.db.models import QuerySet
from filelock import FileLock, Timeout

from wozlab.dialogue.formats.manifest import checksum
from wozlab.jobs.models import Folder, Job

NOTICE_FILE = "WITHDRAWN.txt"


@contextmanager
def scratch(job: Job | None = None) -> Iterator[Path]:
    """Yield a temporary folder in WOZLAB_HOME. Its lock tells `clear_scratch` whether this process still lives."""
    clear_scratch()
    path = _scratch_root() / secrets.token_hex(8)
    with FileLock(path.with_suffix(".lock")):
        path.mkdir()
        try:
            if job:
                job.folders.create(machine=socket.gethostname(), path=str(path))
            yield path
        finally:
            _remove_scratch(path, recorded=job is not None)


def clear_scratch() -> None:
    """Delete the temporary folders of this machine's dead processes."""
    for path in filter(Path.is_dir, list(_scratch_root().iterdir())):
        with suppress(Timeout), FileLock(path.with_suffix(".lock"), timeout=0):
            _remove_scratch(path)


def copy_into(out: Path, files: list[Path]) -> None:
    """Copy each aside and then rename it, so that a failure never leaves half a file in place of a whole one."""
    try:
        for file in files:
            shutil.copyfile(file, _partial(out / file.name))
        for file in files:
            _partial(out / file.name).replace(out / file.name)
    finally:
        for file in files:
            _partial(out / file.name).unlink(missing_ok=True)
    (out / NOTICE_FILE).unlink(missing_ok=True)


def clear_folder(folder: Folder, notice: str) -> bool:
    """Delete what the job wrote there, and say whether all of it is known to be gone."""
    path, is_here = Path(folder.path), folder.machine == socket.gethostname()
    if folder.checksums is None:
        # Machines may share WOZLAB_HOME, so a folder that can be seen can be deleted.
        if is_reachable := is_here or path.exists():
            _remove_scratch(path)
        return is_reachable and not path.exists()
    stored = Folder.objects.filter(pk=folder.pk)
    try:
        # Only what is exactly as it was written, so that nobody's own work is lost.
        found = [name for name, written in folder.checksums.items() if _is_unchanged(path / name, written)]
        # Noted first: after a crash, a file that was deleted here must not pass for one that was moved.
        stored.update(deleting=(deleting := sorted({*folder.deleting, *found})))
        for name in folder.checksums:
            _partial(path / name).unlink(missing_ok=True)
        for name in found:
            (path / name).unlink()
        if found:
            (path / NOTICE_FILE).write_text(f"{notice}\n")
    except OSError:
        return False
    forget_files(Folder.objects.filter(path=folder.path), deleting)
    # A job that was cut short may not have written the others.
    if folder.job.state != Job.State.DONE and (is_here or path.is_dir()):
        stored.delete()
    return not stored.exists()


def forget_files(folders: QuerySet[Folder], names: Collection[str]) -> None:
    """Take files that have been deleted or written over off the record."""
    for folder in list(folders.filter(checksums__isnull=False)):
        left = {name: written for name, written in (folder.checksums or {}).items() if name not in names}
        stored = Folder.objects.filter(pk=folder.pk)
        if left:
            stored.update(checksums=left)
        else:
            stored.delete()


def _is_unchanged(file: Path, written: str) -> bool:
    return file.is_file() and checksum(file) == written


def _partial(file: Path) -> Path:
    return file.with_name(f".{file.name}.partial")


def _scratch_root() -> Path:
    root = Path(settings.HOME, "scratch")
    root.mkdir(mode=0o700, exist_ok=True)
    return root


def _remove_scratch(path: Path, recorded: bool = True) -> None:
    shutil.rmtree(path, ignore_errors=True)
    if path.exists():
        return
    path.with_suffix(".lock").unlink(missing_ok=True)
    if recorded:
        Folder.objects.filter(path=str(path)).delete()
