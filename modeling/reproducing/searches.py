"""What each random search of a reproduction tried, and which trial won."""

from collections.abc import Iterator
from typing import Any

from collection.models import Version
from modeling.models import Run
from modeling.reproducing.running import Scores
from modeling.reproducing.tables import MISSING, Table

NOTE = "A trial's dev score is that of its best epoch. The first trial has the settings that were given."


def search_tables(scores: Scores, version: Version, name: str, title: str) -> list[Table]:
    """Return one table of all the trials on this version, or none if nothing was searched."""
    runs = [run for each in scores if each.version == version and (run := each.run) and run.searched]
    settings = list(dict.fromkeys(key for run in runs for key in sorted(run.searched[0]["drawn"])))
    rows = [row for run in runs for row in _rows(run, settings)]
    headings = ["Model", "Trial", *settings, "Best epoch", "Dev score"]
    return [Table(name, title, headings, rows, NOTE, text_columns=2)] if rows else []


def _rows(run: Run, settings: list[str]) -> Iterator[list[str]]:
    for trial in run.searched:
        drawn, summary = trial["drawn"], trial.get("summary")
        label = f"{trial['number']}, kept" if summary == run.summary else str(trial["number"])
        yield [
            run.model,
            label,
            *(f"{drawn[key]:.3g}" if key in drawn else MISSING for key in settings),
            *_outcome(summary),
        ]


def _outcome(summary: dict[str, Any] | None) -> list[str]:
    if not summary:
        return [MISSING, "failed"]
    return [f"{summary['best_epoch']} of {summary['epochs']}", f"{summary['dev_score']:.1f}"]
