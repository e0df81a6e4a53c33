"""Taggers at an equal budget on one domain: test scores, and each one's paired difference from the first.

    python benchmarks/kabem_quality.py mdc movie MDC_FOLDER CONCEPTNET_FILE [--models kabem eca] [--set epochs=10]

Prints a line as each model finishes.
"""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from modeling.knowledge.importing import import_knowledge
from modeling.knowledge.table import FILE
from modeling.metrics.tagging import FIGURES, paired_tags, score_tags
from modeling.networks.kabem.recipes import RECIPES
from modeling.networks.kabem.training import load, train
from modeling.runs.settings import parse_overrides, settings_for
from modeling.training.recipe import TrainingData
from wozlab.dialogue.conversation import SPLITS
from wozlab.dialogue.formats import LABELLED_FORMATS

TRANSE_EPOCHS = 10


class Silence:
    def progress(self, step: str, done: int = 0, total: int | None = None) -> None: ...

    def epoch(self, number: int, measures: dict[str, float]) -> None: ...


def compare(options: argparse.Namespace, scratch: Path) -> Iterator[dict[str, Any]]:
    corpus = LABELLED_FORMATS[options.format].read([options.corpus], options.domain, paper_sample=True)
    conversations = list(corpus.conversations)
    training, dev, test = ([each for each in conversations if each.split == split] for split in SPLITS)
    knowledge = options.keep or scratch
    if not (knowledge / FILE).exists():
        import_knowledge(options.conceptnet, TRANSE_EPOCHS, Silence().progress)[0].save(knowledge)
    data, first = TrainingData(training[: options.dialogues], dev, knowledge=knowledge), None
    for model in options.models:
        started, settings = time.process_time(), settings_for(model, "cpu", parse_overrides(options.set))
        summary = train(data, settings, scratch / model, Silence())
        tagger = load(scratch / model, summary.device.split()[0])
        score = score_tags(test, tagger.tag([each.turns for each in test]), data.train)
        gaps = paired_tags(score, first) if first else {}
        first = first or score
        yield {"model": model, "dev": summary.dev, "cpu_seconds": time.process_time() - started} | {
            **score.model_dump(include={*FIGURES, "intervals"}),
            "against_first": {name: gap.model_dump() for name, gap in gaps.items()},
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("format", choices=LABELLED_FORMATS)
    parser.add_argument("domain", type=str.lower)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("conceptnet", type=Path)
    parser.add_argument("--models", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--dialogues", type=int, help="train on only this many")
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE", help="changes to the preset cpu")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the TransE vectors for the next call")
    parser.add_argument("--json", action="store_true")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        for row in compare(options, Path(scratch)):
            scores = ", ".join(f"{name} {row[name]:.1f}" for name in FIGURES if row[name] is not None)
            print(json.dumps(row) if options.json else f"{row['model']}: {scores}", flush=True)


if __name__ == "__main__":
    main()
