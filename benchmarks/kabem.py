"""KABEM on SGD Flights: training speed against a padded version, a suggestion's time, and a run cut off by the clock.

    python benchmarks/kabem.py speed SGD_FOLDER CONCEPTNET_FILE
    python benchmarks/kabem.py suggestion SGD_FOLDER CONCEPTNET_FILE
    python benchmarks/kabem.py timed SGD_FOLDER CONCEPTNET_FILE --preset paper --minutes 60

Times are CPU time on one thread, except for --minutes.
"""

import argparse
import json
import random
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from modeling.knowledge.importing import import_knowledge
from modeling.metrics.tagging import score_tags
from modeling.networks.kabem.learner import UNLABELLED, Example, KabemLearner
from modeling.networks.kabem.recipes import PRESETS
from modeling.networks.kabem.settings import KabemSettings
from modeling.networks.kabem.training import prepare
from modeling.training.devices import prepare_hardware
from modeling.training.loop import fit
from modeling.training.recipe import TrainingData
from wozlab.dialogue.conversation import DRIVER, Conversation
from wozlab.dialogue.formats import sgd

PADDED_TO = 60


def padded_loss(learner: KabemLearner, batch: list[Example]) -> tuple[Tensor, int]:
    """The same network and loss, written plainly: each turn is a row of 60 tokens in the encoder and the BiLSTM."""
    network: Any = learner.network
    utterances = [utterance for example in batch for utterance in example.utterances]
    pieces, mask = torch.zeros(2, len(utterances), PADDED_TO, dtype=torch.long)
    labels, words = torch.full_like(pieces, UNLABELLED), [""] * pieces.numel()
    gold = torch.cat([example.slots for example in batch]).split([len(each.words) for each in utterances])
    for row, utterance in enumerate(utterances):
        pieces[row, : len(utterance.pieces)] = torch.tensor(utterance.pieces)
        mask[row, : len(utterance.pieces)], labels[row, utterance.firsts] = 1, gold[row]
        for word, first in zip(utterance.words, utterance.firsts, strict=True):
            words[row * PADDED_TO + first] = word
    states = network.encoder.model(input_ids=pieces, attention_mask=mask).last_hidden_state
    turns = states[:, 0] if learner.settings.pooling == "cls" else (states * mask[..., None]).sum(1) / mask.sum(1, True)
    context, acts = network.follow(turns, [example.turns for example in batch])
    fused = network.fusion(states.flatten(0, 1), words).words.view_as(states)
    start = network.slot_start(context).tanh().unflatten(1, (2, 2, -1)).permute(1, 2, 0, 3).contiguous()
    slots = network.slot_output(network.dropout(network.slot_lstm(fused.transpose(0, 1), tuple(start))[0]))
    slots = slots + network.slot_prior(context) if network.slot_prior else slots
    of_acts = binary_cross_entropy_with_logits(acts, torch.cat([example.acts for example in batch]), reduction="sum")
    of_slots = cross_entropy(slots.permute(1, 2, 0), labels, ignore_index=UNLABELLED, reduction="sum")
    return (of_acts + learner.settings.slot_weight * of_slots) / len(utterances), len(utterances)


def speed(learner: KabemLearner, steps: int) -> dict[str, float]:
    """Whole training steps on the same batches, taken in turn. The first only warms up."""
    losses: dict[str, Callable[..., tuple[Tensor, int]]] = {"packed": KabemLearner.loss, "padded": padded_loss}
    optimiser, seconds, turns = learner.optimiser(), dict.fromkeys(losses, 0.0), 0
    learner.network.train()
    for step, batch in enumerate(learner.batches(random.Random(0))[: steps + 1]):
        for name, loss_of in losses.items():
            started = time.process_time()
            loss, size = loss_of(learner, batch)
            optimiser.zero_grad()
            loss.backward()
            torch.nn.utils.clip_grad_norm_(learner.network.parameters(), learner.settings.clip, foreach=True)
            optimiser.step()
            seconds[name] += time.process_time() - started if step else 0
        turns += size if step else 0
    rates = {f"{name}_turns_per_second": turns / spent for name, spent in seconds.items()}
    return rates | {"times_faster": seconds["padded"] / seconds["packed"]}


