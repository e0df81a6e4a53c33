"""A trained row pointer on the in-car corpus: scores with and without consensus, renamed entities, and speed.

    python benchmarks/row_pointer.py kvret_dataset_public.zip RUN [RUN ...] --references test.txt [--split dev]
        [--only speed] [--device cuda] [--json]

RUN is the name of a run in WOZLAB_HOME, or a checkpoint's folder. Several are pooled, as `best` pools networks.
Speeds are in CPU time on one thread.
"""

import argparse
import json
import os
import statistics
import time
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

import django
import torch
from renaming import Renamer

from modeling.metrics.entities import Entities, entities_of
from modeling.metrics.predicting import assistant_positions, predict
from modeling.metrics.references import References, read_references
from modeling.metrics.score import Score
from modeling.metrics.scoring import score_replies
from modeling.networks.row_pointer.agent import RowPointerAgent
from modeling.networks.row_pointer.examples import examples_of
from modeling.networks.row_pointer.training import PointerLearner, load
from wozlab.dialogue.conversation import Conversation
from wozlab.dialogue.formats import kvret

TIMED_REPLIES, TIMED_DIALOGUES, MOST_AT_ONCE = 100, 800, 8
PARTS = ("scores", "renamed", "speed")


def agent_of(run: str, device: str = "cpu") -> RowPointerAgent:
    if Path(run).is_dir():
        return load(Path(run), device)
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "wozlab.site.settings")
    django.setup()
    from modeling.systems import find_live
    from modeling.warm import build

    return build(find_live(run), device=device).agent


def pooled(runs: Sequence[str], device: str = "cpu") -> RowPointerAgent:
    """Return one agent with the networks of runs that differ only in their seed."""
    agents = [agent_of(run, device) for run in runs]
    members = [member for agent in agents for member in agent.members]
    return RowPointerAgent(members, agents[0].language, agents[0].settings)


def with_settings(agent: RowPointerAgent, **changes: Any) -> RowPointerAgent:
    return RowPointerAgent(agent.members, agent.language, agent.settings.model_copy(update=changes))


def figures(score: Score) -> dict[str, Any]:
    found: dict[str, Any] = {
        name: [round(value, 1) for value in (getattr(score, name), *score.intervals[name])]
        for name in ("bleu", "entity_f1")
    }
    by_domain = {domain: round(each.entity_f1, 1) for domain, each in score.by_domain.items()}
    return found | {"by_domain": by_domain, "ungrounded": round(score.ungrounded, 2)}


def scores(
    agent: RowPointerAgent, split: Sequence[Conversation], entities: Entities, references: References | None
) -> dict[str, Any]:
    greedy = with_settings(agent, samples=0)
    found = {}
    for decoding, replies in {"consensus": predict(agent, split), "greedy": predict(greedy, split)}.items():
        for protocol in ("glmp", "unifiedskg"):
            found[f"{decoding}, {protocol}"] = figures(score_replies(split, replies, protocol, entities, references))
    return found


def renamed(
    agent: RowPointerAgent, split: Sequence[Conversation], entities: Entities, corpus: Sequence[Conversation]
) -> dict[str, Any]:
    found = {}
    for name, renamer in {"own names": Renamer(corpus, invent=False), "invented names": Renamer(corpus)}.items():
        changed = [renamer.conversation(each) for each in split]
        found[name] = figures(score_replies(changed, predict(agent, changed), "glmp", renamer.entities(entities)))
    return found


def reply_times(agent: RowPointerAgent, split: Sequence[Conversation]) -> dict[str, float]:
    asked = [(each.turns[:position], each.kb) for each in split for position in assistant_positions(each)]
    asked, times = Random(0).sample(asked, 1 + TIMED_REPLIES), []
    for history, kb in asked:
        started = time.process_time()
        agent.reply(history, kb)
        times.append(1000 * (time.process_time() - started))
    warm, started = times[1:], time.process_time()
    for start in range(1, len(asked), MOST_AT_ONCE):
        agent.reply_many(asked[start : start + MOST_AT_ONCE])
    return {
        "median_ms": round(statistics.median(warm)),
        "p95_ms": round(statistics.quantiles(warm, n=20)[-1]),
        "times_as_fast_in_batches": round(sum(warm) / (1000 * (time.process_time() - started)), 2),
    }


def training_speed(agent: RowPointerAgent, train: Sequence[Conversation]) -> float:
    """One member's epoch of whole optimiser steps, over a sample of the dialogues."""
    settings = agent.settings.model_copy(update={"members": 1})
    examples = examples_of(Random(0).sample(train, TIMED_DIALOGUES), agent.language, settings)
    learner = PointerLearner(agent.language, settings, examples, [], torch.device("cpu"))
    optimiser, done, started = learner.optimiser(), 0, time.process_time()
    for batch in learner.batches(Random(0)):
        loss, count = learner.loss(batch)
        optimiser.zero_grad()
        loss.backward()
        torch.nn.utils.clip_grad_norm_(learner.network.parameters(), settings.clip, foreach=True)
        optimiser.step()
        done += count
    return round(done / (time.process_time() - started))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("runs", nargs="+")
    parser.add_argument("--references", type=Path, help="GLMP's file for the split.")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--only", choices=PARTS, nargs="+", default=PARTS)
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    torch.set_num_threads(1)
    read = kvret.read([options.corpus])
    corpus, agent = list(read.conversations), pooled(options.runs, options.device)
    split, entities = [each for each in corpus if each.split == options.split], entities_of(corpus, read.extra)
    results: dict[str, Any] = {}
    if "scores" in options.only:
        results |= scores(agent, split, entities, options.references and read_references(options.references))
    if "renamed" in options.only:
        results |= renamed(agent, split, entities, corpus)
    if "speed" in options.only:
        results["reply"] = reply_times(pooled(options.runs), split)
        results["examples_per_second"] = training_speed(agent, [each for each in corpus if each.split == "train"])
    print(json.dumps(results) if options.json else "\n".join(f"{name}: {value}" for name, value in results.items()))


if __name__ == "__main__":
    main()
