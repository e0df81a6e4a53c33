"""Exports from before folders were recorded are found by an erasure too."""

from importlib import import_module

from django.apps import apps

from wozlab.dialogue.formats.manifest import checksum
from wozlab.jobs.folders import clear_folder
from wozlab.jobs.models import Folder, Job

migration = import_module("wozlab.jobs.migrations.0003_earlier_jobs")


def test_finished_and_killed_exports_are_put_on_record(db, tmp_path):
    export = {"kind": "export", "arguments": {"out": str(tmp_path)}}
    for text in ("First", "Written over"):
        (tmp_path / "turns.csv").write_text(text)
        Job.objects.create(
            **export, state="done", result={"checksums": {"turns.csv": checksum(tmp_path / "turns.csv")}}
        )
    (tmp_path / ".export-1f").mkdir()
    Job.objects.create(**export, state="failed")
    migration.record_earlier_folders(apps, None)
    assert [clear_folder(folder, "Gone.") for folder in Folder.objects.all()] == [True, True]
    assert [path.name for path in tmp_path.iterdir()] == ["WITHDRAWN.txt"]


def test_an_earlier_redactions_summary_is_kept_for_superusers(client, admin_client, django_user_model):
    client.force_login(reviewer := django_user_model.objects.create_user("reviewer"))
    job = Job.objects.create(kind="redact", state="done", started_by=reviewer, result={"summary": "hidden@1 is gone."})
    migration.keep_names_for_superusers(apps, None)
    assert ["hidden@1" in each.get(job.get_absolute_url()).text for each in (client, admin_client)] == [False, True]
