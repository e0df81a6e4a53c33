from collections import Counter, defaultdict

from collection.datasets.splits import Member, choose_splits
from collection.datasets.versions import find_version
from collection.scenarios import draft_dialogue
from tests.studies import open_study
from wozlab.dialogue.conversation import Conversation, Turn
from wozlab.dialogue.domain_files import load_domain
from wozlab.dialogue.sampling import generate_scenario


def play(name, indexes, systems=("human",)):
    study = open_study(name=name, seed=7, domains=["navigation"])
    for index in indexes:
        for system in systems:
            draft_dialogue(study, ("navigation", index), system=system, state="complete").save()


def splits_by_task_and_table(name):
    found = defaultdict(list)
    for each in find_version(name).conversations():
        found[each.scenario.model_dump_json()].append(each.split)
    return list(found.values())


def test_the_arms_of_an_evaluation_share_each_scenarios_split(run):
    play("arms", range(20), systems="abc")
    run("freeze", studies=["arms"], name="frozen")
    assert Counter(map(tuple, splits_by_task_and_table("frozen"))) == {
        ("train",) * 3: 16,
        ("dev",) * 3: 2,
        ("test",) * 3: 2,
    }


def test_studies_that_were_frozen_apart_agree_on_the_scenarios_that_they_share(run):
    play("first", range(20)), play("second", range(10, 40))
    for studies in (["first"], ["second"], ["first", "second"]):
        run("freeze", studies=studies, name="-".join(studies))
    splits = splits_by_task_and_table("first-second")
    assert Counter(map(len, splits)) == {1: 30, 2: 10} and all(len(set(each)) == 1 for each in splits)


def test_an_undivided_import_keeps_each_scenario_together(run, tmp_path):
    scenarios = [generate_scenario(load_domain("navigation"), 0, index) for index in range(20)] * 2
    turns = [Turn(role="driver", text="Hello")]
    made = [Conversation(id=str(n), domain="navigation", scenario=s, turns=turns) for n, s in enumerate(scenarios)]
    (tmp_path / "all.jsonl").write_text("\n".join(each.model_dump_json() for each in made))
    run("import", name="twice", format="jsonl", paths=[str(tmp_path / "all.jsonl")])
    splits = Counter(map(tuple, splits_by_task_and_table("twice")))
    assert splits == {("train", "train"): 16, ("dev", "dev"): 2, ("test", "test"): 2}


def test_a_scenario_that_already_lies_in_two_splits_grows_in_train():
    members = [Member(key, "weather", "same", split) for key, split in (("a", "test"), ("b", "train"), ("c", None))]
    assert choose_splits(members) == {"c": "train"}
