"""Keeping a study's places level with consent, where that has changed since a dialogue was finished."""

from contextlib import suppress

from celery import shared_task
from django.db import IntegrityError, transaction

from collection.models import Dialogue
from collection.withheld import usable, withheld_among

State, Reason = Dialogue.State, Dialogue.Reason


@shared_task
def free_withheld_places() -> None:
    """Set aside complete dialogues that may not be used, and take back those that a revision has made usable."""
    holding = withheld_among(Dialogue.objects.filter(state=State.COMPLETE))
    # Reading first keeps this away from SQLite's one writer.
    if holding.exists():
        holding.update(state=State.WITHHELD)
    aside = Dialogue.objects.filter(state=State.WITHHELD).exclude(end_reason=Reason.SYSTEM_FAILED)
    for pk in list(usable(aside).values_list("pk", flat=True)):
        # The constraint refuses one whose scenario has been played again.
        with suppress(IntegrityError), transaction.atomic():
            aside.filter(pk=pk).update(state=State.COMPLETE)
