"""The imported knowledge graph lives in Django's storage, where every run finds it."""

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.files import File
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone

from modeling.recipes import import_heavy
from wozlab.jobs.attempt import Attempt
from wozlab.jobs.folders import scratch

FOLDER = "knowledge"
EPOCHS = 10


def import_job(attempt: Attempt, path: str, epochs: int = EPOCHS) -> dict[str, Any]:
    """Replaces the graph for later runs. Each earlier run keeps its own copy."""
    import_heavy("torch").set_num_threads(1)
    importing = import_heavy("modeling.knowledge.importing")
    knowledge, report = importing.import_knowledge(Path(path), epochs, attempt.progress)
    earlier, stem = _stems(), f"{FOLDER}/{timezone.now():%Y%m%d-%H%M%S-%f}"
    with scratch(attempt.job) as folder, knowledge.save(folder).open("rb") as table:
        default_storage.save(f"{stem}.safetensors", File(table))
    # Written last, the report says that the table beside it is whole.
    default_storage.save(f"{stem}.json", ContentFile(json.dumps(report).encode()))
    for name in (f"{old}.{suffix}" for old in earlier for suffix in ("json", "safetensors")):
        default_storage.delete(name)
    return report | {"summary": _summary(report)}


@contextmanager
def local_knowledge() -> Iterator[Path | None]:
    """A folder with the newest import, if there is one."""
    if not (stems := _stems()):
        yield None
        return
    with scratch() as folder:
        copy = Path(folder, import_heavy("modeling.knowledge.table").FILE)
        with default_storage.open(f"{stems[-1]}.safetensors") as stored, copy.open("wb") as file:
            shutil.copyfileobj(stored, file)
        yield folder


def _stems() -> list[str]:
    try:
        _, names = default_storage.listdir(FOLDER)
    except FileNotFoundError:
        return []
    whole = (name.removesuffix(".safetensors") for name in sorted(names) if name.endswith(".safetensors"))
    return [f"{FOLDER}/{stem}" for stem in whole if f"{stem}.json" in names]


def _summary(report: dict[str, Any]) -> str:
    size = "Imported {edges:,} edges between {terms:,} terms; {words:,} words have triples.".format(**report)
    if not report["link_prediction"]:
        return f"{size} They are too few to hold any out for link prediction."
    return (
        "{size} On {held_out:,} held-out edges, the true tail is among TransE's first 10 for {hits_at_10:.2f}% "
        "(chance: {chance_hits_at_10:.2g}%), and the mean reciprocal rank is {mrr:.3f} (chance: {chance_mrr:.2g})."
    ).format(size=size, **report["link_prediction"])
