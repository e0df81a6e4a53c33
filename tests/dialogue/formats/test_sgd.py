import json
import shutil
from collections import Counter
from pathlib import Path

import pytest

from tests.dialogue.formats.test_labelled import flight, values
from wozlab.dialogue.errors import InputError
from wozlab.dialogue.formats import check_importable, sample, sgd


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(content))
    return path


def read(*paths, domain=""):
    return list(sgd.read(paths, domain).conversations)


@pytest.fixture
def corpus(tmp_path):
    for split, count in (("train", 5), ("dev", 1), ("test", 2)):
        dialogues = [flight() | {"dialogue_id": f"1_{number}"} for number in range(count)]
        write(tmp_path / "sgd" / split / "dialogues_001.json", dialogues)
    return tmp_path / "sgd"


@pytest.mark.parametrize(
    "given",
    [
        lambda root: [root],
        lambda root: list(root.iterdir()),
        lambda root: list(root.glob("*/*.json")),
        lambda root: [Path(shutil.make_archive(str(root), "zip", root))],
    ],
)
def test_every_dialogue_keeps_its_split_and_its_slots_names(corpus, monkeypatch, given):
    monkeypatch.setattr(sample, "MOST_DIALOGUES", 2)
    kept = read(*given(corpus))
    assert Counter(each.split for each in kept) == {"train": 5, "dev": 1, "test": 2}
    assert values(kept[0].turns[0]) == [("origin", "Oslo"), ("fare", "$90")]
    assert kept[0].turns[0].extra["sgd"]["frames"] == flight()["turns"][0]["frames"]


def test_files_without_a_split_are_said_to_have_none_and_are_not_mixed_with_others(corpus, tmp_path):
    loose = write(tmp_path / "loose.json", [flight()])
    assert "not the corpus's own" in sgd.read([loose], "").note
    with pytest.raises(InputError, match=r"loose\.json: is in no folder called train"):
        read(corpus, loose)


def test_the_papers_sample_is_only_of_its_formats():
    with pytest.raises(InputError, match="only from sgd and mdc"):
        check_importable("kvret", paper_sample=True)


def user(text, service, state, slots=(), requested=()):
    state = {"active_intent": "find", "requested_slots": list(requested), "slot_values": state}
    frame = {"service": service, "actions": [], "slots": list(slots), "state": state}
    return {"speaker": "USER", "utterance": text, "frames": [frame]}


def test_multiwoz_is_read_whole_with_its_state_as_the_turns_slots(tmp_path):
    copied = {"slot": "taxi-departure", "copy_from": "hotel-name", "value": ["lark inn"]}
    misplaced = {"slot": "hotel-name", "start": 40, "exclusive_end": 48, "value": "Lark Inn"}
    turns = [
        user("A cheap room up north.", "hotel", {"hotel-area": ["north"], "hotel-pricerange": ["cheap"]}),
        {"speaker": "SYSTEM", "utterance": "Which one?", "frames": []},
        user(
            "Lark Inn. Phone?",
            "hotel",
            {"hotel-area": ["up north", "north"], "hotel-name": ["lark inn"]},
            [misplaced],
            ["hotel-phone"],
        ),
        user("A cab from there.", "taxi", {"taxi-departure": ["lark inn"]}, [copied]),
    ]
    dialogues = [
        {"dialogue_id": "OWN1.json", "services": ["hotel", "taxi"], "turns": turns},
        {"dialogue_id": "OWN2.json", "services": [], "turns": turns[1:2]},
    ]
    write(tmp_path / "dev" / "dialogues_001.json", dialogues)
    write(tmp_path / "schema.json", [{"service_name": "hotel"}])
    assert {turn.acts for turn in read(tmp_path)[0].turns} == {None}
    write(tmp_path / "dialog_acts.json", {"OWN1.json": {"0": {"dialog_act": {"Hotel-Inform": []}, "span_info": []}}})
    first, second = read(tmp_path)
    assert [turn.slots for turn in first.turns] == [
        {"hotel-area": "north", "hotel-pricerange": "cheap"},
        {},
        {"hotel-pricerange": "", "hotel-name": "lark inn"},
        {"taxi-departure": "lark inn"},
    ]
    assert [turn.requested for turn in first.turns[2:]] == [{"hotel-phone": True}, {"hotel-phone": False}]
    assert [values(turn) for turn in first.turns[2:]] == [[("hotel-name", "Lark Inn")], []]
    assert (first.turns[0].acts, first.domain, second.domain) == (["hotel-inform"], "hotel", "general")
    assert [each.domain for each in read(tmp_path, domain="taxi")] == ["taxi"]
