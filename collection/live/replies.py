"""A system's turn, from the moment it is owed until it is stored. Every step is a row, so any can be repeated."""

import logging
import threading
from collections import defaultdict
from datetime import timedelta
from typing import Any, cast

from celery import shared_task
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from collection.config import domains_of
from collection.conversations import as_turn
from collection.drafts import SystemDraft
from collection.live.chat import say
from collection.live.ending import end_chat
from collection.live.outages import note_answer, note_no_answer
from collection.models import Dialogue, PendingReply
from collection.models.disclosure import record_disclosures
from collection.turns import Author, lock_dialogue
from collection.withheld import is_withheld
from wozlab.crowd.providers import provider
from wozlab.dialogue.agent import Reply
from wozlab.dialogue.conversation import ASSISTANT
from wozlab.dialogue.failures import ANSWERED, Cause, FailedReply, NoAnswer, refuse_blank, reported, storable

log = logging.getLogger(__name__)

REQUEUE_AFTER = timedelta(seconds=5)
"""A task that has not been claimed by then may have been lost."""
CLAIM_LASTS = timedelta(seconds=30)

_composing: defaultdict[str, set[int]] = defaultdict(set)
_composing_lock = threading.Lock()


def tend_replies() -> None:
    """The sweep: deliver what is due, give up on what has failed, and queue the rest."""
    now = timezone.now()
    for pending in PendingReply.objects.select_related("dialogue").defer("dialogue__scenario_json"):
        if pending.due_at:
            if pending.due_at <= now:
                _settle(pending)
        elif pending.deadline <= now:
            _settle(pending)
        elif pending.claimed_at and now - pending.claimed_at < CLAIM_LASTS:
            continue
        elif not pending.queued_at or now - pending.queued_at > REQUEUE_AFTER:
            _queue(pending)


@shared_task
def compose_reply(pending_id: int) -> None:
    """Ask the system, on a worker, unless this worker is already asking it this, or too much else."""
    stored = PendingReply.objects.filter(pk=pending_id)
    if not (system := stored.values_list("dialogue__system", flat=True).first()):
        return
    most = provider("most_at_once")(system)
    with _composing_lock:
        own = _composing[system]
        if pending_id in own:
            return
        if has_room := len(own) < most:
            own.add(pending_id)
    if not has_room:
        stored.update(queued_at=None)
        return
    try:
        _compose(pending_id)
    finally:
        own.discard(pending_id)


def _compose(pending_id: int) -> None:
    now = timezone.now()
    unanswered = PendingReply.objects.filter(pk=pending_id, due_at=None)
    if not unanswered.filter(Q(claimed_at=None) | Q(claimed_at__lt=now - CLAIM_LASTS)).update(claimed_at=now):
        return
    if not (pending := unanswered.select_related("dialogue__revision", "dialogue__study").first()):
        return
    dialogue = pending.dialogue
    history = [as_turn(turn) for turn in dialogue.turns.all()]
    try:
        system = _system_to_ask(dialogue)
        domains = domains_of(dialogue.revision).values()
        reply = refuse_blank(provider("reply")(system, domains, history, dialogue.scenario.kb))
        _draft(pending, reply)
    except Exception as error:
        log.exception("%s could not reply", dialogue.system)
        unanswered.update(error=_described(error), due_at=now)
        return
    delay = cast(Any, dialogue.study.kind).reply_delay(dialogue, reply.text)
    due_at = pending.asked_at + timedelta(seconds=delay)
    kept = reply.model_dump(mode="json", include={"text", "cells"}) | {"details": reported(reply.details)}
    # Here and not when the turn is stored, by which time the system may have gone down.
    if unanswered.update(reply=kept, due_at=due_at) and system == dialogue.system:
        note_answer(dialogue)


def _system_to_ask(dialogue: Dialogue) -> str:
    """Return the dialogue's system, or its stand-in. Words that are about to leave are put on record."""
    stand_in = provider("stand_in")(dialogue.system)
    if stand_in == dialogue.system or is_withheld(dialogue):
        return stand_in
    record_disclosures(dialogue.system, [str(dialogue.uuid)])
    return dialogue.system


def _described(error: Exception) -> str:
    """The note of a failed chat, which begins with the cause."""
    cause = (error.cause or "no answer") if isinstance(error, FailedReply | NoAnswer) else type(error).__name__
    model = reported(error.details).get("model") if isinstance(error, FailedReply) else None
    note = f"{cause}: {error}" + (f" The model was {model}." if model else "")
    return storable(note)[:500]


def _draft(pending: PendingReply, reply: Reply) -> SystemDraft:
    # The id follows from the position, so a system cannot answer twice.
    return SystemDraft(id=f"system:{pending.position}", text=reply.text, cells=reply.cells)


def _queue(pending: PendingReply) -> None:
    if not PendingReply.objects.filter(pk=pending.pk, queued_at=pending.queued_at).update(queued_at=timezone.now()):
        return
    try:
        compose_reply.apply_async([pending.pk], queue=provider("queue")(pending.dialogue.system), retry=False)
    except Exception as error:
        log.exception("A reply could not be queued")
        PendingReply.objects.filter(pk=pending.pk).update(error=f"the broker is unreachable ({type(error).__name__})")


@transaction.atomic
def _settle(stale: PendingReply) -> None:
    dialogue = lock_dialogue(stale.dialogue_id)
    if not (pending := PendingReply.objects.filter(pk=stale.pk).first()):
        return
    pending.delete()
    if pending.reply:
        reply, author = Reply.model_validate(pending.reply), Author.system(pending.position)
        say(dialogue.pk, author, _draft(pending, reply), dialogue.revision.config, reply.details)
    elif not pending.claimed_at:
        # A system that was never asked is not to blame.
        end_chat(dialogue.pk, Dialogue.Reason.SYSTEM_FAILED, "", note=pending.error or "no worker was free in time")
    else:
        note = pending.error or f"{Cause.TIMED_OUT}: it did not answer within reply_seconds."
        end_chat(dialogue.pk, Dialogue.Reason.SYSTEM_FAILED, ASSISTANT, note=note)
        (note_answer if note.startswith(ANSWERED) else note_no_answer)(dialogue)
