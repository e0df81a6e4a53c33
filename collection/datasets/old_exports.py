"""What jobs and downloads hold of text that has since been redacted or erased.

It goes by the arguments `studies` and `dataset`, not by kinds of job, so that a new kind is covered.
"""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from django.db.models import Q, QuerySet
from django.utils import timezone

from collection.datasets.notes import Note
from collection.models import Dataset, Version
from wozlab.crowd.models import Study
from wozlab.crowd.models.audit import AuditEntry
from wozlab.jobs.folders import NOTICE_FILE, clear_folder, clear_scratch
from wozlab.jobs.models import Folder, Job
from wozlab.jobs.stored_files import discard_unowned_files, discard_uploads

STOPPED = "A dialogue that it was reading has been redacted or erased. Start it again."
WITHDRAWN = "Its files were deleted after an erasure or a redaction. Export again."
HELD_EXPORT = "This folder held an export from wozlab."
NOTICE = f"{HELD_EXPORT} {WITHDRAWN}"
TAKEN_UNNAMED = "An export of something that is not shared with you was taken. A superuser can see by whom."

Since = dict[str, datetime]
"""For each study's name, the time from which it held the old text."""


def stop_readers(since: Since, withdrawn: Sequence[Version]) -> None:
    references = {name for version in withdrawn for name in (str(version), str(version.dataset))}
    unfinished = Job.objects.exclude(state__in=[Job.State.QUEUED, Job.State.DONE]).defer("log")
    stop(job for job in list(unfinished) if job.arguments.get("dataset") in references or _read_study(job, since))


def stop(jobs: Iterable[Job]) -> None:
    """Stop jobs that may have read the old text and would store it later. The errors of failed ones may quote it."""
    rows = Job.objects.filter(pk__in=[job.pk for job in jobs])
    rows.filter(state=Job.State.RUNNING).update(state=Job.State.FAILED, ended_at=timezone.now())
    rows.filter(state=Job.State.FAILED).update(error=STOPPED, log="")


def discard_job_files(since: Since, withdrawn: Sequence[Version], spared: Sequence[str] = ()) -> Iterator[Note]:
    """Delete what jobs wrote from these studies or from any version that is gone. `spared` kinds keep their files."""
    clear_scratch()
    discard_uploads()
    discard_unowned_files(grace=timedelta(0))
    ended = Job.objects.exclude(state__in=Job.ACTIVE)
    for folder in list(Folder.objects.filter(job__in=ended, checksums__isnull=True)):
        if not clear_folder(folder, NOTICE):
            yield _left(f"Job {folder.job_id} left the temporary folder {folder.path} on {folder.machine}.")
    standing, held = _creation_times(Version.objects.filter(withdrawn_at=None)), set(map(str, withdrawn))
    writers = ended.filter(~Q(file="") | Q(pk__in=Folder.objects.filter(checksums__isnull=False).values("job")))
    for job in list(writers.exclude(kind__in=spared).defer("log").order_by("pk")):
        dataset = job.result.get("dataset") or job.arguments.get("dataset")
        is_other = dataset not in held and "withdrawn" in job.result
        is_gone = dataset and not _existed(dataset, job.ended_at or timezone.now(), standing)
        if (is_gone and not is_other) or _read_study(job, since):
            yield from discard_files(job, WITHDRAWN)
    yield from _imported_files(held)


def name_downloads(since: Since, withdrawn: Sequence[Version], is_erasure: bool) -> Iterator[Note]:
    """Tell of the files that have left wozlab's reach. The audit log has them even when their jobs are deleted."""
    things: dict[str, Study | Dataset | None] = {study.name: study for study in Study.objects.filter(name__in=since)}
    things |= {str(version): version.dataset for version in withdrawn}
    jobs = {job.pk: job for job in Job.objects.filter(kind__in=["export", "report"]).defer("log")}
    entries = AuditEntry.objects.filter(action="export", subject__in=things).exclude(details__has_key="leaderboard")
    for entry in entries.order_by("pk"):
        job = jobs.get(entry.details.get("job"))
        is_early = entry.subject in since and entry.at < since[entry.subject]
        is_reachable = job and (job.arguments.get("out") or job.state != Job.State.DONE)
        # Reports and questionnaires hold nothing that can be redacted.
        if not is_early and not is_reachable and (is_erasure or "dialogues" in entry.details):
            yield Note(f"{_taken(entry)} Ask them to delete it.", TAKEN_UNNAMED, things[entry.subject], remains=True)


