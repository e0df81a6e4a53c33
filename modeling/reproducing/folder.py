"""The folder of a reproduction. What an earlier call wrote there is replaced, unless someone has changed it since."""

import hashlib
import os
from pathlib import Path

from wozlab.dialogue.errors import InputError

WRITTEN = ".written"
"""A line for each file that was last written, with its checksum."""


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot be written to now, rather than after hours of training."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise _unwritable(folder, error.strerror) from None
    if not os.access(folder, os.W_OK):
        raise _unwritable(folder, "Permission denied")


def write_folder(folder: Path, tables: dict[str, str], studies: dict[str, str]) -> list[str]:
    """Write the files, and return their names. A study file that has been changed keeps its name and its text."""
    try:
        untouched, files = _untouched(folder), {name: text.encode() for name, text in tables.items()}
        for name, text in studies.items():
            path = folder / f"{name}.yaml"
            is_changed = path.exists() and path not in untouched and path.read_bytes() != text.encode()
            files[f"{name}.new.yaml" if is_changed else path.name] = text.encode()
        for path in untouched:
            path.unlink()
        for name, content in files.items():
            (folder / name).write_bytes(content)
        (folder / WRITTEN).write_text("".join(f"{_checksum(content)}  {name}\n" for name, content in files.items()))
    except OSError as error:
        raise _unwritable(folder, error.strerror) from None
    return list(files)


def _untouched(folder: Path) -> list[Path]:
    words = (folder / WRITTEN).read_text().split() if (folder / WRITTEN).exists() else []
    checksums = dict(zip(words[1::2], words[::2], strict=False))
    listed = (path for path in folder.iterdir() if path.name in checksums)
    return [path for path in listed if _checksum(path.read_bytes()) == checksums[path.name]]


def _checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def _unwritable(folder: Path, reason: str | None) -> InputError:
    return InputError(f"{folder}: cannot write there ({reason}). Choose another folder.")
