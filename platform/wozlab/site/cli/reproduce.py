"""`wozlab reproduce ...`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from time import monotonic
from typing import Annotated, Any

from rich.progress import BarColumn, Progress, TextColumn
from typer import Argument, Option

from modeling.reproducing import eric_2017, wu_2022
from modeling.reproducing.experiments import Experiment, Plan
from modeling.reproducing.files import score_records, write_files
from modeling.reproducing.folder import check_folder
from modeling.reproducing.running import Scores, run_in_turn, run_on_workers
from modeling.reproducing.tables import Reproduction
from modeling.reproducing.time_left import TimeLeft
from modeling.runs.settings import parse_overrides
from modeling.runs.starting import MOST_TRIALS
from wozlab.dialogue.errors import InputError, no_such
from wozlab.jobs.attempt import Watcher
from wozlab.site.cli.output import AsJson, err, out, print_json, print_table

SEEDS = 3
PRESETS = {"paper": "paper", "default": ""}
REDRAW_SECONDS, REPEAT_SECONDS = 1, 60
"""How often a terminal's bar is brought up to date, and how often a log gets a line during one long step."""

Folder = Annotated[Path, Option("--out", help="The folder to write into. Its earlier tables are replaced.")]
Seeds = Annotated[int | None, Option(min=1, max=100, help=f"Runs of each model: {SEEDS}, or 1 with --quick.")]
Trials = Annotated[int, Option(min=0, max=MOST_TRIALS, help="Search this many settings for each model first.")]
Models = Annotated[list[str] | None, Option("--model", help="Train only this model. It can be repeated.")]
Pairs = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a setting of every model.")]
Name = Annotated[str, Option(help="What the names of the datasets, runs and studies begin with.")]
Quick = Annotated[bool, Option("--quick", help="Tiny networks on a few dialogues, to see that every step works.")]
OnWorkers = Annotated[bool, Option("--queue", help="Spread the runs over the workers, and wait for them.")]


class Share(StrEnum):
    WHOLE = "whole"
    TENTH = "tenth"


def eric(
    corpus: Annotated[Path, Argument(help="The in-car corpus: its zip, its folder, or a dataset made from it.")],
    folder: Folder,
    seeds: Seeds = None,
    trials: Trials = 0,
    preset: Annotated[str, Option(help="paper for the networks as published, or default for wozlab's.")] = "paper",
    models: Models = None,
    pairs: Pairs = None,
    name: Name = "eric-2017",
    quick: Quick = False,
    queue: OnWorkers = False,
    as_json: AsJson = False,
) -> None:
    """Make Tables 1 to 3 of Eric et al. (2017), and the study files for the rest. Repeat the command to resume it.

    Example: wozlab reproduce eric-2017 kvret_dataset_public.zip --out results
    """
    if preset not in PRESETS:
        raise InputError(f"The paper's networks have {no_such('preset', preset, PRESETS)}")
    overrides = (eric_2017.QUICK if quick else {}) | parse_overrides(pairs or [])
    chosen = _chosen(models, eric_2017.MODELS)
    plan = Plan(name, chosen, PRESETS[preset], overrides, seeds or (1 if quick else SEEDS), trials, quick)
    plan.check()
    check_folder(folder)
    with _showing() as watcher:
        experiments = eric_2017.prepare(plan, corpus, watcher)
    scores = _run(experiments, eric_2017.PROTOCOL, queue)
    with _showing() as watcher:
        reproduction = eric_2017.report(plan, scores, watcher)
    _deliver(reproduction, folder, as_json)


