"""A reproduction's tables, and how several seeds' scores become a cell of one."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from statistics import mean, stdev

from collection.models import Version
from modeling.models import Score
from modeling.reproducing.experiments import Plan
from modeling.reproducing.running import Scores

MISSING = "–"
QUICK = "Quick mode: tiny networks on a few dialogues. The figures only show that every step works."


@dataclass(frozen=True)
class Table:
    name: str
    """Of its CSV file."""
    title: str
    headings: list[str]
    rows: list[list[str]]
    note: str = ""
    text_columns: int = 1


@dataclass(frozen=True)
class Reproduction:
    title: str
    method: str
    tables: list[Table]
    scores: Scores
    studies: dict[str, str] = field(default_factory=dict)
    """The text of each study file, by its name."""


def scores_of(scores: Scores, model: str, version: Version) -> list[Score]:
    """Return the model's score under each seed."""
    return [score for each, score in scores.items() if (each.model, each.version) == (model, version)]


def over_seeds(values: Iterable[float | None]) -> str:
    """Return the mean, and in brackets the standard deviation if there are several values."""
    if not (known := [value for value in values if value is not None]):
        return MISSING
    return f"{mean(known):.1f} ({stdev(known):.1f})" if len(known) > 1 else f"{known[0]:.1f}"


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def method_of(plan: Plan, versions: Sequence[Version]) -> str:
    changes = ", ".join(f"{key}={value}" for key, value in plan.overrides.items())
    settings = f"preset {plan.preset}" if plan.preset else "the default settings"
    ignored = {model: sorted(plan.overrides.keys() - plan.overrides_for(model).keys()) for model in plan.models}
    others = ", and the other seeds took its settings" if plan.seeds > 1 else ""
    search = f"Seed 0 chose among {counted(plan.trials, 'trial')} on dev{others}."
    sentences = [
        QUICK if plan.quick else "",
        f"Each network was trained with {settings}{f' and {changes}' if changes else ''}.",
        *(f"The model {model} kept its own {' and '.join(keys)}." for model, keys in ignored.items() if keys),
        search if plan.trials else "No settings were searched.",
        "Dev chose the epoch, and scores are on test.",
        f"A figure is the mean of {plan.seeds} seeds, with their standard deviation in brackets."
        if plan.seeds > 1
        else "Each figure comes from one seed.",
        f"Data: {', '.join(f'{version} ({version.digest[:12]})' for version in versions)}.",
    ]
    return " ".join(filter(None, sentences))
