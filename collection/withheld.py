"""The one filter for withheld consent. Whatever reads dialogues for a use, in a study or a dataset, asks here.

It goes by dialogues' ids and is worked out when they are read, so it holds for every copy, whenever that was made.
"""

from collections.abc import Collection

from django.db.models import QuerySet

from collection.models.dialogue import Dialogue, Turn
from wozlab.crowd.withholding import withholders

REASON = "consent withheld"
"""What counts of left-out dialogues and ratings are called."""


def withheld_keys() -> set[str]:
    """Return the ids of the dialogues that someone who withheld consent wrote in, and of second replies to those."""
    return keys_written_by(withholders())


def keys_written_by(people: Collection[int]) -> set[str]:
    """Return the ids of the dialogues that these participants wrote in, and of second replies to those."""
    if not people:
        return set()
    written = Turn.objects.filter(assignment__participant__in=people).order_by()
    found = set(map(str, written.values_list("dialogue__uuid", flat=True)))
    keys: set[str] = set()
    while found:
        keys |= found
        found = set(map(str, Dialogue.objects.filter(source__in=found).values_list("uuid", flat=True))) - keys
    return keys


def withheld_among(dialogues: QuerySet[Dialogue]) -> QuerySet[Dialogue]:
    return dialogues.filter(uuid__in=withheld_keys())


def usable(dialogues: QuerySet[Dialogue]) -> QuerySet[Dialogue]:
    return dialogues.exclude(uuid__in=withheld_keys())


def is_withheld(dialogue: Dialogue) -> bool:
    if dialogue.source:
        return str(dialogue.uuid) in withheld_keys()
    # One query, however large the study.
    return bool(withholders(assignments__turns__dialogue=dialogue.pk))


def completed_state(dialogue: Dialogue) -> str:
    """Return the state for a dialogue that has been finished. A withheld one gives up its place to a replacement."""
    return Dialogue.State.WITHHELD if is_withheld(dialogue) else Dialogue.State.COMPLETE


def left_out_note(count: int) -> str:
    """Return the sentence to add to a job's summary, after a space, or nothing."""
    return f" Left out {count:,}: {REASON}." if count else ""
