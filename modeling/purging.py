"""What an erasure or a redaction takes from systems' predictions and from trial chats."""

from django.db import transaction
from django.db.models import Q, QuerySet

from collection.datasets.withdrawing import Purge
from modeling.models import KeptAnswer, Predictions, Run, TrialChat
from modeling.models.system import PEOPLE
from modeling.scores.asking import inputs_of
from modeling.scores.exam import Exam


def purge_predictions(purge: Purge) -> list[str]:
    """Replies quote what they answer. Their scores hold only counts, and stay."""
    # Answers to a file of questions have no version by which to tell whom they quote.
    KeptAnswer.objects.filter(Q(version=None) | Q(version__withdrawn_at__isnull=False)).delete()
    studies = [study for study, _ in purge.second_replies]
    _empty(Predictions.objects.filter(system__kind=PEOPLE, system__spec__study__in=studies))
    stale = Predictions.objects.filter(version__withdrawn_at__isnull=False).exclude(split="").exclude(inputs="")
    exams: dict[tuple[int, str], Exam] = {}
    for each in list(stale.defer("replies").order_by("pk")):
        standing = each.version.standing
        exam = exams.setdefault((standing.pk, each.split), Exam(standing, each.split))
        with transaction.atomic():
            # Where the split is untouched, the replies still hold, and a file of them need not be given again.
            if inputs_of(each.system, exam) == each.inputs:
                kept = {name: getattr(each, name) for name in ("split", "inputs", "replies", "details")}
                each.system.predictions.create(version=standing, **kept)
            _empty(stale.filter(pk=each.pk))
    return []


def purge_runs(purge: Purge) -> list[str]:
    """A model's weights and vocabulary cannot be mended, so its owner has to decide."""
    # A trial chat without a domain has a scenario from its run's dataset.
    TrialChat.objects.filter(domain="", system__run__version__withdrawn_at__isnull=False).delete()
    names = ", ".join(map(str, Run.objects.filter(version__in=purge.versions).select_related("system")))
    return [f"These runs were trained on the old text, may remember it, and are kept: {names}."] if names else []


def _empty(predictions: QuerySet[Predictions]) -> None:
    predictions.update(replies=[], inputs="")
