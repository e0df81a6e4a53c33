"""Wu and Juang (2022), "Knowledge Augmented BERT Mutual Network": KABEM against its baselines and ablations."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from collection.models import Version
from modeling.metrics.tagging import FIGURES
from modeling.models import Score
from modeling.recipes import recipe_named
from modeling.reproducing.datasets import QUICK_SIZES, imported, sampled
from modeling.reproducing.experiments import Experiment, Plan, experiments_of
from modeling.reproducing.running import Scores, do_here
from modeling.reproducing.searches import search_tables
from modeling.reproducing.tables import MISSING, Reproduction, Table, method_of, over_seeds, scores_of
from modeling.scores.protocols import TAGS, compare
from modeling.tagging.knowledge import EPOCHS, local_knowledge
from wozlab.dialogue.errors import InputError, no_such
from wozlab.jobs.attempt import Watcher

TITLE = "Wu and Juang (2022), reproduced"
PROTOCOL = TAGS
KABEM = "kabem"
MODELS = ["mid-sf", "eca", "kaslum", "casa", "kabem-af", KABEM, "kabem-no-knowledge", "kabem-lstm", "kabem-no-context"]
DOMAINS = {"sgd": ["flights", "restaurants"], "mdc": ["movie", "restaurant", "taxi"]}
QUICK = {"epochs": 1, "context_layers": 1, "context_width": 16, "lstm_width": 16, "threads": 1}
CPU_EPOCHS = {"whole": 6, "tenth": 12}
"""Under preset `cpu`, by the share of the training dialogues. Its own two are a budget, too short for an ablation."""

HEADINGS = ["Model", "Act accuracy", "Slot F1", "Unseen F1"]
DIFFERENCES = ["Model", *(heading for figure in HEADINGS[1:] for heading in (figure, f"{figure}: p"))]
NO_FIGURES = "The paper's own figures were not available, and its baselines are rebuilt from its descriptions."
TESTS = "Each p is the largest among the seeds' paired tests over dialogues, not corrected for their number."


@dataclass(frozen=True)
class Source:
    format: str
    domain: str
    path: Path


def sources_of(corpora: dict[str, Path | None], domains: Sequence[str]) -> list[Source]:
    """Return the wanted domains, or without any all of the paper's that are in the corpora given."""
    formats = {domain: format for format, own in DOMAINS.items() for domain in own}
    sources = []
    for domain in dict.fromkeys(map(str.lower, domains)) or formats:
        if domain not in formats:
            raise InputError(f"The paper has {no_such('domain', domain, formats)}")
        if path := corpora[formats[domain]]:
            sources.append(Source(formats[domain], domain, path))
        elif domains:
            raise InputError(f'"{domain}" is a domain of the Microsoft Dialogue Challenge. Give its files with --mdc.')
    return sources


def ensure_knowledge(plan: Plan, conceptnet: Path | None, watcher: Watcher) -> None:
    """Import ConceptNet if a model needs it. An earlier import is kept, so that a resumed plan stays on one graph."""
    if all(recipe_named(model).fixed["knowledge"] == "none" for model in plan.models):
        return
    with local_knowledge() as folder:
        is_imported = folder is not None
    if is_imported:
        watcher("Using the knowledge graph that is already imported", 0, None)
    elif not conceptnet:
        raise InputError("KABEM needs ConceptNet, and none has been imported. Give its file with --conceptnet.")
    else:
        # Later runs of any tagger take this import too, so quick mode does not cut it short.
        do_here("knowledge", "Import knowledge", {"path": str(conceptnet.absolute()), "epochs": EPOCHS}, watcher)


def prepare(plan: Plan, sources: Sequence[Source], shares: Sequence[str], watcher: Watcher) -> list[Experiment]:
    experiments = []
    for source in sources:
        name = f"{plan.name}-{source.format}-{source.domain}"
        whole = imported(name, source.path, source.format, watcher, domain=source.domain, paper_sample=True)
        if plan.quick:
            whole = sampled(f"{name}-quick", whole, QUICK_SIZES, watcher)
        for share in shares:
            version = whole if share == "whole" else _tenth(whole, watcher)
            epochs = {"epochs": CPU_EPOCHS[share]} if plan.preset == "cpu" else {}
            experiments += experiments_of(plan.with_defaults(epochs), version)
    return experiments


def _tenth(whole: Version, watcher: Watcher) -> Version:
    return sampled(f"{whole.dataset}-tenth", whole, {"train": max(1, round(whole.size("train") / 10))}, watcher)


def report(plan: Plan, scores: Scores) -> Reproduction:
    versions = list(dict.fromkeys(each.version for each in scores))
    tables = [table for version in versions for table in _tables(plan, version, scores)]
    return Reproduction(TITLE, f"{method_of(plan, versions)} {NO_FIGURES}", tables, scores)


def _tables(plan: Plan, version: Version, scores: Scores) -> Iterator[Table]:
    ours = {model: scores_of(scores, model, version) for model in plan.models}
    name = str(version.dataset).removeprefix(f"{plan.name}-")
    epochs = ours[plan.models[0]][0].system.run.settings["epochs"]
    rows = [
        [model, *(over_seeds(score.measures[figure] for score in seeds) for figure in FIGURES)]
        for model, seeds in ours.items()
    ]
    yield Table(name, name, HEADINGS, rows, f"Training dialogues: {version.size('train'):,}. Epochs: {epochs}.")
    if KABEM in ours and len(ours) > 1:
        rows = [[model, *_differences(seeds, ours[KABEM])] for model, seeds in ours.items() if model != KABEM]
        yield Table(f"{name}-differences", f"{name}: each model minus kabem", DIFFERENCES, rows, TESTS)
    yield from search_tables(scores, version, f"{name}-search", f"{name}: the random search")


def _differences(scores: list[Score], kabem: list[Score]) -> Iterator[str]:
    seeds = [compare(own, theirs) for own, theirs in zip(scores, kabem, strict=True)]
    for figure in FIGURES:
        if tests := [each[figure] for each in seeds if figure in each]:
            p = max(test.p_value for test in tests)
            yield f"{mean(test.difference for test in tests):+.1f}"
            yield "< 0.001" if p < 0.001 else f"{p:.3f}"
        else:
            yield from (MISSING, MISSING)