def name_orphaned_downloads(since: Since) -> Iterator[Note]:
    """Tell of downloads of datasets that have been deleted, since nothing says any more whose words those held."""
    if not since:
        return
    created = _creation_times(Version.objects.all())
    entries = AuditEntry.objects.filter(action="export", subject__contains="@", at__gte=min(since.values()))
    # Their folders are deleted or named with those of every version that is gone.
    exports = Job.objects.filter(kind="export").values_list("pk", "arguments")
    delivered = {pk for pk, arguments in exports if arguments.get("out")}
    for entry in entries.filter(details__has_key="dialogues").order_by("pk"):
        if not _existed(entry.subject, entry.at, created) and entry.details.get("job") not in delivered:
            doubt = "That dataset has been deleted, and may have held the old text."
            yield Note(f"{_taken(entry)} {doubt} Ask them to delete their copy.", TAKEN_UNNAMED, remains=True)


def _creation_times(versions: QuerySet[Version]) -> dict[str, datetime]:
    rows = versions.exclude(dataset=None).values_list("dataset__name", "number", "created_at")
    return {f"{name}@{number}": created_at for name, number, created_at in rows}


def _existed(reference: str, at: datetime, created: dict[str, datetime]) -> bool:
    """Whether the version so named at that time is among `created`. A deleted dataset's name can be taken again."""
    return reference in created and created[reference] <= at


def _taken(entry: AuditEntry) -> str:
    return f"{entry.actor or 'Someone on the command line'} took an export of {entry.subject} on {entry.at:%d %b %Y}."


def _read_study(job: Job, since: Since) -> bool:
    ended_at = job.ended_at or timezone.now()
    return any(since[name] <= ended_at for name in job.arguments.get("studies", ()) if name in since)


def discard_files(job: Job, reason: str) -> Iterator[Note]:
    """Delete a job's download and what it delivered to folders, and leave the reason in their place."""
    if job.file:
        job.file.delete(save=False)
        yield Note(f"The download of job {job.pk} is deleted.")
    for folder in list(job.folders.filter(checksums__isnull=False)):
        if clear_folder(folder, f"{HELD_EXPORT} {reason}"):
            yield Note(f"The export in {folder.path} is deleted.", "An export on the server is deleted.")
        else:
            yield _left(f"An export to {folder.path} was moved or changed, or is on another machine.")
    if "withdrawn" not in job.result:
        job.result |= {"withdrawn": True, "summary": f"{job.result.get('summary', '')} {reason}"}
    Job.objects.filter(pk=job.pk).update(file="", result=job.result)


def _imported_files(held: set[str]) -> Iterator[Note]:
    """They are the researcher's own, so they are named and not deleted."""
    for job in Job.objects.filter(kind="import").defer("log").order_by("pk"):
        if job.is_active and job.arguments.get("uploads"):
            yield Note(f"The import in job {job.pk} keeps its upload, unsearched, until it has ended.", remains=True)
        elif f"{job.result.get('name')}@{job.result.get('version')}" in held:
            for path in map(Path, job.arguments.get("paths", ())):
                if path.exists() and not (path / NOTICE_FILE).exists():
                    yield _left(f"The old text was imported from {path}.")


def _left(text: str) -> Note:
    unnamed = "Files on the server may hold the old text. A superuser can see which on this job's page."
    return Note(f"{text} Delete what is left of it.", unnamed, remains=True)
