import json

import pytest

from collection.datasets.versions import find_version
from modeling.models import Run
from modeling.runs.settings import settings_for
from tests.taggers import EDGES, PLACES, save_encoder
from wozlab.dialogue.errors import InputError

pytestmark = pytest.mark.once


def flight(number):
    place = PLACES[number % len(PLACES)]
    slots = [{"slot": "destination", "start": 7, "exclusive_end": 7 + len(place)}]
    frame = {"service": "Flights_1", "slots": slots, "actions": [{"act": "INFORM"}]}
    turn = {"speaker": "USER", "utterance": f"Fly to {place} for {number}", "frames": [frame]}
    return {"dialogue_id": str(number), "services": ["Flights_1"], "turns": [turn]}


@pytest.fixture
def wu(wozlab, tmp_path, out):
    (corpus := tmp_path / "dialogues_001.json").write_text(json.dumps([flight(number) for number in range(50)]))
    return lambda options, *paths: wozlab(f"reproduce wu-2022 {corpus} --out {out} --quick --json {options}", *paths)


def test_models_are_compared_with_kabem_on_all_the_data_and_on_a_tenth(wu, tmp_path, out):
    (tmp_path / "edges.tsv").write_text(EDGES)
    encoder = save_encoder(tmp_path / "encoder")
    options = f"--domain Flights --model kabem --model eca --set encoder={encoder} --conceptnet"
    result = wu(options, tmp_path / "edges.tsv")
    whole, tenth = (find_version(f"wu-2022-sgd-flights-quick{ending}") for ending in ("", "-tenth"))
    assert (whole.size("train"), tenth.size("train")) == (24, 2)
    assert list(whole.conversations("test")) == list(tenth.conversations("test"))
    assert Run.objects.get(model="eca", version=tenth).settings["encoder"] == "word-lstm"
    f1 = {each["model"]: each["slot_f1"] for each in result["scores"] if each["dataset"] == str(whole)}
    scores, differences, *others = result["tables"]
    assert [(row[0], row[2]) for row in scores["rows"]] == [(model, f"{value:.1f}") for model, value in f1.items()]
    assert differences["rows"][0][3] == f"{f1['eca'] - f1['kabem']:+.1f}"
    written = (out / f"{differences['name']}.csv").read_text().splitlines()[1].split(",")
    assert float(written[3]) == pytest.approx(f1["eca"] - f1["kabem"], abs=0.051)
    assert [(out / f"{table['name']}.csv").exists() for table in others] == [True, True]


@pytest.mark.parametrize(
    ("options", "message"),
    [("--domain flights", "--conceptnet"), ("--domain taxi", "--mdc"), ("--domain flihgts", 'Did you mean "flights"')],
)
def test_what_is_missing_is_named_before_any_training(wu, options, message):
    with pytest.raises(InputError, match=message):
        wu(options)
    assert not Run.objects.exists()


def test_the_papers_preset_clips_no_gradient():
    assert (settings_for("kabem", "paper", {}).clip, settings_for("kabem", "cpu", {}).clip) == (0, 10)
