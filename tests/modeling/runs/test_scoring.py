import csv
import io
import json
import re
from pathlib import Path

import pytest

from modeling.code_version import code_version
from modeling.models import Predictions, Score
from modeling.scores.leaderboard import boards_of
from tests.corpora import save
from tests.modeling.runs.diary import TIMES, answer, diary
from tests.relays import start
from tests.studies import open_study
from wozlab.dialogue.errors import InputError
from wozlab.jobs.running import run_queued

RIGHT = [answer(event) for event in TIMES] * 4


def test_a_run_is_scored_and_its_replies_serve_every_protocol(trained, wozlab):
    paper = wozlab("score first --dataset diary --split test --protocol paper --json")
    glmp = wozlab("score first --dataset diary --protocol GLMP --json")
    assert (paper["entity_f1"], round(glmp["bleu"])) == (100, 100)
    assert "refs:derived" in glmp["signature"] != paper["signature"]
    assert "Entity F1" in wozlab("score first --dataset diary")
    assert (Predictions.objects.count(), Score.objects.count()) == (1, 2)
    wozlab("score first --dataset diary --again")
    assert Predictions.objects.count() == 2


def test_a_stored_score_is_not_reused_under_another_signature(version, wozlab, monkeypatch):
    before = wozlab("score rule-based --dataset diary --json")
    monkeypatch.setattr("sacrebleu.__version__", "99.0")
    after = wozlab("score rule-based --dataset diary --json")
    assert (
        "sacrebleu:99" in after["signature"] != before["signature"] == Score.objects.get(pk=before["score"]).signature
    )
    titles = [board.title for board in boards_of(version)]
    assert titles == ["diary@1 test, paper", "diary@1 test, paper, measured in an earlier way"]


@pytest.mark.parametrize("changed", ["task_success.py", "domains/calendar.yaml"])
def test_nothing_stored_is_reused_after_the_dialogue_code_has_changed(version, wozlab, monkeypatch, tmp_path, changed):
    (tmp_path / "theirs.txt").write_text("\n".join(RIGHT))

    def score_both():
        code_version.cache_clear()
        (
            wozlab("score rule-based --dataset diary"),
            wozlab("score --dataset diary --predictions", tmp_path / "theirs.txt"),
        )
        code_version.cache_clear()
        return Predictions.objects.count(), Score.objects.count()

    assert score_both() == score_both() == (2, 2)
    read, edited = Path.read_bytes, f"wozlab/dialogue/{changed}"
    monkeypatch.setattr(Path, "read_bytes", lambda path: read(path) + b"#" * path.match(edited))
    assert score_both() == (3, 4)


def test_a_score_can_be_queued(version, wozlab):
    job = wozlab("score rule-based --dataset diary --queue --json")["job"]
    assert not Score.objects.exists()
    run_queued(job)
    assert Score.objects.get().system.name == "rule-based"


def test_a_run_is_not_scored_on_what_it_trained_on(trained, publish, wozlab):
    with pytest.raises(InputError, match="trained on 6 of the 6"):
        wozlab("score first --dataset diary --split train")
    files = diary(tag="new-")
    files["kvret_test_public.json"][0] = diary()["kvret_train_public.json"][0]
    files["kvret_test_public.json"][0]["scenario"]["uuid"] = "renamed"
    publish("leaky", files)
    with pytest.raises(InputError, match=r'1 of the 12 .* "renamed"'):
        wozlab("score first --dataset leaky")
    assert wozlab("score first --dataset diary --split dev --json")["replies"] == 3


def test_a_remote_system_is_always_asked_and_its_latency_and_model_are_kept(version, remote, wozlab):
    wozlab("score oracle --dataset diary")
    assert wozlab("score oracle --dataset diary --json")["models"] == ["oracle-1"]
    assert remote.asked == 24
    assert len(Predictions.objects.last().details["seconds"]) == 12


