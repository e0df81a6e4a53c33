import csv
from statistics import mean, stdev

import pytest
import yaml

from collection.datasets.versions import find_version
from modeling.models import Run, Score
from modeling.reproducing import running
from modeling.reproducing.experiments import Plan, experiments_of
from modeling.reproducing.time_left import TimeLeft
from modeling.runs.recorder import Recorder
from tests.modeling.runs.diary import answer
from tests.relays import start
from wozlab.crowd.models import Study
from wozlab.dialogue.errors import InputError
from wozlab.jobs import queueing
from wozlab.jobs.models import Job
from wozlab.jobs.running import run_queued

pytestmark = pytest.mark.once


def rows_of(path):
    return list(csv.reader(path.read_text(encoding="utf-8-sig").splitlines()))


def test_one_command_gives_the_tables_beside_the_papers_and_studies_that_open(eric, wozlab, out):
    result = eric()
    table = {tuple(row[:2]): row[2:] for row in rows_of(out / "table-3.csv")}
    [score] = Score.objects.filter(predictions__system__run__model="kv-net")
    assert table["kv-net", "the paper"] == ["13.2", "48.0", "62.9", "47.0", "41.3"]
    assert table["kv-net", "ours, 1 seed"][:2] == [f"{score.measures[name]:.1f}" for name in ("bleu", "entity_f1")]
    assert [row[-2:] for row in rows_of(out / "scores.csv")[:3]] == [["best_epoch", "epochs"], ["", ""], ["1", "1"]]
    assert not (out / "search.csv").exists()
    assert result["scores"][-1]["entity_f1_calendar"] == score.measures["by_domain"]["calendar"]["entity_f1"]
    assert len(result["scores"]) == 6 and not score.system.run.settings["masked"]
    assert ["Test dialogues", "304", "6"] in rows_of(out / "table-2.csv")
    for name in ("tables.html", "tables.tex"):
        assert all(text in (out / name).read_text() for text in ("Table 1", "Table 3", "48.0", "Quick mode"))
    assert score.system.name in yaml.safe_load((out / "table-4.yaml").read_text())["systems"]
    for name in ("human-row", "table-5"):
        wozlab("study create", out / f"{name}.yaml")
    assert Study.objects.count() == 2
    assert eric()["tables"] == result["tables"]
    assert Job.objects.filter(kind="train").count() == 5 and Score.objects.count() == 6


def test_an_interrupted_command_goes_on_where_it_stopped(eric, monkeypatch):
    epochs, record = [], Recorder.epoch

    def interrupted_once(recorder, number, measures):
        epochs.append((recorder.run.overrides["seed"], number))
        if len(epochs) == 4:
            raise KeyboardInterrupt
        record(recorder, number, measures)

    monkeypatch.setattr(Recorder, "epoch", interrupted_once)
    with pytest.raises(AssertionError):
        eric(options := "--model seq2seq --seeds 2 --set epochs=2")
    plan = Plan("eric-2017", ["seq2seq"], "paper", {"size": 16, "attention_size": 8, "epochs": 2}, seeds=2)
    time_left = TimeLeft(experiments_of(plan, find_version("eric-2017-quick")))
    assert time_left.text() == "75% trained"
    result = eric(options)
    assert epochs == [(0, 1), (0, 2), (1, 1), (1, 2), (1, 2)]
    assert time_left.text() == "training is done"
    bleu = [each["bleu"] for each in result["scores"] if each["model"] == "seq2seq"]
    ours = next(row for row in result["tables"][2]["rows"] if row[:2] == ["seq2seq", "ours, 2 seeds"])
    assert ours[2] == f"{mean(bleu):.1f} ({stdev(bleu):.1f})"


def test_the_time_left_follows_from_the_pace_so_far(eric):
    eric("--model seq2seq")
    plan = Plan("eric-2017", ["seq2seq"], "paper", {"size": 16, "attention_size": 8, "epochs": 1}, seeds=5)
    now = [0]
    time_left = TimeLeft(experiments_of(plan, find_version("eric-2017-quick")), lambda: now[0])
    eric("--model seq2seq --seeds 2")
    now[0] = 25 * 60
    assert time_left.text() == "40% trained, about 1 h 15 min left"


