from datetime import timedelta

import pytest
from django.core.files.storage import default_storage
from django.utils import timezone

from modeling.models import Run
from modeling.runs.recorder import Recorder
from modeling.systems import pin
from tests.modeling.runs import tiny
from wozlab.dialogue.errors import InputError
from wozlab.jobs import queueing
from wozlab.jobs.models import Job
from wozlab.jobs.running import run_queued


def weights(name):
    with default_storage.open(Run.objects.get(system__name=name).files["model.safetensors"]) as file:
        return file.read()


@pytest.fixture
def at_epoch(monkeypatch):
    """Calls `event(job)` once, as the given epoch ends, and returns the list of epochs that were trained."""

    def at_epoch(number, event):
        epochs, original = [], Recorder.epoch

        def epoch(self, current, measures):
            epochs.append(current)
            if len(epochs) == number:
                event(self.attempt.job)
            original(self, current, measures)

        monkeypatch.setattr(Recorder, "epoch", epoch)
        return epochs

    return at_epoch


def die(job):
    raise SystemExit


def test_a_run_records_what_made_it(trained, version, wozlab):
    run = Run.objects.get()
    assert (trained["digest"], trained["device"], trained["settings"]["seed"]) == (version.digest, "cpu", 0)
    assert trained["examples_per_second"] > 0
    assert [point["epoch"] for point in run.curve] == [1, 2, 3, 4, 5, 6]
    assert set(run.files) == {"model.json", "model.safetensors"}
    assert len(default_storage.listdir(run.folder)[1]) == len(run.files) + 1
    assert [(each["name"], each["state"]) for each in wozlab("run list --json")] == [("first", "done")]
    assert pin("first") == "first"


def test_the_seed_decides_the_weights(trained, wozlab):
    wozlab("train tiny --dataset diary --name same --seed 0")
    wozlab("train tiny --dataset diary --name other --seed 1")
    assert weights("first") == weights("same") != weights("other")


def test_a_silent_workers_run_is_resumed_and_a_second_delivery_does_nothing(trained, wozlab, at_epoch):
    epochs = at_epoch(4, die)
    job = wozlab("train tiny --dataset diary --name broken --queue --json")["job"]
    with pytest.raises(SystemExit):
        run_queued(job)
    with pytest.raises(InputError, match="is running"):
        pin("broken")
    Job.objects.filter(pk=job).update(heartbeat=timezone.now() - timedelta(minutes=5))
    queueing.recover()
    run_queued(job)
    run_queued(job)
    assert epochs == [1, 2, 3, 4, 4, 5, 6]
    assert weights("broken") == weights("first")


def test_a_cancelled_run_stops_and_the_same_command_resumes_it(trained, wozlab, at_epoch):
    epochs = at_epoch(3, lambda job: wozlab("run cancel second"))
    with pytest.raises(InputError, match="cancelled"):
        wozlab("train tiny --dataset diary --name second")
    wozlab("train tiny --dataset diary --name second")
    assert epochs == [1, 2, 3, 3, 4, 5, 6]
    assert weights("second") == weights("first")


def test_a_search_keeps_its_best_trial_and_survives_a_crash(version, wozlab, at_epoch):
    whole = wozlab("train tiny --dataset diary --name whole --trials 3 --set epochs=2 --set dropout=0 --json")
    best = max(whole["trials"], key=lambda trial: trial["summary"]["dev_score"])
    assert len({trial["drawn"]["learning_rate"] for trial in whole["trials"]}) == 3
    assert (whole["settings"]["learning_rate"], whole["settings"]["dropout"]) == (best["drawn"]["learning_rate"], 0)
    assert f"trial {best['number']} of 3" in Run.objects.get().job.result["summary"]
    epochs = at_epoch(4, queueing.cancel)
    again = "train tiny --dataset diary --name broken --trials 3 --set epochs=2 --set dropout=0"
    with pytest.raises(InputError, match="cancelled"):
        wozlab(again)
    wozlab(again)
    assert epochs == [1, 2, 1, 2, 2, 1, 2]
    assert weights("broken") == weights("whole")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("tiny --dataset diary --set epoch=2", 'Did you mean "epochs"'),
        ("tiny --dataset diary --set epochs=0", "epochs=0: should be greater"),
        ("tiny --dataset diary --set epochs", "Write key=value"),
        ("tiny --dataset diary --preset breif", 'Did you mean "brief"'),
        ("tiny --dataset dairy", 'Did you mean "diary"'),
        ("tinny --dataset diary", 'Did you mean "tiny"'),
        ("tiny --dataset diary --trials 9999", "at most 200"),
    ],
)
def test_a_wrong_setting_is_refused_before_a_run_exists(version, wozlab, words, message):
    with pytest.raises(InputError, match=message):
        wozlab(f"train {words} --name wrong")
    assert not Run.objects.exists()


def test_a_dataset_without_training_dialogues_is_refused(publish, wozlab):
    publish(train=0)
    with pytest.raises(InputError, match="no train dialogue"):
        wozlab("train tiny --dataset diary --name empty")


def test_a_finished_run_is_never_replaced(trained, wozlab):
    with pytest.raises(InputError, match="is taken"):
        wozlab("train tiny --dataset diary --name first --seed 2")


def test_running_out_of_memory_fails_the_run_readably(version, wozlab, monkeypatch):
    monkeypatch.setattr(tiny.Learner, "loss", lambda self, pair: bytearray(2**60))
    run_queued(wozlab("train tiny --dataset diary --name greedy --queue --json")["job"])
    run = Run.objects.get()
    assert run.state == "failed"
    assert "ran out of memory" in run.job.error


def test_a_models_settings_are_listed_by_preset(wozlab):
    columns = wozlab("run settings tiny --json")
    assert (columns["default"]["epochs"], columns["brief"]["epochs"]) == (6, 1)
