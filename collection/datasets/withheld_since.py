"""After a revision has changed who counts as withholding consent, what was made or begun before it follows."""

from collections.abc import Collection

from django.utils import timezone

from collection.models import Dialogue, Version
from collection.replacements import free_withheld_places
from collection.withheld import keys_written_by
from wozlab.crowd.models import Study
from wozlab.jobs.models import Job

STOPPED = "Consent is now withheld for some of what it was reading. Start it again, which leaves that out."
WITHDRAWN = "Its download was deleted, since consent is now withheld for some of it. Export again."


def follow_consent(study: Study, newly_withholding: Collection[int]) -> None:
    """Run in the revision's transaction. The sweep of jobs deletes the files that no job names any more."""
    free_withheld_places()
    if not newly_withholding:
        return
    for job in _readers(study, keys_written_by(newly_withholding)):
        row = Job.objects.filter(pk=job.pk)
        row.filter(state=Job.State.RUNNING).update(state=Job.State.FAILED, ended_at=timezone.now(), error=STOPPED)
        if job.file:
            row.update(file="", result=job.result | {"summary": f"{job.result.get('summary', '')} {WITHDRAWN}"})


def _readers(study: Study, keys: set[str]) -> list[Job]:
    """Return the jobs on the study or on a copy of these dialogues that are running or have a download."""
    studies = {study.name, *Dialogue.objects.filter(uuid__in=keys).values_list("study__name", flat=True)}
    versions = Version.objects.filter(stored_entries__key__in=keys).exclude(dataset=None)
    held = set(versions.values_list("dataset__name", "number"))
    datasets = {name for name, _ in held} | {f"{name}@{number}" for name, number in held}
    jobs = Job.objects.filter(state=Job.State.RUNNING) | Job.objects.exclude(file="")
    return [
        job
        for job in jobs.defer("log")
        if (job.result.get("dataset") or job.arguments.get("dataset")) in datasets
        or studies.intersection(job.arguments.get("studies", ()))
    ]
