"""Which conversations a run has learned from, so that it is never scored on them.

Two conversations are the same when any two of their id, their words and their knowledge base agree. One alone
proves nothing: corpora reuse ids, relay studies reuse tables, and short dialogues repeat by chance.
"""

import hashlib
import json
import re
from collections.abc import Iterable, Sequence

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from collection.models import Version
from collection.withheld import withheld_keys
from modeling.models import Run
from modeling.training.recipe import TrainingData
from wozlab.dialogue.conversation import Conversation
from wozlab.dialogue.errors import InputError
from wozlab.dialogue.scenario import Scenario


def remember(run: Run, data: TrainingData) -> None:
    """As digests, which outlive an erasure of the dataset's text."""
    seen = {"train": _all_prints(data.train), "dev": _all_prints(data.dev)}
    seen["scenarios"] = _scenario_prints([*data.train, *data.dev])
    default_storage.delete(_file(run))
    default_storage.save(_file(run), ContentFile(json.dumps(seen).encode()))


def refuse_seen(run: Run, version: Version, split: str, conversations: Sequence[Conversation]) -> None:
    stored = _stored(run)
    # Dev chose the epoch. It may be scored as dev, but not passed off as test.
    seen = {*stored["train"], *([] if split == "dev" else stored["dev"])}
    held_out = version.dataset_id == run.version.dataset_id and split != "train"
    known = [c.id for c in conversations if _prints(c, by_words_alone=not held_out) & seen]
    if known:
        raise InputError(
            f'"{run}" was trained on {len(known):,} of the {len(conversations):,} conversations in {version} {split}, '
            f'such as "{known[0]}". Score it on a split that it has not seen.'
        )


def withheld_learned(run: Run) -> int:
    """Return how many dialogues a finished run learnt from before they were left out for withheld consent."""
    withheld = list(run.version.stored_entries.filter(key__in=withheld_keys()))
    if not (withheld and run.finished_at):
        return 0
    stored = _stored(run)
    seen = {*stored["train"], *stored["dev"]}
    return sum(not seen.isdisjoint(_prints(entry.conversation)) for entry in withheld)


def scenarios_learned(run: Run) -> set[str]:
    """The scenarios of the run's train and dev splits, for `is_among`."""
    if (stored := _stored(run).get("scenarios")) is not None:
        return set(stored)
    version = run.version.standing
    return set(_scenario_prints([*version.conversations("train"), *version.conversations("dev")]))


def is_among(scenario: Scenario, learned: set[str]) -> bool:
    return scenario.identity in learned or scenario.table_identity in learned


def _scenario_prints(conversations: Iterable[Conversation]) -> list[str]:
    """A corpus that has kept no task, as one in KVRET's format, is known by its tables."""
    scenarios = (each.scenario for each in conversations if each.scenario)
    return sorted({scenario.identity or scenario.table_identity for scenario in scenarios} - {""})


def _stored(run: Run) -> dict[str, list[str]]:
    with default_storage.open(_file(run)) as file:
        return dict(json.load(file))


def _file(run: Run) -> str:
    return f"{run.folder}/seen.json"


def _all_prints(conversations: Iterable[Conversation]) -> list[str]:
    return sorted({digest for conversation in conversations for digest in _prints(conversation)})


def _prints(conversation: Conversation, by_words_alone: bool = True) -> set[str]:
    """Without a table only words are left, and within one dataset two people may well set the same reminder."""
    words = _bare(" ".join(turn.text for turn in conversation.turns))
    table = sorted(sorted(map(_bare, row.values())) for row in conversation.kb.rows)
    pairs: list[tuple[object, object]] = [(conversation.id, words)] if words else []
    if table:
        pairs.append((conversation.id, table))
    if words and (table or by_words_alone):
        pairs.append((words, table))
    return {hashlib.sha256(json.dumps(pair).encode()).hexdigest()[:16] for pair in pairs}


def _bare(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
