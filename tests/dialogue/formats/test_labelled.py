import gzip
import json
from collections import Counter

import pytest

from wozlab.dialogue.errors import InputError
from wozlab.dialogue.formats import mdc, sample, sgd

HEADER = "\ufeffsession.ID\tMessage.ID\tMessage.Timestamp\tMessage.From\tMessage.Text\tannotation\n"


def values(turn):
    return [(span.slot, turn.text[span.start : span.end]) for span in turn.spans]


@pytest.fixture
def read_mdc(tmp_path):
    def read(*rows, domain="", paper_sample=True):
        lines = ("\t".join([str(key), "1", "noon", *rest]) + "\n" for key, *rest in rows)
        (tmp_path / "ferry_all.tsv").write_text(HEADER + "".join(lines))
        return mdc.read([tmp_path], domain, paper_sample)

    return read


def flight(services=("Flights_2",), text="From Oslo for $90.", end=9):
    actions = [{"act": "OFFER", "slot": slot, "values": ["x"]} for slot in ("origin", "fare", "airlines")]
    slots = [{"slot": "fare", "start": 14, "exclusive_end": 17}, {"slot": "origin", "start": 5, "exclusive_end": end}]
    frame = {"service": services[0], "slots": slots, "actions": actions}
    turns = [{"speaker": "SYSTEM", "utterance": text, "frames": [frame]}]
    return {"dialogue_id": "1_00000", "services": list(services), "turns": turns}


@pytest.fixture
def read_sgd(tmp_path):
    def read(*dialogues, domain=""):
        (tmp_path / "dialogues_001.json.gz").write_bytes(gzip.compress(json.dumps(dialogues).encode()))
        (tmp_path / "schema.json").write_text('[{"service_name": "Flights_2"}]')
        return sgd.read([tmp_path], domain, paper_sample=True)

    return read


def test_mdc_acts_become_names_and_spans_and_the_rest_is_counted(read_mdc):
    corpus = read_mdc(
        (
            1,
            "user",
            "2 seats to Bergen at 9:20",
            "Request(fare; seats=2;port =bergen)",
            "",
            "inform(time=0920;other=to)",
        ),
        (1, "agent", '"The ""Gull"" or Tern, deck A"', "inform(boat={Gull#Tern};mc_list={deck=A||fare={}}) thanks()"),
        (1, "agent", "Bye"),
    )
    first, second, third = next(iter(corpus.conversations)).turns
    assert (first.role, first.acts, values(first)) == (
        "driver",
        ["inform", "request"],
        [("seats", "2"), ("port", "Bergen")],
    )
    assert (second.acts, values(second)) == (["inform", "thanks"], [("boat", "Gull"), ("boat", "Tern"), ("deck", "A")])
    assert third.acts is None
    assert corpus.extra["sample"] == {"read": 1, "duplicates": 0, "values": 6, "unplaced": 1}


def test_a_domain_is_sampled_and_split_without_duplicates_whatever_the_order(read_mdc, monkeypatch):
    monkeypatch.setattr(sample, "MOST_DIALOGUES", 100)
    rows = [(n, "user", f"Boat {n}" if n < 120 else f"boat  {n - 120}!", "inform()") for n in range(240)]
    corpus = read_mdc(*rows)
    chosen = list(corpus.conversations)
    assert Counter(each.split for each in chosen) == {"train": 63, "dev": 7, "test": 30}
    assert len({each.turns[0].text.split()[1].strip("!") for each in chosen}) == 100
    assert corpus.extra["sample"]["duplicates"] == 120
    assert list(read_mdc(*rows[::-1]).conversations) == chosen


def test_mdc_is_kept_whole_by_default_and_copies_share_a_split(read_mdc, monkeypatch):
    monkeypatch.setattr(sample, "MOST_DIALOGUES", 10)
    rows = [(n, "user", f"Boat {n % 50}", "inform()") for n in range(100)]
    kept = list(read_mdc(*rows, paper_sample=False).conversations)
    assert Counter(each.split for each in kept) == {"train": 80, "dev": 10, "test": 10}
    assert len({(each.turns[0].text, each.split) for each in kept}) == 50


@pytest.mark.parametrize(
    ("row", "domain", "message"),
    [
        ((1, "robot", "Hi"), "", "ferry_all.tsv, line 2: expected"),
        ((1, "user", "Hi", "greeting"), "", 'line 2: "greeting" is not an act'),
        ((1, "user", '"Hi', "greeting()"), "", "stray quotation mark"),
        ((1, "user", "Hi"), "fery", 'Did you mean "ferry"'),
    ],
)
def test_a_bad_mdc_file_is_refused_with_its_place(read_mdc, row, domain, message):
    with pytest.raises(InputError, match=message):
        read_mdc(row, domain=domain)


def test_sgd_slot_names_are_merged_and_values_without_a_span_are_counted(read_sgd):
    corpus = read_sgd(flight())
    [turn] = next(iter(corpus.conversations)).turns
    assert (turn.role, turn.acts, values(turn)) == ("assistant", ["offer"], [("origin_city", "Oslo"), ("price", "$90")])
    assert corpus.extra["sample"]["unplaced"] == 1


def test_dialogues_about_several_domains_only_fill_up(read_sgd, monkeypatch):
    monkeypatch.setattr(sample, "MOST_DIALOGUES", 3)
    mixed = [flight(["Hotels_1", "Flights_1"], f"From Rome for $9{n}.") for n in range(8)]
    alone = [flight(text=f"From Oslo for $9{n}.") for n in range(2)]
    chosen = list(read_sgd(*mixed, *alone, flight(["Hotels_1"], "From Bern for $90."), domain="flights").conversations)
    assert sorted(each.turns[0].text[5:9] for each in chosen) == ["Oslo", "Oslo", "Rome"]


def test_a_bad_sgd_file_is_refused_with_its_place(read_sgd):
    with pytest.raises(InputError, match='dialogue 2, turn 1: the span of "origin"'):
        read_sgd(flight(), flight(end=99))
    with pytest.raises(InputError, match="dialogue 1, at turns"):
        read_sgd(flight() | {"turns": None})


@pytest.mark.once
def test_the_real_flights_services_share_their_slots(public_data):
    files = [public_data / "sgd" / split for split in ("dev", "test")]
    conversations = list(sgd.read(files, "flights", paper_sample=True).conversations)
    slots = {span.slot for each in conversations for turn in each.turns for span in turn.spans}
    assert len(conversations) == 94 + 87
    assert {slot for slot in slots if slot.startswith("origin")} == {"origin_city", "origin_airport"}
