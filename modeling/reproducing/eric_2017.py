"""Eric et al. (2017), "Key-Value Retrieval Networks for Task-Oriented Dialogue": experiments and study files."""

from pathlib import Path

from collection.datasets.versions import find_version
from collection.models import Dataset, Version
from modeling.models import Score
from modeling.models.system import RULE_BASED
from modeling.reproducing.datasets import QUICK_SIZES, imported, sampled
from modeling.reproducing.eric_2017_tables import table_1, table_2, table_3
from modeling.reproducing.experiments import Experiment, Plan, experiments_of
from modeling.reproducing.running import Scores, do_here
from modeling.reproducing.searches import search_tables
from modeling.reproducing.tables import Reproduction, method_of, scores_of
from modeling.scores.stored import find_scorable, second_reply_studies
from wozlab.dialogue.errors import InputError
from wozlab.jobs.attempt import Watcher

TITLE = "Eric et al. (2017), reproduced"
PROTOCOL = "paper"
MODELS = ["copy-net", "seq2seq", "kv-net-no-attn", "kv-net-no-keys", "kv-net"]
RATED = [RULE_BASED, "copy-net", "kv-net"]
"""The systems of Tables 4 and 5. If neither network was trained, those that were take their place."""
QUICK = {"size": 16, "attention_size": 8, "epochs": 1}

HUMAN_ROW = """# The human row of Table 3. When every turn has its reply, repeat `wozlab reproduce` to fill the row in.
name: {name}-human-row
kind: relay
second_replies: {{dataset: {dataset}, split: test}}
"""
TABLE_4 = """# Table 4: people chat with each system. `wozlab study report {name}-table-4` gives the table.
name: {name}-table-4
kind: live-eval
systems: [{systems}, human]
dialogues: 120
criteria: [fluency, cooperativeness, humanlikeness]
"""
TABLE_5 = """# Table 5: people rate replies to test dialogues. `wozlab study report {name}-table-5` gives the table.
name: {name}-table-5
kind: static-eval
dataset: {dataset}
systems: [{systems}]
dialogues: {dialogues}
criteria: [correctness, appropriateness, humanlikeness]
"""
RATED_DIALOGUES = 80


def prepare(plan: Plan, corpus: Path, watcher: Watcher) -> list[Experiment]:
    """Return the experiments. `corpus` is a file or a folder, or else the name of a dataset."""
    if not corpus.exists() and Dataset.objects.filter(name=str(corpus).partition("@")[0]).exists():
        version = find_version(str(corpus))
    else:
        version = imported(plan.name, corpus, "kvret", watcher)
    if not version.size("test"):
        raise InputError(f"{corpus} has no test dialogue to score on. Give the whole corpus.")
    if plan.quick:
        version = sampled(f"{plan.name}-quick", version, QUICK_SIZES, watcher)
    return [Experiment(RULE_BASED, RULE_BASED, version), *experiments_of(plan, version)]


def report(plan: Plan, scores: Scores, watcher: Watcher) -> Reproduction:
    version, name = next(iter(scores)).version, f"{plan.name}-quick" if plan.quick else plan.name
    ours = {model: scores_of(scores, model, version) for model in [RULE_BASED, *plan.models]}
    people = _second_people(f"{name}-human-row", version, watcher)
    tables = [table_1(version.stats), table_2(version.stats), table_3(ours, people)]
    tables += search_tables(scores, version, "search", "The random search")
    return Reproduction(TITLE, method_of(plan, [version]), tables, scores, _studies(name, version, ours))


def _second_people(study: str, version: Version, watcher: Watcher) -> Score | None:
    """Return the score of the human row's study, if it has been run to its end."""
    if not second_reply_studies().filter(name=study).exists():
        return None
    try:
        arguments = {"system": find_scorable(study).name, "dataset": str(version), "protocol": PROTOCOL}
        return Score.objects.get(pk=do_here("score", f"Score {study}", arguments, watcher)["score"])
    except InputError as reason:
        watcher(f"The human row stays empty. {reason}", 0, None)
        return None


def _studies(name: str, version: Version, ours: dict[str, list[Score]]) -> dict[str, str]:
    rated = [model for model in RATED if model in ours]
    systems = ", ".join(_best_on_dev(ours[model]) for model in (rated if len(rated) > 1 else ours))
    dialogues = min(RATED_DIALOGUES, version.size("test"))
    texts = {"human-row": HUMAN_ROW, "table-4": TABLE_4, "table-5": TABLE_5}
    return {
        file: text.format(name=name, dataset=version, systems=systems, dialogues=dialogues)
        for file, text in texts.items()
    }


def _best_on_dev(scores: list[Score]) -> str:
    systems = [score.system for score in scores]
    return (systems[0] if len(systems) == 1 else max(systems, key=lambda each: each.run.summary["dev_score"])).name
