import socket
from pathlib import Path

from django.db import migrations
from django.db.migrations.state import StateApps


def record_earlier_folders(apps: StateApps, schema_editor: object) -> None:
    Job, Folder = apps.get_model("jobs", "Job"), apps.get_model("jobs", "Folder")
    machine = socket.gethostname()
    for job in Job.objects.filter(kind="export").order_by("pk"):
        if not (out := job.arguments.get("out")):
            continue
        if job.state != "done":
            for aside in Path(out).glob(".export-*"):
                Folder.objects.create(job=job, machine=machine, path=str(aside))
        elif "withdrawn" not in job.result:
            path, written = str(Path(out).resolve()), job.result["checksums"]
            for earlier in Folder.objects.filter(path=path):
                earlier.checksums = {name: value for name, value in earlier.checksums.items() if name not in written}
                earlier.save() if earlier.checksums else earlier.delete()
            Folder.objects.create(job=job, machine=machine, path=path, checksums=written)


def keep_names_for_superusers(apps: StateApps, schema_editor: object) -> None:
    """These summaries name datasets and runs whether or not they are shared."""
    Job = apps.get_model("jobs", "Job")
    for job in Job.objects.filter(kind__in=["redact", "erase"], state="done", started_by__is_superuser=False):
        summary = "Done. A superuser can see on this page what was replaced, and what remains."
        job.result |= {"summary": summary, "whole_summary": job.result.get("summary", "")}
        job.save(update_fields=["result"])


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_folders")]

    operations = [
        migrations.RunPython(record_earlier_folders, migrations.RunPython.noop),
        migrations.RunPython(keep_names_for_superusers, migrations.RunPython.noop),
    ]
