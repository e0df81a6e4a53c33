"""Correcting a turn's slots. What its author entered stays under `extra["corrected"]`."""

from typing import Any, NamedTuple

from django.db import transaction

from collection.models import Dialogue, Turn
from collection.review.editions import next_edition
from collection.turns import lock_dialogue
from wozlab.crowd.audit import record
from wozlab.dialogue.errors import InputError


class Labels(NamedTuple):
    slots: dict[str, str]
    requested: dict[str, bool]


@transaction.atomic
def correct(dialogue: Dialogue, user: Any, labels: dict[int, Labels]) -> int:
    """Give the turns at these positions their labels, and say how many changed."""
    if lock_dialogue(dialogue.pk).is_open:
        raise InputError("This dialogue is still being written. Correct it when it has ended.")
    changed = [turn for turn in dialogue.turns.filter(position__in=labels) if _relabel(turn, labels[turn.position])]
    Turn.objects.bulk_update(changed, ["slots", "requested", "extra"])
    if changed:
        next_edition(dialogue)
        record(user, "correction", dialogue.uuid, {"turns": [turn.position + 1 for turn in changed]})
    return len(changed)


def _relabel(turn: Turn, labels: Labels) -> bool:
    present = Labels(turn.slots, turn.requested)
    original = turn.extra.pop("corrected", present._asdict())
    if labels._asdict() != original:
        turn.extra["corrected"] = original
    turn.slots, turn.requested = labels
    return labels != present
