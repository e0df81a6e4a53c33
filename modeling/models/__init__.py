"""Systems, the runs that train them, and what they replied and scored."""

from modeling.models.playground import TrialChat
from modeling.models.schedule import Result, Schedule
from modeling.models.score import KeptAnswer, Predictions, Score
from modeling.models.system import Run, System

__all__ = ["KeptAnswer", "Predictions", "Result", "Run", "Schedule", "Score", "System", "TrialChat"]
