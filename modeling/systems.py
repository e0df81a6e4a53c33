"""Systems by name, for the layers that know nothing else about them."""

import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from django.db import IntegrityError, transaction

from collection.models.dialogue import HUMAN
from modeling.agents.builders import BUILDERS
from modeling.agents.line import Line
from modeling.agents.outside.specs import TRANSFORMERS
from modeling.models import System
from modeling.models.system import FILE, PEOPLE, REPLY, RULE_BASED, RUN
from modeling.warm import warm
from wozlab.dialogue.agent import Given, Reply, ask
from wozlab.dialogue.conversation import Turn
from wozlab.dialogue.domain import Domain
from wozlab.dialogue.errors import InputError, no_such
from wozlab.jobs.requests import Lane

NAME = r"[A-Za-z0-9][A-Za-z0-9._-]{0,99}"
MOST_AT_ONCE = 8
MOST_SERVED_AT_ONCE = 128

_networks = Line()


def all_systems(user: Any = None) -> Any:
    """Those that `user` may see, finished or not. The command line has no user, and sees all."""
    System.objects.get_or_create(name=RULE_BASED, defaults={"kind": RULE_BASED})
    systems = System.objects.visible_to(user) if user else System.objects.all()
    return systems.select_related("run__job").order_by("name")


def find_system(name: str, user: Any = None) -> System:
    """A system that is ready for use."""
    system = None
    if re.fullmatch(NAME, name):
        system = (None if user else _stored(name)) or all_systems(user).filter(name=name).first()
    if not system:
        raise InputError(no_such("system", name, all_systems(user).values_list("name", flat=True)))
    if system.kind == RUN and not system.run.finished_at:
        raise InputError(f'The run "{name}" is {system.run.state}. Only a finished run can be used.')
    return system


def _stored(name: str) -> System | None:
    return System.objects.filter(name=name).select_related("run__job").first()


def find_live(name: str, task: str = REPLY, user: Any = None) -> System:
    """A system that can be asked something new."""
    system = find_system(name, user)
    if system.kind in (PEOPLE, FILE):
        raise InputError(f'"{name}" is only a set of stored replies, so it cannot answer anything new.')
    if system.task != task:
        raise InputError(f'"{name}" cannot {task}: it was made to {system.task}. Name another system.')
    return system


def create_system(name: str, kind: str, spec: dict[str, Any], user: Any = None, task: str = REPLY) -> System:
    if not re.fullmatch(NAME, name):
        raise InputError(f'"{name}" cannot name a system. Use up to 100 letters, digits, ., - and _, as in "kv-1".')
    taken = InputError(f'The name "{name}" is taken, and a system never changes. Choose another name.')
    if name in (RULE_BASED, HUMAN):
        raise taken
    try:
        with transaction.atomic():
            system = System.objects.create(name=name, kind=kind, spec=spec, task=task)
            system.owners.set([user] if user else [])
    except IntegrityError:
        if all_systems(user).filter(name=name).exclude(archived_at=None).exists():
            raise InputError(f'An archived system has the name "{name}". Delete it, or choose another name.') from None
        raise taken from None
    return system


def is_remote(system: System) -> bool:
    return system.kind in BUILDERS and BUILDERS[system.kind].remote


def is_outside(system: System) -> bool:
    """Whether it is asked one question at a time, and may fail at any."""
    return system.is_tuned or (system.task == REPLY and system.kind in BUILDERS and system.kind != RULE_BASED)


def is_served(system: System) -> bool:
    return system.kind in BUILDERS and BUILDERS[system.kind].served


def scoring_queue(system: System) -> str:
    """Return the queue on which the system is scored.

    Scoring a served system is mostly waiting, which must not take the one training slot.
    """
    return BUILDERS[system.kind].queue if is_served(system) else "train"


def stand_in(name: str) -> str:
    """Return the system that answers someone whose words may not leave this installation."""
    return RULE_BASED if is_remote(find_system(name)) else name


def pin(name: str, task: str = REPLY) -> str:
    """Check that a system can answer, and return the name under which it will never change."""
    return find_live(name, task).name


def keep_until_commit(names: Collection[str]) -> None:
    """Hold off the deletion of these systems, which are about to be named by a study."""
    wanted = set(names) - {HUMAN, RULE_BASED}
    held = System.objects.select_for_update().filter(name__in=wanted).order_by("pk").values_list("name", flat=True)
    if gone := wanted - set(held):
        raise InputError(f'The system "{min(gone)}" has just been deleted. Name another.')


def lane(name: str) -> Lane:
    """Return where a worker answers for this system."""
    system = _stored(name)
    kind = system and (TRANSFORMERS if system.is_tuned else system.kind)
    queue = BUILDERS[kind].queue if kind in BUILDERS else "reply"
    return Lane(name, queue, MOST_SERVED_AT_ONCE if system and is_served(system) else MOST_AT_ONCE)


def reply(name: str, domains: Iterable[Domain], history: Sequence[Turn], knowledge_base: Given) -> Reply:
    """Return the named system's reply from a table, or with tools. Call this on a worker: it may load a model."""
    system = find_live(name)
    agent = warm(system, domains)
    if system.is_trained and not system.is_tuned:
        return _networks.ask(agent, history, knowledge_base)
    return ask(agent, history, knowledge_base)
