"""Which code trained a run or made a set of predictions."""

import hashlib
from functools import cache
from importlib.metadata import version
from pathlib import Path

import wozlab.dialogue

FOLDERS = (Path(__file__).parent, Path(wozlab.dialogue.__file__).parent)


@cache
def code_version() -> str:
    """The release, and a digest of the modelling and dialogue code and the built-in domains."""
    paths = [path for folder in FOLDERS for path in sorted(folder.rglob("*")) if path.suffix in (".py", ".yaml")]
    source = b"".join(path.read_bytes() for path in paths)
    return f"{version('wozlab')}+{hashlib.sha256(source).hexdigest()[:10]}"
