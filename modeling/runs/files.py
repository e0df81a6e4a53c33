"""A run's checkpoint lives in Django's storage, because the next worker may be on another machine."""

import secrets
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage

from modeling.models import Run
from wozlab.dialogue.errors import InputError
from wozlab.jobs.folders import scratch


@contextmanager
def local_copy(run: Run) -> Iterator[Path]:
    with scratch(None if run.finished_at else run.job) as folder:
        for relative, stored in run.files.items():
            path = Path(folder, relative)
            path.parent.mkdir(parents=True, exist_ok=True)
            try:
                with default_storage.open(stored) as source, path.open("wb") as copy:
                    shutil.copyfileobj(source, copy)
            except FileNotFoundError:
                raise InputError(
                    f'The run "{run}" has lost its file {stored}. Restore it, or train under a new name.'
                ) from None
        yield folder


class Uploader:
    """Copies what changed to new names, so that the checkpoint in the run's row stays whole until it is replaced."""

    def __init__(self, run: Run, folder: Path) -> None:
        self.run, self.folder = run, folder
        self._stored = {stamp: run.files[stamp[0]] for stamp in self._stamps()}

    def upload(self) -> dict[str, str]:
        """What `Run.files` should become."""
        place = f"{self.run.folder}/{secrets.token_hex(4)}"
        self._stored = {stamp: self._stored.get(stamp) or self._save(place, stamp[0]) for stamp in self._stamps()}
        return {relative: name for (relative, *_), name in self._stored.items()}

    def _save(self, place: str, relative: str) -> str:
        with (self.folder / relative).open("rb") as content:
            return default_storage.save(f"{place}-{Path(relative).name}", File(content))

    def _stamps(self) -> list[tuple[str, int, int]]:
        stats = {path: path.stat() for path in self.folder.rglob("*") if path.is_file()}
        return [(path.relative_to(self.folder).as_posix(), s.st_mtime_ns, s.st_ino) for path, s in stats.items()]


def discard(names: Iterable[str]) -> None:
    for name in names:
        default_storage.delete(name)
