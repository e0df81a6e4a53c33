from importlib import import_module

import pytest
from django.apps import apps

from collection.datasets.stats import measure
from collection.models import Dataset, Version
from wozlab.dialogue.conversation import Conversation, Turn


def saying(text):
    return Conversation(id="1", domain="shop", turns=[Turn(role="driver", text=text)])


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("我想去北京，谢谢。", 7),
        ("iPhone有货吗", 4),
        ("東京へ・大阪へ", 6),
        ("मुझे किताब चाहिए", 3),
        ("It's at 5pm, isn't it?", 5),
    ],
)
def test_a_token_is_a_word_or_a_character_of_a_script_without_spaces(text, tokens):
    assert measure([saying(text)], {})["tokens_per_utterance"] == tokens


def test_a_stored_versions_tokens_are_counted_again_and_its_digest_stays(db):
    stale = {"total": 1, "tokens_per_utterance": 1, "vocabulary": 1}
    version = Version.objects.create(dataset=Dataset.objects.create(name="zh"), number=1, digest="abc", stats=stale)
    version.stored_entries.create(position=1, key="1", domain="shop", document=saying("谢谢你").model_dump_json())
    import_module("collection.migrations.0005_tokens_recounted").recount(apps, None)
    version.refresh_from_db()
    assert (version.stats, version.digest) == ({"total": 1, "tokens_per_utterance": 3, "vocabulary": 2}, "abc")
