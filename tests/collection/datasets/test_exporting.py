import csv
import hashlib
import json

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.urls import reverse

from collection.datasets.importing import keep_uploads
from collection.datasets.versions import find_version
from collection.models import Dialogue
from evaluation.report.ratings_file import read_ratings
from tests.collection.datasets.relayed import converse, files_holding
from tests.evaluation.replies import write_corpus
from tests.evaluation.test_static import submit
from tests.relays import open_relay
from tests.studies import Worker, open_study
from wozlab.crowd.models.audit import AuditEntry
from wozlab.dialogue.errors import InputError
from wozlab.dialogue.formats import WRITERS
from wozlab.jobs.models import Job
from wozlab.jobs.queueing import cancel, enqueue

CHOICES = {"share": "Publish <what> I write", "contact": "Write to me"}


@pytest.fixture
def study(db):
    return open_relay(name="pilot", consent={"choices": CHOICES, "not_about_data": ["contact"]})


@pytest.fixture
def export(run, tmp_path):
    def export(format, **what):
        job = run("export", format=format, out=str(tmp_path / format), **what or {"studies": ["pilot"]})
        assert job.state == "done", job.error + job.log
        return tmp_path / format

    return export


def manifest(folder):
    return json.loads((folder / "manifest.json").read_text())


def test_every_format_has_a_manifest_a_card_and_an_entry_in_the_audit_log(study, export):
    converse(study, "Any coffee?", choice="share")
    for format in WRITERS:
        folder = export(format)
        files = {file.name: file.read_bytes() for file in folder.iterdir() if file.name != "manifest.json"}
        listed = {
            name: {"bytes": len(data), "sha256": hashlib.sha256(data).hexdigest()} for name, data in files.items()
        }
        assert manifest(folder)["files"] == listed
        assert [manifest(folder)["counts"][key] for key in ("dialogues", "turns", "people")] == [1, 2, 2]
        card = files["DATASET_CARD.md"].decode()
        assert "| navigation | 1 |" in card and "> This is a research study" in card and r"Publish \<what\>" in card
    assert AuditEntry.objects.filter(action="export", subject="pilot").count() == len(WRITERS)


def test_withheld_consent_and_recruiters_ids_stay_out_of_every_format(study, run, export):
    pasted = "5f0c9aa17e3b4d2c8e1f6a77"
    converse(study, f"Public, and my id is\n{pasted.upper()}", worker_id=pasted, choice="share")
    converse(study, "Private", choice="contact")
    run("freeze", studies=["pilot"], name="cars")
    for format in WRITERS:
        for what in ({}, {"dataset": "cars"}):
            folder = export(format, **what)
            assert files_holding("Public, and", folder) and not files_holding(pasted, folder)
            assert not files_holding('"Private', folder) and not files_holding(",Private", folder)
            assert manifest(folder)["left_out"] == ({} if what else {"consent withheld": 1})


def test_a_misspelt_choice_cannot_be_set_aside(db):
    with pytest.raises(InputError, match='Did you mean "contact"'):
        open_relay(consent={"choices": CHOICES, "not_about_data": ["contcat"]})


def test_collected_dialogues_come_back_from_json_lines_with_the_same_digest(study, run, export):
    converse(study, "Où est le café ?\u2028שלום 🚗", slots={"poi": "007"}, choice="share")
    digest = run("freeze", studies=["pilot"], name="cars").result["digest"]
    assert (
        run("import", name="back", format="jsonl", paths=[str(export("jsonl", dataset="cars"))]).result["digest"]
        == digest
    )
    assert run("import", name="thin", format="kvret", paths=[str(export("kvret"))]).result["dialogues"]["train"] == 1


def test_csv_has_a_row_for_each_accepted_turn_and_no_formula(study, export):
    converse(study, '=HYPERLINK("x")', 'Two, "or"\nthree', {"poi": "Café"}, choice="share")
    Dialogue.objects.filter(pk=converse(study, "Rejected", choice="share").dialogue.pk).update(state="rejected")
    with (export("csv") / "turns.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = [(row["turn"], row["text"], row["slots"]) for row in csv.DictReader(file)]
    assert rows == [("1", '\'=HYPERLINK("x")', ""), ("2", 'Two, "or"\nthree', '{"poi": "Café"}')]


def test_a_rating_studys_csv_lacks_those_who_withheld_consent(run, export, tmp_path):
    run("import", name="cars", format="jsonl", paths=[str(write_corpus(tmp_path))])
    study = open_study(name="rated", kind="static-eval", dialogues=1, consent={"choices": {"share": "Publish"}})
    willing, unwilling = Worker(study).consent(choice="share"), Worker(study).consent()
    for worker in (willing, unwilling):
        worker.post("next")
        submit(worker)
    folder = export("csv", studies=["rated"])
    records = read_ratings(folder / "ratings.csv").records
    assert {each.rater for each in records} == {willing.participant.pseudonym}
    assert manifest(folder)["counts"]["rating_rows"] == {"ratings.csv": len(records)}
    assert manifest(folder)["counts"]["withheld_ratings"] == unwilling.participant.ratings.count() > 0
    assert "Choose CSV" in run("export", studies=["rated"], format="jsonl").error


def test_the_admin_action_exports_a_study(study, admin_client):
    chosen = {"action": "export_csv", "_selected_action": [study.pk]}
    admin_client.post(reverse("admin:crowd_study_changelist"), chosen)
    assert Job.objects.get().arguments == {"format": "csv", "studies": ["pilot"]}


def test_an_import_that_is_cancelled_before_it_starts_leaves_no_upload(db):
    [upload] = keep_uploads([ContentFile(b"[]", "train.json")])
    job = enqueue("import", "Import", {"name": "cars", "format": "kvret", "uploads": [upload]})
    assert default_storage.exists(upload)
    cancel(job)
    assert not default_storage.exists(upload.rpartition("/")[0])


@pytest.mark.parametrize("accepted", [["Kept"], []])
def test_a_studys_json_lines_imported_again_export_only_what_the_study_would(study, run, export, accepted):
    unfit = {"Rejected": {"state": "rejected"}, "Abandoned": {"state": "abandoned"}}
    if accepted:
        unfit["Rehearsed"] = {"simulated": True}
    for text, fields in (unfit | {text: {} for text in accepted}).items():
        Dialogue.objects.filter(pk=converse(study, text, choice="share").dialogue.pk).update(**fields)
    run("import", name="back", format="jsonl", paths=[str(export("jsonl"))])
    assert find_version("back").entries.exclude(split="").count() == len(accepted)
    folder = export("csv", dataset="back")
    with (folder / "turns.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["text"] for row in csv.DictReader(file) if row["turn"] == "1"] == accepted
    assert manifest(folder)["left_out"] == {"not accepted": 2} | ({"simulated": 1} if accepted else {})
    lines = (export("jsonl", dataset="back") / "conversations.jsonl").read_text().splitlines()
    assert len(lines) == len(unfit) + len(accepted)
