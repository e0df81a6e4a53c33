"""Who has withheld a permission about their data."""

from functools import cache
from typing import Any

from django.db.models import Q, TextField
from django.db.models.functions import Cast

from wozlab.crowd.models import Consent, Revision


def withholders(**among: Any) -> set[int]:
    """Return the ids of those who were erased, or left a choice about their data unticked.

    `among` narrows the search by fields of Participant, as in `withholders(study=study)`.
    """
    consents = Consent.objects.filter(**{f"participant__{field}": value for field, value in among.items()})
    refusing = consents.alias(answers=Cast("choices", TextField())).filter(
        Q(agreed=False) | Q(answers__contains="false")
    )
    ignored = cache(_not_about_data)
    found = set()
    for person, study, agreed, choices in list(
        refusing.values_list("participant", "participant__study", "agreed", "choices")
    ):
        unticked = {key for key, given in choices.items() if not given}
        if not agreed or unticked - ignored(study):
            found.add(person)
    return found


def _not_about_data(study_id: int) -> set[str]:
    """Return the keys of the choices to ignore. The newest revision that offers a choice decides what it is about."""
    keys: set[str] = set()
    revisions = Revision.objects.filter(study=study_id).order_by("number")
    for consent in revisions.values_list("settings__consent", flat=True):
        keys = keys - set(consent["choices"]) | set(consent["not_about_data"])
    return keys