def suggestion(learner: KabemLearner, conversations: list[Conversation]) -> dict[str, float]:
    """Each Driver's turn in order, as a study asks. The weights do not change the time, so they are not trained."""
    learner.network.eval()
    spent = []
    for conversation in conversations:
        for count, turn in enumerate(conversation.turns, 1):
            if turn.role == DRIVER:
                started = time.process_time()
                learner.tagger.explain(conversation.turns[:count])
                spent.append(1000 * (time.process_time() - started))
    spent = sorted(spent[1:])
    return {
        "turns": len(spent),
        "median_ms": median(spent),
        "p95_ms": spent[len(spent) * 95 // 100],
        "most_ms": spent[-1],
    }


class Clock:
    """A Reporter that stops the training when the time is up."""

    def __init__(self, minutes: float) -> None:
        self.deadline, self.steps, self.epochs = time.monotonic() + 60 * minutes, 0, 0.0

    def progress(self, step: str, done: int = 0, total: int | None = None) -> None:
        self.steps, self.epochs = self.steps + 1, self.epochs + 1 / (total or 1)
        if time.monotonic() > self.deadline:
            raise TimeoutError

    def epoch(self, number: int, measures: dict[str, float]) -> None:
        self.epochs = number


def timed(learner: KabemLearner, parts: dict[str, list[Conversation]], minutes: float, folder: Path) -> dict[str, Any]:
    """Scores the weights as they stand at the end."""
    clock, started = Clock(minutes), time.process_time()
    with suppress(TimeoutError):
        fit(learner, learner.settings, prepare_hardware(learner.settings), folder, clock)
    spent = {"steps": clock.steps, "epochs": clock.epochs, "cpu_minutes": (time.process_time() - started) / 60}
    learner.network.eval()
    score = score_tags(parts["test"], learner.tagger.tag([each.turns for each in parts["test"]]), parts["train"])
    return spent | score.model_dump(exclude={"dialogues", "by_domain"})


def measure(options: argparse.Namespace, folder: Path) -> dict[str, Any]:
    conversations = list(sgd.read([options.sgd], "flights", paper_sample=True).conversations)
    parts = {split: [each for each in conversations if each.split == split] for split in ("train", "dev", "test")}
    chosen = {"threads": 1, "device": "cpu"} | ({"max_tokens": PADDED_TO} if options.what == "speed" else {})
    # The paper's batch for SGD.
    settings = KabemSettings(
        **PRESETS[options.preset] | chosen | ({"batch_size": 2} if options.preset == "paper" else {})
    )
    hardware = prepare_hardware(settings)
    import_knowledge(options.conceptnet, 10 if options.what == "timed" else 0, lambda *_: None)[0].save(folder)
    learner = prepare(TrainingData(parts["train"], parts["dev"]), settings, hardware, folder)
    if options.what == "speed":
        return speed(learner, options.steps)
    if options.what == "suggestion":
        return suggestion(learner, parts["dev"][:30])
    return timed(learner, parts, options.minutes, folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("what", choices=["speed", "suggestion", "timed"])
    parser.add_argument("sgd", type=Path)
    parser.add_argument("conceptnet", type=Path)
    parser.add_argument("--preset", choices=PRESETS, default="cpu")
    parser.add_argument("--steps", type=int, default=8)
    parser.add_argument("--minutes", type=float, default=60)
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        results = measure(options, Path(folder))
    print(json.dumps(results) if options.json else "\n".join(f"{name}: {value}" for name, value in results.items()))


if __name__ == "__main__":
    main()
