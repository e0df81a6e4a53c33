"""Everything that a report states, as figures."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from statistics import fmean, median
from typing import Any

from collection.models.dialogue import HUMAN
from evaluation.report.design import Design
from evaluation.report.records import Outcome, Ratings, Record
from evaluation.statistics.analysis import Analysis, Score, analyse
from evaluation.statistics.blinding import Blinding, blinding

NOTICEABLE_SECONDS = 2


@dataclass(frozen=True)
class Arm:
    """Counted in chats."""

    system: str
    rated: int
    dropped: int
    failed: int
    excluded: int
    asked: int
    """Rated chats whose Driver also answered the last two questions."""
    achieved: int
    guessed_person: int
    wait_seconds: float | None
    reply_seconds: float | None


@dataclass(frozen=True)
class Exclusion:
    rater: str
    reason: str
    ratings: int
    items: list[str]


@dataclass(frozen=True)
class Findings:
    design: Design | None
    systems: list[str]
    criteria: list[str]
    scores: list[Score]
    analysis: Analysis
    failures_worst: Analysis | None
    arms: list[Arm]
    drop_outs: dict[tuple[str, str], int]
    """By system and reason."""
    failures: dict[tuple[str, str], int]
    """The chats or the items in which a system failed, likewise."""
    blinding: Blinding | None
    exclusions: list[Exclusion]
    blank_scores: int
    withheld: int
    simulated: bool
    cautions: list[str]

    @property
    def raters(self) -> int:
        return len({score.rater for score in self.scores})

    @property
    def items(self) -> int:
        return len({score.item for score in self.scores})

    def as_json(self) -> dict[str, Any]:
        return asdict(self.analysis) | {
            "cautions": self.cautions,
            "ratings": len(self.scores),
            "raters": self.raters,
            "items": self.items,
            "blank_scores": self.blank_scores,
            "withheld": self.withheld,
            "simulated": self.simulated,
            "failures_worst": self.failures_worst and asdict(self.failures_worst),
            "arms": [asdict(arm) for arm in self.arms],
            "drop_outs": [{"system": key[0], "reason": key[1], "count": n} for key, n in self.drop_outs.items()],
            "failures": [{"system": key[0], "reason": key[1], "count": n} for key, n in self.failures.items()],
            "blinding": self.blinding and asdict(self.blinding),
            "exclusions": [asdict(exclusion) for exclusion in self.exclusions],
        }


def find(ratings: Ratings) -> Findings:
    design, records = ratings.design, _without_rehearsal(ratings.records)
    counted = [record for record in records if record.outcome == Outcome.RATED]
    scores = _scores(counted)
    systems = _names(design.systems if design else [], (score.system for score in scores))
    criteria = _names(design.criteria if design else [], (score.criterion for score in scores))
    analysis = analyse(scores)
    chats = list({(each.system, each.item, each.rater): each for each in records}.values())
    simulated = bool(records) and all(record.simulated for record in records)
    dropped = Counter((chat.system, chat.reason) for chat in chats if chat.outcome == Outcome.DROPPED)
    failed = [chat for chat in chats if chat.outcome == Outcome.FAILED]
    failures = Counter((system, reason) for system, _, reason in {(c.system, c.item, c.reason) for c in failed})
    rated = [chat for chat in chats if chat.outcome == Outcome.RATED]
    is_live = design is not None and design.kind == "live-eval"
    arms = [_arm(system, chats) for system in systems] if is_live else []
    notes = {
        "Every rater was simulated. These figures say nothing about the systems.": simulated,
        "There are no ratings to analyse, so nothing can be claimed.": not scores,
        "Some places are not yet filled, so these results are interim.": scores and _is_short(design, scores, failed),
        "The arms' reply delays differ more than twofold, which may have given them away.": _delays_differ(arms),
        f"Blank scores skipped: {ratings.blank_scores:,}.": ratings.blank_scores,
        f"Repeated ratings averaged with the rater's first: {len(counted) - len(scores):,}.": len(counted)
        > len(scores),
    }
    return Findings(
        design=design,
        systems=systems,
        criteria=criteria,
        scores=scores,
        analysis=analysis,
        failures_worst=_failures_worst(design, scores, chats),
        arms=arms,
        drop_outs=dict(sorted(dropped.items())),
        failures=dict(sorted(failures.items())),
        blinding=blinding([(c.system == HUMAN, c.guessed_person) for c in rated if c.guessed_person is not None]),
        exclusions=_exclusions(records),
        blank_scores=ratings.blank_scores,
        withheld=ratings.withheld,
        simulated=simulated,
        cautions=[note for note, applies in notes.items() if applies] + analysis.cautions,
    )


def _without_rehearsal(records: list[Record]) -> list[Record]:
    """Simulated raters count only until a person has taken part."""
    if all(record.simulated for record in records):
        return records
    excluded: dict[str, Any] = {"outcome": Outcome.EXCLUDED, "reason": "the rater was simulated"}
    return [replace(record, **excluded) if record.simulated else record for record in records]


def _scores(records: list[Record]) -> list[Score]:
    given = defaultdict(list)
    for record in records:
        if record.score is not None:
            given[record.system, record.item, record.rater, record.criterion, record.reply].append(record.score)
    return [Score(*key[:4], fmean(values), key[4]) for key, values in given.items()]


def _names(planned: list[str], found: Iterable[str]) -> list[str]:
    return list(dict.fromkeys([*planned, *found]))


def _is_short(design: Design | None, scores: list[Score], failed: list[Record]) -> bool:
    if not design:
        return False
    wanted = design.dialogues * design.raters * len(design.systems) - len(failed)
    return len(scores) < wanted * len(design.criteria)


def _delays_differ(arms: list[Arm]) -> bool:
    delays = [arm.reply_seconds for arm in arms if arm.reply_seconds is not None]
    return bool(delays) and max(delays) > max(2 * min(delays), NOTICEABLE_SECONDS)


def _failures_worst(design: Design | None, scores: list[Score], chats: list[Record]) -> Analysis | None:
    failed = [chat for chat in chats if chat.outcome == Outcome.FAILED]
    if not (design and failed):
        return None
    worst = design.scale.lowest
    return analyse(
        [*scores, *(Score(c.system, c.item, c.rater, name, worst) for c in failed for name in design.criteria)]
    )


def _arm(system: str, chats: list[Record]) -> Arm:
    own = [chat for chat in chats if chat.system == system]
    outcomes = Counter(chat.outcome for chat in own)
    rated = [chat for chat in own if chat.outcome == Outcome.RATED]
    return Arm(
        system,
        **{outcome.value: outcomes[outcome] for outcome in Outcome},
        asked=sum(chat.guessed_person is not None for chat in rated),
        achieved=sum(bool(chat.achieved) for chat in rated),
        guessed_person=sum(bool(chat.guessed_person) for chat in rated),
        wait_seconds=_median(chat.wait_seconds for chat in rated),
        reply_seconds=_median(chat.reply_seconds for chat in rated),
    )


def _median(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return median(known) if known else None


def _exclusions(records: list[Record]) -> list[Exclusion]:
    items = defaultdict(list)
    for record in records:
        if record.outcome == Outcome.EXCLUDED and record.score is not None:
            items[record.rater, record.reason].append(record.item)
    return [Exclusion(rater, reason, len(own), sorted(set(own))) for (rater, reason), own in sorted(items.items())]
