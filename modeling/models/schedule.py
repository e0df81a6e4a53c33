"""Scoring that repeats, and its history."""

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django_celery_beat.models import PeriodicTask

from collection.models import Dataset
from modeling.models.score import Score
from modeling.models.system import System
from wozlab.crowd.sharing import Shared, SharedQuerySet
from wozlab.jobs.models import Job


class Schedule(Shared):
    name = models.SlugField(max_length=30, unique=True)
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="+")
    split = models.CharField(max_length=5, default="test")
    protocol = models.CharField(max_length=20)
    systems = models.ManyToManyField(System, related_name="+")
    retrain = models.BooleanField(default=False)
    """Whether each run among the systems is first trained again on a newer version."""
    timer = models.OneToOneField(PeriodicTask, models.PROTECT, related_name="+")
    job = models.ForeignKey(Job, models.SET_NULL, null=True, blank=True, related_name="+")
    """The latest round."""

    objects = SharedQuerySet["Schedule"].as_manager()

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("schedule", args=[self.name])


class Result(models.Model):
    """A point of a schedule's history."""

    schedule = models.ForeignKey(Schedule, models.CASCADE, related_name="results")
    series = models.ForeignKey(System, models.CASCADE, related_name="+")
    """The system that the schedule names. After retraining, the score is its successor's."""
    score = models.ForeignKey(Score, models.CASCADE, related_name="+")
    drops = models.JSONField(default=list, blank=True)
    """The measures on which the paired test puts it below the series' previous result."""
    created_at = models.DateTimeField(default=timezone.now)
    """When its round began."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["schedule", "series", "score"], name="one_result_a_score")]
