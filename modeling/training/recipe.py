"""What a model provides so that it can be listed, trained and loaded. Importing this needs no torch."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Protocol

from wozlab.dialogue.conversation import Conversation
from wozlab.dialogue.domain import Domain


@dataclass(frozen=True)
class TrainingData:
    """What a model is trained on. The test split is not here, so nothing can be chosen on it."""

    train: list[Conversation]
    dev: list[Conversation]
    domains: list[Domain] = field(default_factory=list)
    """Known for a dataset that was collected here."""
    extra: dict[str, Any] = field(default_factory=dict)
    """What the corpus carried besides its conversations, such as KVRET's list of entities."""
    knowledge: Path | None = None
    """The folder of an imported knowledge graph, if there is one."""


class Reporter(Protocol):
    """Receives a training's progress. Either method may raise to cancel the training."""

    def progress(self, step: str, done: int = 0, total: int | None = None) -> None: ...

    def epoch(self, number: int, measures: dict[str, float]) -> None:
        """Record an epoch's `train_loss` and measures on dev. A resumed run may repeat a number."""


@dataclass(frozen=True)
class Summary:
    device: str
    precision: str
    parameters: int
    epochs: int
    best_epoch: int
    dev_score: float
    """The score on dev that chose the best epoch. Higher is better."""
    dev: dict[str, float]
    seconds: float
    examples_per_second: float
    """Over the training steps alone."""
    too_long: int = 0
    """The replies of train and dev that were left out, because a language model cannot hold them with their prompt."""


@dataclass(frozen=True)
class Range:
    low: float
    high: float
    log: bool = False

    def at(self, share: float) -> float:
        """Return the value that lies this share of the way from `low` to `high`."""
        if self.log:
            return float(self.low * (self.high / self.low) ** share)
        return self.low + (self.high - self.low) * share


@dataclass(frozen=True)
class Recipe:
    description: str
    task: Literal["reply", "tag"]
    settings: Callable[..., Any]
    """A subclass of TrainingSettings."""
    code: str
    """A module, imported only when needed, with two functions:

    train(data: TrainingData, settings, folder: Path, reporter: Reporter) -> Summary, which resumes from `folder`;
    load(folder: Path, device: str = "cpu") -> an Agent, or a Tagger for the task "tag".
    """
    fixed: dict[str, Any] = field(default_factory=dict)
    """The settings that make it this model and not a sibling."""
    presets: dict[str, dict[str, Any]] = field(default_factory=dict)
    default_presets: dict[str, str] = field(default_factory=dict)
    """The preset taken on "cpu" and on "cuda" when none is named. Without one, the settings' own defaults hold."""
    search: dict[str, Range] = field(default_factory=dict)
    """What a random search draws."""
    prompted: bool = False
    """It is a language model. It learns from dialogues with their calls, and is asked as an outside system is.

    Its `load` also takes the domains that are talked about, and its module has `export(folder, out)`.
    """