def test_predictions_are_printed_and_can_be_scored_as_a_file(trained, wozlab, tmp_path):
    printed = wozlab(
        "predict first", save(tmp_path, {"new_entities.json": diary()["kvret_test_public.json"]}) / "new_entities.json"
    )
    assert [json.loads(line)["replies"] for line in printed.splitlines()] == [[reply] for reply in RIGHT]
    (tmp_path / "theirs.jsonl").write_text(printed)
    (tmp_path / "plain.txt").write_text("\r\n".join(RIGHT) + "\r\n\r\n", encoding="utf-8-sig")
    for file in ("theirs.jsonl", "plain.txt"):
        assert wozlab("score --dataset diary --json --predictions", tmp_path / file)["entity_f1"] == 100
    (tmp_path / "plain.txt").write_text("\n".join(["No.", *RIGHT[1:]]))
    with pytest.raises(InputError, match="already has other replies"):
        wozlab("score --dataset diary --predictions", tmp_path / "plain.txt")
    with pytest.raises(InputError, match="do not answer diary@1 dev"):
        wozlab("score plain --dataset diary --split dev")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("one\ntwo\n", "has 2 lines, but diary@1 test has 12"),
        ('{"replies": ["a"]}\n' * 11 + "{oops\n", "line 12: expected"),
        ("// exported\n" + '{"replies": ["a"]}\n' * 11, "line 1: expected"),
        ('{"replies": ["a", "b"]}\n' * 12, "line 1: has 2 replies"),
    ],
)
def test_a_file_that_does_not_fit_the_split_is_refused(version, wozlab, tmp_path, content, message):
    (tmp_path / "replies.txt").write_text(content)
    with pytest.raises(InputError, match=message):
        wozlab("score --dataset diary --predictions", tmp_path / "replies.txt")


def test_a_file_is_scored_against_published_references(wozlab, tmp_path):
    (tmp_path / "test.txt").write_text("#schedule#\n0 choir time 7pm\n1 when\tit is at 7pm .\t['7pm']\n")
    (tmp_path / "out.txt").write_text("at 7pm or 3pm\n")
    line = ["score --protocol glmp --json --predictions", tmp_path / "out.txt", "--references", tmp_path / "test.txt"]
    with pytest.raises(InputError, match=r"kvret_entities\.json: no such file"):
        wozlab(*line)
    save(tmp_path, {"kvret_entities.json": {"time": ["7pm", "3pm"]}})
    assert wozlab(*line)["entity_f1_macro"] == pytest.approx(200 / 3)


def test_the_paired_test_tells_two_systems_apart(trained, remote, wozlab):
    remote.wrong = 12
    difference = wozlab("compare first oracle --dataset diary --json")["entity_f1"]
    assert (difference["difference"], difference["p_value"] < 0.01) == (100, True)


def test_task_success_is_scored_and_compared_like_any_protocol(version, remote, wozlab):
    result = wozlab("compare rule-based oracle --dataset diary --protocol task-success --json")
    assert result["task_success"]["difference"] > 50
    assert len(Score.objects.last().dialogues) == 100


def test_the_leaderboard_ranks_each_systems_newest_score(trained, remote, wozlab, tmp_path):
    wozlab("score oracle --dataset diary")
    remote.wrong = 12
    (tmp_path / "a_b.txt").write_text("\n".join(RIGHT[:6] + ["No."] * 6))
    for words in (["oracle"], ["first"], ["first", "--protocol", "glmp"], ["--predictions", tmp_path / "a_b.txt"]):
        wozlab("score --dataset diary", *words)
    rows = list(csv.DictReader(io.StringIO(wozlab("leaderboard diary --format csv").lstrip("\ufeff"))))
    assert [(row["system"], row["protocol"], row["entity_f1"]) for row in rows] == [
        ("first", "paper", "100.0"),
        ("a_b", "paper", "66.67"),
        ("oracle", "paper", "0.0"),
        ("first", "glmp", "100.0"),
    ]
    assert "\n| a\\_b | 66.7 (" in wozlab("leaderboard diary --format markdown")
    latex = wozlab("leaderboard diary --protocol paper --format latex")
    assert re.search(r"a\\_b & \S*66\.7 \(", latex)
    assert latex.count("\\begin{tabular}") == 1


def test_a_studys_second_replies_are_scored_like_any_system(version, wozlab):
    study = open_study(name="humans", kind="relay", second_replies={"dataset": "diary", "split": "dev"})
    with pytest.raises(InputError, match="Let the study finish"):
        wozlab("score humans --dataset diary --split dev")
    worker = start(study)
    while worker.assignment:
        worker.write(answer("choir"))
    assert wozlab("score humans --dataset diary --split dev --json")["entity_f1"] == pytest.approx(100 / 3)
    assert [row["system"] for row in wozlab("leaderboard diary --split dev --json")] == ["humans"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("nobody --dataset diary", 'no system "nobody"'),
        ("rule-based --dataset diary --protocol glm", 'Did you mean "glmp"'),
        ("rule-based --dataset diary --split valid", 'no split "valid"'),
        ("rule-based --dataset diary --references test.txt", "choose glmp"),
        ("rule-based", "Name a system and --dataset"),
    ],
)
def test_a_wrong_request_says_what_to_mend(version, wozlab, words, message):
    with pytest.raises(InputError, match=message):
        wozlab(f"score {words}")
