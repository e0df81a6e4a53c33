"""Handing out turns, keeping them held, and taking them back."""

from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from collection.models import Dialogue, Seat
from collection.relay.opening import may_open, open_dialogue
from collection.relay.second_replies import spoiled_for
from collection.turns import lock_dialogue
from collection.withheld import usable, withheld_among, withheld_keys
from wozlab.crowd.assignments import close_assignment, open_assignment
from wozlab.crowd.compiled import compiled
from wozlab.crowd.models import Assignment, Participant
from wozlab.crowd.withholding import withholders
from wozlab.dialogue.conversation import ROLES

Outcome = Assignment.Outcome

LONGEST_LEASE = 5
"""In multiples of `turn_seconds`. Without a limit, one busy tab could hold a study's last dialogue for ever."""


def unleased(study_id: int) -> QuerySet[Dialogue]:
    leases = Seat.objects.filter(dialogue=OuterRef("pk"), assignment__outcome="")
    return Dialogue.objects.filter(~Exists(leases), study=study_id, state=Dialogue.State.OPEN)


def next_free(participant: Participant) -> Dialogue | None:
    """Of the dialogues whose next turn the participant may write, the nearest to its end."""
    roles = [participant.role] if participant.role else ROLES
    asked: tuple[Any, ...] = (participant.study_id, participant.pk, participant.simulated, *roles)
    if participant.study.config.second_replies:
        return usable(_free(*asked)).filter(~spoiled_for(participant)).first()
    # Each dialogue that they write in has to be replaced, so they go on with one that is lost already.
    withholds = participant.study.config.consent.choices and withholders(pk=participant.pk)
    if withholds and (lost := withheld_among(_free(*asked)).first()):
        return lost
    return next(iter(_first_free(*asked)), None)


def _free(study_id: int, participant_id: int, simulated: bool, *roles: str) -> QuerySet[Dialogue]:
    # Any seat counts, even one that was never answered from: its page showed the task or the table.
    barring = Seat.objects.filter(
        ~Q(role=OuterRef("awaits")) | Q(assignment__outcome=Outcome.SKIPPED),
        dialogue=OuterRef("pk"),
        assignment__participant=participant_id,
    )
    free = unleased(study_id).filter(~Exists(barring), simulated=simulated, awaits__in=roles)
    return free.order_by("-turn_count", "pk")


_first_free = compiled(lambda *asked: _free(*asked)[:1])


def lease_turn(participant: Participant) -> Assignment | None:
    """A begun dialogue's next turn, or else a new one's first. The study's row is locked."""
    dialogue = next_free(participant)
    if dialogue is None:
        if not may_open(participant):
            return None
        dialogue = open_dialogue(participant)
    revision = participant.study.revision
    dialogue.study = participant.study
    participant.study.lend_revision(dialogue)
    assignment = open_assignment(participant, revision, Assignment.Work.TURN, revision.config.turn_seconds)
    Seat.objects.create(assignment=assignment, dialogue=dialogue, role=dialogue.awaits, position=dialogue.turn_count)
    # A turn's seconds count from here.
    Dialogue.objects.filter(pk=dialogue.pk).update(changed_at=assignment.opened_at)
    return assignment


def renew(lease: Assignment) -> None:
    """Give an active worker the whole time again. A lease that has been taken back stays so."""
    now, allowed = timezone.now(), timedelta(seconds=lease.revision.config.turn_seconds)
    deadline = min(now + allowed, lease.opened_at + LONGEST_LEASE * allowed)
    Assignment.objects.filter(pk=lease.pk, outcome="", deadline__lt=deadline).update(deadline=deadline, seen_at=now)
    lease.refresh_from_db(fields=["outcome", "deadline"])


def release(seat: Seat, outcome: str) -> bool:
    """End a lease without a turn, and say whether this call did. The dialogue's row is locked."""
    if released := close_assignment(seat.assignment, outcome):
        Dialogue.objects.filter(pk=seat.dialogue_id, state=Dialogue.State.OPEN).update(changed_at=timezone.now())
    return released


def keep_if_usable(seat: Seat) -> bool:
    """Say whether a second reply's turns may be shown. If consent has been withheld for them, end the lease."""
    if seat.dialogue.source not in withheld_keys():
        return True
    with transaction.atomic():
        lock_dialogue(seat.dialogue_id)
        release(seat, Outcome.BROKEN)
    return False


def end_overdue_leases() -> None:
    """The sweep."""
    overdue = Assignment.objects.filter(outcome="", work=Assignment.Work.TURN, deadline__lte=timezone.now())
    for seat in list(Seat.objects.filter(assignment__in=overdue).select_related("assignment")):
        with transaction.atomic():
            lock_dialogue(seat.dialogue_id)
            # It may have been renewed since the query above.
            if overdue.filter(pk=seat.pk).exists():
                release(seat, Outcome.TIMED_OUT)