def wu(
    corpus: Annotated[Path, Argument(help="The Schema-Guided Dialogue corpus: a folder or a zip.")],
    folder: Folder,
    mdc: Annotated[Path | None, Option(help="The Microsoft Dialogue Challenge's files, to add its domains.")] = None,
    conceptnet: Annotated[Path | None, Option(help="ConceptNet's file, unless a graph is already imported.")] = None,
    domains: Annotated[list[str] | None, Option("--domain", help="Only this domain. It can be repeated.")] = None,
    share: Annotated[Share | None, Option(help="Train only on this much of the data, and not on both.")] = None,
    seeds: Seeds = None,
    trials: Trials = 0,
    preset: Annotated[str, Option(help="cpu for MiniLM, or paper for BERT-base and 60 epochs.")] = "cpu",
    models: Models = None,
    pairs: Pairs = None,
    name: Name = "wu-2022",
    quick: Quick = False,
    queue: OnWorkers = False,
    as_json: AsJson = False,
) -> None:
    """Compare KABEM with its baselines and ablations, as Wu and Juang (2022) do. Repeat the command to resume it.

    Example: wozlab reproduce wu-2022 dstc8-schema-guided-dialogue --conceptnet assertions.csv.gz --out results
    """
    overrides = (wu_2022.QUICK if quick else {}) | parse_overrides(pairs or [])
    plan = Plan(
        name, _chosen(models, wu_2022.MODELS), preset, overrides, seeds or (1 if quick else SEEDS), trials, quick
    )
    plan.check()
    sources = wu_2022.sources_of({"sgd": corpus, "mdc": mdc}, domains or [])
    check_folder(folder)
    with _showing() as watcher:
        experiments = wu_2022.prepare(plan, sources, [each.value for each in ([share] if share else Share)], watcher)
        wu_2022.ensure_knowledge(plan, conceptnet, watcher)
    _deliver(wu_2022.report(plan, _run(experiments, wu_2022.PROTOCOL, queue)), folder, as_json)


def _chosen(wanted: list[str] | None, models: list[str]) -> list[str]:
    for model in wanted or []:
        if model not in models:
            raise InputError(f"The paper's tables have {no_such('model', model, models)}")
    return [model for model in models if not wanted or model in wanted]


def _run(experiments: Sequence[Experiment], protocol: str, queue: bool) -> Scores:
    with _showing(TimeLeft(experiments)) as watcher:
        return (run_on_workers if queue else run_in_turn)(experiments, protocol, watcher)


@contextmanager
def _showing(time_left: TimeLeft | None = None) -> Iterator[Watcher]:
    """Yield a watcher that draws a bar on a terminal, and elsewhere prints a line for each step."""
    columns = (TextColumn("{task.fields[left]}"), BarColumn(10), TextColumn("{task.description}", markup=False))
    with Progress(*columns, console=err, transient=True, disable=not err.is_terminal, redirect_stdout=False) as bar:
        task, shown, due = bar.add_task("", total=None, left=""), "", 0.0

        def show(step: str, done: int, total: int | None) -> None:
            nonlocal shown, due
            if step == shown and monotonic() < due:
                return
            shown, due = step, monotonic() + (REDRAW_SECONDS if err.is_terminal else REPEAT_SECONDS)
            left = time_left.text() if time_left else ""
            if err.is_terminal and (total or time_left):
                bar.update(task, description=step, completed=done, total=total or 1, left=left)
            else:
                err.print(f"[{left}] {step}" if left else step)

        yield show


def _deliver(reproduction: Reproduction, folder: Path, as_json: bool) -> None:
    names = write_files(reproduction, folder)
    if as_json:
        tables: list[dict[str, Any]] = [asdict(table) for table in reproduction.tables]
        scores = score_records(reproduction)
        print_json(
            {"out": str(folder), "files": names, "method": reproduction.method, "tables": tables, "scores": scores}
        )
        return
    for table in reproduction.tables:
        print_table(table.headings, table.rows, table.title)
        out.print(f"{table.note}\n")
    out.print(f"{reproduction.method}\n\nWrote {', '.join(names)} to {folder}.")
    for name in sorted(name for name in reproduction.studies if f"{name}.yaml" not in names):
        out.print(f"{name}.yaml was changed by hand and is kept. Check its systems against {name}.new.yaml.")
