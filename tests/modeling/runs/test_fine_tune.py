"""A tuned language model as a run like any other."""

import json
from pathlib import Path

import pytest
from django.urls import reverse
from django.utils import timezone
from transformers import pipeline

from collection.datasets.withdrawing import Purge
from modeling import systems
from modeling.models import Run, System, TrialChat
from modeling.outside.joining import join_runs
from modeling.purging import purge_runs
from modeling.runs.starting import RunSetup, create_run
from modeling.warm import warm
from tests.chat_models import save_chat_model
from tests.modeling.runs.test_console import FORM, colleague  # noqa: F401
from tests.modeling.runs.test_schedules import nightly, press  # noqa: F401
from wozlab.dialogue.domain_files import load_domain
from wozlab.dialogue.errors import InputError

pytestmark = pytest.mark.once
TRAIN = "train fine-tune --dataset diary --name tuned --json --set base=base --set learning_rate=0.02"


@pytest.fixture
def base(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return save_chat_model(tmp_path / "base")


@pytest.fixture
def tuned(base, publish, wozlab):
    publish(test=3)
    return wozlab(f"{TRAIN} --set epochs=15")


def test_it_is_scored_and_its_export_gives_the_same_replies_to_the_chat_export(tuned, base, wozlab):
    run = Run.objects.get()
    assert run.overrides["base"] == base and run.curve[-1]["dev_loss"] < run.curve[0]["dev_loss"]
    assert wozlab("score tuned --dataset diary --json")["failed"] == 0
    scored = [reply for [reply] in run.system.predictions.get().replies]
    assert all(reply.startswith("Your") for reply in scored)
    wozlab("run export tuned --out model")
    Path("any file").touch()
    assert {file.stat().st_mode for file in Path("model").iterdir()} == {Path("any file").stat().st_mode}
    wozlab("dataset export diary --format chat --out chats")
    Path(base).rename("gone")
    chats = [json.loads(line)["messages"][:-1] for line in Path("chats/test.jsonl").read_text().splitlines()]
    answers = pipeline("text-generation", "model")(chats, do_sample=False)
    assert [answer["generated_text"][-1]["content"].strip() for [answer] in answers] == scored
    with pytest.raises(InputError, match="is not empty"):
        wozlab("run export tuned --out chats")
    [note] = purge_runs(Purge(set(), set(), [run.version], None))
    assert "to which it was exported" in str(note)


def test_it_is_asked_as_a_local_model_is_and_retrained_by_a_schedule(tuned, post, nightly, press, publish):  # noqa: F811
    system, weather = System.objects.get(name="tuned"), load_domain("weather")
    assert warm(system, [weather]).domains == [weather] and systems.lane("tuned").queue == "slow"
    post(reverse("playground"), system="tuned")
    post(TrialChat.objects.get().get_absolute_url(), text="When is chess ?")
    assert TrialChat.objects.get().turns[1]["extra"]["model"].endswith(", tuned")
    nightly("tuned", retrain="on")
    publish(train=7, test=3)
    assert "1 scored" in press() and Run.objects.get(system__name__startswith="tuned.nightly").finished_at


def test_replies_that_never_end_are_counted_as_failed(base, publish, wozlab):
    publish(test=1)
    wozlab(f"{TRAIN} --set epochs=1 --set learning_rate=1e-9")
    assert wozlab("score tuned --dataset diary --json")["failures"] == {"cut off": 1}


def test_it_is_not_joined_to_a_tagger(version):
    for name, model in {"tagger": "mid-sf", "tuned": "fine-tune"}.items():
        create_run(name, RunSetup(model, version))
    Run.objects.update(finished_at=timezone.now())
    with pytest.raises(InputError, match="calls tools itself"):
        join_runs("pair", "tagger", "tuned")


def test_only_a_finished_run_of_a_language_model_is_exported(trained, wozlab):
    with pytest.raises(InputError, match="no model is saved there"):
        wozlab("train fine-tune --dataset diary --name lost --set base=/no/such/folder")
    for name, message in {"first": "cannot load", "lost": "is failed", "frist": "Did you mean"}.items():
        with pytest.raises(InputError, match=message):
            wozlab(f"run export {name} --out unused")


@pytest.mark.parametrize("name", ["base", "./x", "~/x", "/srv/x", "a/b/c", '"\\u002fsrv"'])
def test_only_a_superuser_names_a_folder_as_base(base, version, colleague, name):  # noqa: F811
    version.dataset.owners.add(colleague.user)
    form = FORM | {"model": "fine-tune"}
    assert "Only a superuser" in colleague.post(reverse("runs"), form | {"settings": f"base={name}"}).text
    assert colleague.post(reverse("runs"), form | {"settings": "base=someone/model"}).status_code == 302
