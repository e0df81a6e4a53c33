"""Count the tokens of stored versions again, where a clause in a script without spaces was counted as one."""

import json
from collections import Counter
from typing import Any

from django.db import migrations

from collection.datasets.stats import tokens_of


def recount(apps: Any, schema_editor: Any) -> None:
    versions = apps.get_model("collection", "Version").objects.filter(withdrawn_at=None).exclude(dataset=None)
    for version in versions.defer("extra"):
        tokens, utterances = Counter[str](), 0
        for document in version.stored_entries.values_list("document", flat=True).iterator(500):
            for turn in json.loads(document)["turns"]:
                tokens.update(tokens_of(turn["text"]))
                utterances += 1
        version.stats |= {"tokens_per_utterance": tokens.total() / max(utterances, 1), "vocabulary": len(tokens)}
        version.save(update_fields=["stats"])


class Migration(migrations.Migration):
    dependencies = [("collection", "0004_earlier_erasures")]

    operations = [migrations.RunPython(recount, migrations.RunPython.noop)]
