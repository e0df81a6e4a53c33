import json
from concurrent.futures import ThreadPoolExecutor
from zipfile import ZipFile

import pytest
from django.db import connection

from collection.datasets import publishing
from collection.datasets.versions import find_version
from collection.models import Dataset, Entry, Version
from tests.corpora import dialogue, load, quirky_files, save
from wozlab.dialogue.errors import InputError
from wozlab.jobs.attempt import Attempt
from wozlab.jobs.models import Job
from wozlab.jobs.queueing import cancel
from wozlab.jobs.running import run_here


def splits(reference):
    return {conversation.id: conversation.split for conversation in find_version(reference).conversations()}


def stored():
    return [model.objects.count() for model in (Dataset, Version, Entry)]


def test_the_published_corpus_goes_in_and_comes_out_unchanged(run, public_data, tmp_path):
    path = public_data / "kvret" / "kvret_dataset_public.zip"
    job = run("import", name="kvret", format="kvret", paths=[str(path)])
    assert job.result["dialogues"] == {"train": 2425, "dev": 302, "test": 304}
    version = find_version("kvret")
    stats = version.stats
    assert {row["domain"]: row["values"] for row in stats["slots"]} == {
        "calendar": 79,
        "weather": 65,
        "navigation": 140,
    }
    assert (stats["utterances"], stats["entities"], stats["entity_types"]) == (15_928, 284, 15)
    assert sum(turn.role == "assistant" for found in version.conversations("test") for turn in found.turns) == 808
    run("export", dataset="kvret", format="kvret", out=str(tmp_path))
    with ZipFile(path) as archive:
        assert load(tmp_path) == {name: json.loads(archive.read(name)) for name in archive.namelist()}


def test_a_dataset_survives_a_trip_through_json_lines(run, imported, tmp_path):
    digest = imported().result["digest"]
    run("export", dataset="cars", format="jsonl", out=str(tmp_path / "lines"))
    assert run("import", name="again", format="jsonl", paths=[str(tmp_path / "lines")]).result["digest"] == digest
    run("export", dataset="again", format="kvret", out=str(tmp_path / "out"))
    assert load(tmp_path / "out") == quirky_files()


def test_stats_count_what_the_paper_counts(imported):
    imported()
    stats = find_version("cars").stats
    assert (stats["utterances_per_dialogue"], stats["tokens_per_utterance"], stats["vocabulary"]) == (2.5, 1.9, 9)
    assert stats["slots"] == [{"domain": "calendar", "types": ["event", "time"], "values": 3}]


def test_a_mistake_after_several_batches_stores_nothing(imported, monkeypatch):
    monkeypatch.setattr(publishing, "BATCH", 2)
    job = imported(quirky_files() | {"kvret_test_public.json": [dialogue("fine"), {}]})
    assert "kvret_test_public.json, dialogue 2" in job.error
    assert stored() == [0, 0, 0]


@pytest.mark.django_db(transaction=True)
def test_others_can_write_between_the_batches_of_an_import(imported, monkeypatch):
    monkeypatch.setattr(publishing, "BATCH", 1)
    storing, seen = Attempt.storing, []

    def write():
        Job.objects.update(title="Renamed")
        seen.append(Entry.objects.count())
        connection.close()

    def let_another_write_first(attempt):
        with ThreadPoolExecutor() as elsewhere:
            elsewhere.submit(write).result()
        return storing(attempt)

    monkeypatch.setattr(Attempt, "storing", let_another_write_first)
    assert imported().error == ""
    assert seen[:3] == [0, 1, 2]


def test_a_version_is_in_no_dataset_until_it_is_whole_and_cancelling_removes_it(db, tmp_path):
    seen = []

    def watch(step, done, total):
        if step == "Counting" and not seen:
            seen.extend(stored())
            cancel(Job.objects.get())

    arguments = {"name": "cars", "format": "kvret", "paths": [str(save(tmp_path, quirky_files()))]}
    assert run_here("import", "Import", arguments, watch).state == "cancelled"
    assert (seen, stored()) == ([0, 1, 4], [0, 0, 0])


def test_only_a_change_adds_a_version(imported):
    first = imported().result
    assert (imported().result["changed"], stored()) == (False, [1, 1, 4])
    second = imported(quirky_files() | {"kvret_dev_public.json": []}).result
    assert first["digest"] != second["digest"]
    assert (str(find_version("cars")), len(splits("cars")), len(splits("cars@1"))) == ("cars@2", 3, 4)


def test_an_undivided_corpus_is_split_and_keeps_its_splits_as_it_grows(imported):
    for size in (20, 50):
        imported({"all.json": [dialogue(f"d{number}") for number in range(size)]})
    assert find_version("cars").stats["dialogues"] == {"train": 40, "dev": 5, "test": 5}
    assert splits("cars@1").items() < splits("cars@2").items()


def test_moving_a_conversation_to_another_split_is_refused(imported):
    imported()
    assert '"annotated" is in train here, but in test' in imported({"train.json": [dialogue("annotated")]}).error


def test_one_domain_can_be_picked(imported):
    drive = dialogue("drive")
    drive["scenario"]["task"]["intent"] = "navigate"
    files = {"train.json": [dialogue("diary"), drive]}
    imported(files, domain="navigation")
    assert splits("cars") == {"drive": "train"}
    assert 'Did you mean "navigation"' in imported(files, domain="navigate").error


def test_an_empty_corpus_makes_no_dataset(imported):
    assert "no dialogue to store" in imported({"train.json": []}).error
    assert stored() == [0, 0, 0]


@pytest.mark.parametrize(("reference", "message"), [("car", 'mean "cars"'), ("cars@2", "cars@1"), ("cars@x", "cars@1")])
def test_an_unknown_version_names_the_nearest(imported, reference, message):
    imported()
    with pytest.raises(InputError, match=message):
        find_version(reference)


def test_a_file_in_place_of_the_export_folder_is_refused(run, imported, tmp_path):
    imported()
    (tmp_path / "file").touch()
    assert "cannot write there" in run("export", dataset="cars", format="kvret", out=str(tmp_path / "file")).error
