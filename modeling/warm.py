"""Agents and taggers, built once in each worker. The web process never calls this."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable
from concurrent.futures import Future
from typing import Any

from modeling.agents.builders import BUILDERS
from modeling.models import Run, System
from modeling.models.system import RUN
from modeling.recipes import import_heavy, recipe_named
from modeling.runs.files import local_copy
from wozlab.dialogue.domain import Domain
from wozlab.jobs.connections import release_connection

MOST_WARM = 12

_warm: OrderedDict[Hashable, Future[Any]] = OrderedDict()
_lock = threading.Lock()


def build(system: System, domains: Iterable[Domain] = (), device: str = "cpu") -> Any:
    """A new Agent, or a Tagger for the task "tag"."""
    if system.kind == RUN:
        return _load(system.run, device)
    return BUILDERS[system.kind].build(system.spec, list(domains))


def warm(system: System, domains: Iterable[Domain] = ()) -> Any:
    """As `build`, but kept for the next call. The caller has no database connection while it loads or thinks."""
    domains = [] if system.kind == RUN else list(domains)
    key = (system.name, system.created_at, *(domain.model_dump_json() for domain in domains))
    release_connection()
    made = _once(key, lambda: build(system, domains))
    release_connection()
    return made


def _once(key: Hashable, make: Callable[[], Any]) -> Any:
    # Threads that want the same system wait for one load; those that want another do not wait at all.
    mine: Future[Any] = Future()
    with _lock:
        future = _warm.setdefault(key, mine)
        _warm.move_to_end(key)
        if len(_warm) > MOST_WARM:
            _warm.popitem(last=False)
    if future is mine:
        try:
            mine.set_result(make())
        except BaseException as error:
            with _lock:
                _warm.pop(key, None)
            mine.set_exception(error)
    return future.result()


def _load(run: Run, device: str) -> Any:
    code = import_heavy(recipe_named(run.model).code)
    # A reply is too small to gain from more threads, and this makes it the same on every machine.
    import_heavy("torch").set_num_threads(1)
    with local_copy(run) as folder:
        return code.load(folder, import_heavy("modeling.training.devices").choose_device(device).type)
