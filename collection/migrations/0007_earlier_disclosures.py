"""Work out what remote systems were sent before that was recorded, from the chats and replies that are stored."""

from collections.abc import Iterator
from typing import Any

from django.db import migrations

REMOTE_KINDS = ["endpoint", "python"]


def sent(apps: Any) -> Iterator[tuple[str, str]]:
    """Yield a conversation's id and a system's name."""
    systems = apps.get_model("modeling", "System").objects.filter(kind__in=REMOTE_KINDS)
    remote = set(systems.values_list("name", flat=True))
    chats = apps.get_model("collection", "Dialogue").objects.filter(system__in=remote, turn_count__gt=0)
    for uuid, system in chats.exclude(state="withheld").values_list("uuid", "system"):
        yield str(uuid), system
    predictions = apps.get_model("modeling", "Predictions").objects.filter(system__in=systems).exclude(split="")
    for version, split, system in set(predictions.values_list("version", "split", "system__name")):
        entries = apps.get_model("collection", "Entry").objects.filter(version=version, split=split)
        yield from ((key, system) for key in entries.values_list("key", flat=True))
    revisions = apps.get_model("crowd", "Revision").objects.filter(study__kind_name="static-eval")
    for pinned in revisions.values_list("pinned", flat=True):
        yield from ((key, system) for key in pinned["items"] for system in remote.intersection(pinned["systems"]))


def record(apps: Any, schema_editor: Any) -> None:
    model = apps.get_model("collection", "Disclosure")
    rows = [model(key=key, system=system) for key, system in sorted(set(sent(apps)))]
    model.objects.bulk_create(rows, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("collection", "0006_disclosures"), ("modeling", "0001_initial")]

    operations = [migrations.RunPython(record, migrations.RunPython.noop)]