def test_workers_get_all_searches_at_once_and_later_seeds_take_the_winner(eric, monkeypatch, out):
    waiting = []

    def work(seconds):
        jobs = list(Job.objects.filter(state=Job.State.QUEUED))
        waiting.append(sorted(job.kind for job in jobs))
        for job in jobs:
            run_queued(job.pk)

    monkeypatch.setattr(running.time, "sleep", work)
    eric("--queue --model seq2seq --model kv-net --seeds 2 --trials 2")
    assert waiting == [["score", "train", "train"], ["score", "score", "train", "train"], ["score", "score"]]
    search, repeat = Run.objects.filter(model="kv-net").order_by("pk")
    assert (len(search.searched), repeat.trials) == (2, 0)
    assert repeat.settings == search.settings | {"seed": 1}
    headings, *trials = rows_of(out / "search.csv")
    [kept] = [dict(zip(headings, row, strict=True)) for row in trials if row[0] == "kv-net" and "kept" in row[1]]
    assert len(trials) == 4 and float(kept["learning_rate"]) == pytest.approx(search.settings["learning_rate"], 0.01)


def test_a_second_call_waits_for_queued_jobs_and_names_one_that_is_cancelled(eric, monkeypatch):
    def interrupt(seconds):
        raise KeyboardInterrupt

    monkeypatch.setattr(running.time, "sleep", interrupt)
    with pytest.raises(AssertionError):
        eric("--queue --model seq2seq")
    monkeypatch.setattr(running.time, "sleep", lambda seconds: queueing.cancel(Run.objects.get().job))
    with pytest.raises(InputError, match=r"seq2seq.*It was cancelled"):
        eric("--queue --model seq2seq")
    assert Job.objects.exclude(queue="").count() == 2


def test_the_human_row_is_filled_in_once_its_study_is_complete(eric, wozlab, out):
    eric("--model seq2seq")
    wozlab("study create", out / "human-row.yaml")
    worker = start(Study.objects.get())
    while worker.assignment:
        worker.write(answer("choir"))
    row = eric("--model seq2seq")["tables"][2]["rows"][-1]
    score = Score.objects.get(predictions__system__kind="people")
    assert row[:2] == ["a second person", "ours"] and row[3] == f"{score.measures['entity_f1']:.1f}" != "0.0"


def test_a_later_call_replaces_its_own_files_and_keeps_those_that_were_edited(eric, out):
    first = eric("--model seq2seq --trials 1 --set kb_attention=true")
    assert "seq2seq kept its own kb_attention" in first["method"] and (out / "search.csv").exists()
    assert "seq2seq" in (out / "table-5.yaml").read_text()
    (out / "table-4.yaml").write_text("pay: mine")
    (out / "notes.csv").write_text("mine")
    files = eric("--model kv-net")["files"]
    assert {path.name for path in out.glob("[!.]*")} == {*files, "table-4.yaml", "notes.csv"}
    assert all("kv-net" in (out / name).read_text() for name in ("table-4.new.yaml", "table-5.yaml"))
    assert (out / "table-4.yaml").read_text() == "pay: mine"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--model kv-nt", 'Did you mean "kv-net"'),
        ("--set seed=3", "--seeds"),
        ("--set epocs=3", 'Did you mean "epochs"'),
        ("--preset best", "Choose from: default, paper"),
        ("--name My_Try", "lower-case"),
    ],
)
def test_bad_options_are_refused_before_any_work(eric, options, message):
    with pytest.raises(InputError, match=message):
        eric(options)
    assert not Job.objects.exists()


def test_a_folder_that_cannot_be_made_is_refused_before_any_work(eric, out):
    out.touch()
    with pytest.raises(InputError, match="cannot write there"):
        eric()
    assert not Job.objects.exists()
