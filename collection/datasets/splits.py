"""Dividing conversations 0.8 / 0.1 / 0.1 within each domain, without ever moving one or parting a scenario."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from collection.models import Dialogue, DialogueSplit
from wozlab.dialogue.conversation import SPLITS
from wozlab.dialogue.scenario import Scenario

BATCH = 500


class Member(NamedTuple):
    """A conversation, as far as its split depends on it."""

    key: str
    domain: str
    scenario: str
    """Its scenario's identity, if it has one."""
    split: str | None


def choose_splits(members: Iterable[Member], others: Iterable[Member] = ()) -> dict[str, str]:
    """Return a split for the key of each member that has none.

    A member joins those over the same scenario, among the members or the `others`. The remaining scenarios fill what
    dev and test lack of a tenth each, in an order that depends only on the keys.
    """
    members = list(members)
    settled = _splits_by_scenario([*members, *others])
    sizes = Counter(member.domain for member in members)
    held: Counter[tuple[str, str]] = Counter()
    groups: dict[tuple[str, str], list[str]] = defaultdict(list)
    chosen = {}
    for member in sorted(members, key=lambda member: hashlib.sha256(member.key.encode()).digest()):
        if split := member.split or settled.get(member.scenario):
            held[member.domain, split] += 1
            if not member.split:
                chosen[member.key] = split
        else:
            groups[member.domain, member.scenario or member.key].append(member.key)
    for (domain, _), keys in groups.items():
        tenth = (sizes[domain] + 5) // 10
        # A group may overfill a split, but by no more than the split lacks.
        roomy = (split for split in ("test", "dev") if len(keys) <= 2 * (tenth - held[domain, split]))
        split = next(roomy, "train")
        held[domain, split] += len(keys)
        chosen |= dict.fromkeys(keys, split)
    return chosen


def _splits_by_scenario(members: Iterable[Member]) -> dict[str, str]:
    """Where a scenario already lies in two splits, train comes first: what joins it there spoils no test."""
    known = {(member.scenario, member.split) for member in members if member.scenario}
    return {scenario: split for split in reversed(SPLITS) for scenario, own in known if own == split}


def settle_splits(dialogues: QuerySet[Dialogue]) -> None:
    """Give a split, for life, to each of the dialogues that has none."""
    if not dialogues.filter(split=None).exists():
        return
    members = dict(_members(dialogues))
    # Any two studies may be frozen together later, so a scenario has one split in all of them.
    elsewhere = Dialogue.objects.filter(split__isnull=False, domain__in={each.domain for each in members.values()})
    others = (member for _, member in _members(elsewhere.exclude(pk__in=dialogues.values("pk"))))
    chosen = choose_splits(members.values(), others)
    new = [DialogueSplit(dialogue_id=pk, name=chosen[each.key]) for pk, each in members.items() if not each.split]
    for start in range(0, len(new), BATCH):
        # When two jobs settle a dialogue at once, the first choice stands and both go on to read it.
        DialogueSplit.objects.bulk_create(new[start : start + BATCH], ignore_conflicts=True)


def _members(dialogues: QuerySet[Dialogue]) -> Iterator[tuple[int, Member]]:
    rows = dialogues.values_list("pk", "uuid", "domain", "scenario_json", "split__name")
    for pk, uuid, domain, scenario, split in rows.iterator(BATCH):
        yield pk, Member(str(uuid), domain, Scenario.model_validate(scenario).identity, split)
