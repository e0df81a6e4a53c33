"""The job that trains a run. A second attempt, on any worker, goes on from the last whole epoch."""

import shutil
from contextlib import nullcontext
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from django.utils import timezone

from collection.withheld import left_out_note
from modeling.code_version import code_version
from modeling.metrics.rows_so_far import over_one_table
from modeling.models import Run
from modeling.models.system import TAG
from modeling.recipes import import_heavy, recipe_named
from modeling.runs.figures import dev_text
from modeling.runs.files import local_copy
from modeling.runs.recorder import Recorder
from modeling.runs.search import draw_trials
from modeling.runs.seen import remember
from modeling.runs.settings import settings_for
from modeling.tagging.knowledge import local_knowledge
from modeling.training.recipe import TrainingData
from wozlab.dialogue.domain import Domain
from wozlab.dialogue.errors import InputError
from wozlab.jobs.attempt import Attempt

TRAINED = (
    "Trained {name} on {dataset}: best at epoch {best_epoch} of {epochs} (dev {measures}), "
    "in {seconds:,.0f} s on {device}, at {examples_per_second:,.1f} examples a second."
)


def train_job(attempt: Attempt, run: int) -> dict[str, Any]:
    if not (found := Run.objects.filter(pk=run).first()):
        raise InputError("The run was deleted before its training began.")
    train(attempt, found)
    summary = TRAINED.format(**describe(found), measures=dev_text(found.summary)) + left_out_note(_withheld(found))
    if kept := _best(found.searched):
        drawn = ", ".join(f"{name}={value:.3g}" for name, value in sorted(kept["drawn"].items()))
        summary += f" That was trial {kept['number']} of {found.trials}, the best on dev, with {drawn}."
    if too_long := found.summary.get("too_long"):
        summary += f" Replies left out, since the model cannot hold them with their prompt: {too_long:,}."
    return describe(found) | {"withheld": _withheld(found), "summary": summary, "url": found.get_absolute_url()}


def describe(run: Run) -> dict[str, Any]:
    """What commands print as JSON about a run."""
    return {
        "name": str(run),
        "model": run.model,
        "state": run.state,
        "archived": bool(run.system.archived_at),
        "dataset": str(run.version),
        "digest": run.version.digest,
        "preset": run.preset,
        "settings": run.settings or run.overrides,
        "code_version": run.code_version,
        "trials": [{key: trial[key] for key in trial.keys() - {"curve"}} for trial in run.searched],
    } | run.summary


def train(attempt: Attempt, run: Run) -> None:
    if run.finished_at:
        return
    attempt.progress("Loading")
    run.job = attempt.job
    run.save(update_fields=["job"])
    with local_copy(run) as folder, local_knowledge() if run.system.task == TAG else nullcontext() as knowledge:
        data, recorder = _data_of(run, knowledge), Recorder(attempt, run, folder)
        if run.files:
            attempt.log("Resuming from the last checkpoint.")
        _settle(recorder)
        for number, drawn in list(enumerate(_candidates(run), 1))[len(run.searched) :]:
            _try(recorder, _as_learnt(run, data), folder, number, drawn)
    if not (best := _best(run.searched)):
        recorder.save(searched=[])
        raise InputError("Every trial failed. The job's log has the reasons.")
    remember(run, data)
    prefix = f"{best['number']}/"
    recorder.save(
        files={path.removeprefix(prefix): name for path, name in run.files.items() if path.startswith(prefix)},
        settings=run.settings | best["drawn"],
        searched=run.searched if run.trials else [],
        curve=best["curve"],
        summary=best["summary"],
        device=best["summary"]["device"],
        finished_at=timezone.now(),
    )


def _withheld(run: Run) -> int:
    return run.version.left_out("train") + run.version.left_out("dev")


def _data_of(run: Run, knowledge: Path | None) -> TrainingData:
    version = run.version
    domains = [Domain.model_validate(domain) for domain in version.domains.values()]
    train, dev = (list(version.conversations(split)) for split in ("train", "dev"))
    return TrainingData(train, dev, domains, version.extra, knowledge)


def _as_learnt(run: Run, data: TrainingData) -> TrainingData:
    """A reply network reads one table a dialogue, and must not see the rows that later calls found."""
    if run.system.task == TAG or run.system.is_tuned:
        return data
    return replace(data, train=over_one_table(data.train), dev=over_one_table(data.dev))


def _settle(recorder: Recorder) -> None:
    run = recorder.run
    devices = import_heavy("modeling.training.devices")
    device = devices.choose_device(run.overrides.get("device", "auto"))
    if not run.settings:
        preset = run.preset or recipe_named(run.model).default_presets.get(device.type, "")
        recorder.save(settings=settings_for(run.model, preset, run.overrides).model_dump(mode="json"))
    recorder.save(device=devices.name_of(device), code_version=code_version())


def _candidates(run: Run) -> list[dict[str, Any]]:
    if not run.trials:
        return [{}]
    recipe = recipe_named(run.model)
    ranges = {name: span for name, span in recipe.search.items() if name not in run.overrides}
    return draw_trials(ranges, recipe.settings(**run.settings), run.trials)


def _try(recorder: Recorder, data: TrainingData, folder: Path, number: int, drawn: dict[str, Any]) -> None:
    """Train one candidate in a folder of its own, and keep only the best candidate's files."""
    run, recipe = recorder.run, recipe_named(recorder.run.model)
    recorder.prefix = f"Trial {number} of {run.trials}: " if run.trials else ""
    trial: dict[str, Any] = {"number": number, "drawn": drawn}
    (place := folder / str(number)).mkdir(exist_ok=True)
    code = import_heavy(recipe.code)
    try:
        trial["summary"] = asdict(code.train(data, recipe.settings(**run.settings | drawn), place, recorder))
    except InputError as error:
        if not run.trials:
            raise
        # A rate drawn too high must not cost the other trials.
        trial["error"] = str(error)
        recorder.attempt.log(recorder.prefix + str(error))
    searched = [*run.searched, trial | {"curve": run.curve}]
    for other in searched:
        if other is not _best(searched):
            shutil.rmtree(folder / str(other["number"]), ignore_errors=True)
    recorder.save(searched=searched, curve=[], files=recorder.uploader.upload())


def _best(trials: list[dict[str, Any]]) -> dict[str, Any] | None:
    return max((t for t in trials if "summary" in t), key=lambda trial: trial["summary"]["dev_score"], default=None)
