"""A job tells of what it worked on, so it is closed to whoever has lost access to that."""

from collections.abc import Callable, Iterable
from typing import Any

from django.db.models import Q, QuerySet

from collection.models import Dataset, Dialogue
from modeling.models import Run, Schedule, System
from wozlab.crowd.models import Participant, Study
from wozlab.jobs.models import Job

Rule = Callable[[Any, set[Any]], Iterable[Any]]
"""Given a user and the values that their jobs have for an argument, it returns those that are closed to them."""


def _studies(user: Any, names: set[str]) -> Iterable[str]:
    return _names(Study.objects.exclude(pk__in=Study.objects.owned_by(user)))


def _datasets(user: Any, references: set[str]) -> Iterable[str]:
    closed = set(_names(Dataset.objects.exclude(pk__in=Dataset.objects.owned_by(user))))
    return [reference for reference in references if reference.partition("@")[0] in closed]


def _systems(user: Any, names: set[str]) -> Iterable[str]:
    return _names(_unseen(System, user))


def _schedules(user: Any, names: set[str]) -> Iterable[str]:
    """A round's log has every system's scores and errors."""
    whole = Schedule.objects.visible_to(user).exclude(
        Q(dataset__in=_unseen(Dataset, user)) | Q(systems__in=_unseen(System, user))
    )
    return names - set(_names(whole))


def _runs(user: Any, ids: set[int]) -> Iterable[int]:
    return Run.objects.filter(system__in=_unseen(System, user)).values_list("pk", flat=True)


def _dialogues(user: Any, ids: set[int]) -> Iterable[int]:
    return Dialogue.objects.filter(pk__in=ids, study__in=_unseen(Study, user)).values_list("pk", flat=True)


def _workers(user: Any, pseudonyms: set[str]) -> Iterable[str]:
    others = Participant.objects.filter(pseudonym__in=pseudonyms).exclude(study__in=Study.objects.owned_by(user))
    return others.values_list("pseudonym", flat=True)


RULES: dict[str, Rule] = {
    "studies": _studies,
    "dataset": _datasets,
    "system": _systems,
    "run": _runs,
    "dialogue": _dialogues,
    "pseudonyms": _workers,
}
"""By the argument's name, in every kind of job."""
NAME_RULES: dict[str, Rule] = {"check-system": _systems, "round": _schedules}
"""For the argument `name`, by kind. In any other kind it is the dataset that is made."""


def jobs_closed_to(user: Any, jobs: QuerySet[Job]) -> set[int]:
    asked: dict[Rule, list[tuple[int, Any]]] = {}
    for pk, kind, arguments in jobs.values_list("pk", "kind", "arguments"):
        rules = RULES | {"name": NAME_RULES.get(kind, _datasets)}
        for argument in rules.keys() & arguments.keys():
            values = arguments[argument] if isinstance(arguments[argument], list) else [arguments[argument]]
            asked.setdefault(rules[argument], []).extend((pk, value) for value in values)
    closed = set()
    for rule, pairs in asked.items():
        refused = set(rule(user, {value for _, value in pairs}))
        closed |= {pk for pk, value in pairs if value in refused}
    return closed


def _unseen(model: Any, user: Any) -> QuerySet[Any]:
    return model.objects.exclude(pk__in=model.objects.visible_to(user))


def _names(things: QuerySet[Any]) -> Iterable[str]:
    return things.values_list("name", flat=True)
