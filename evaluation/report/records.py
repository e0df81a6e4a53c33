"""All that a report is made from: a record for each score, and one for each chat or page that gave none."""

from dataclasses import dataclass
from enum import StrEnum

from evaluation.report.design import Design


class Outcome(StrEnum):
    RATED = "rated"
    EXCLUDED = "excluded"
    DROPPED = "dropped"
    FAILED = "failed"


@dataclass(frozen=True, slots=True)
class Record:
    """The fields are the columns of the exported file."""

    system: str
    item: str
    rater: str
    criterion: str = ""
    score: float | None = None
    outcome: Outcome = Outcome.RATED
    reason: str = ""
    simulated: bool = False
    achieved: bool | None = None
    guessed_person: bool | None = None
    wait_seconds: float | None = None
    reply_seconds: float | None = None
    """The median over the chat."""
    reply: str = ""
    """In a static study, a number that identical replies to an item share, because they were rated only once."""


@dataclass(frozen=True)
class Ratings:
    records: list[Record]
    design: Design | None = None
    """Ratings gathered elsewhere have none."""
    blank_scores: int = 0
    withheld: int = 0
    """How many of a study's ratings have no record, because consent was withheld."""
