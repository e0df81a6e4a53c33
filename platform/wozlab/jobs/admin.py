from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from wozlab.jobs.models import Job
from wozlab.jobs.stored_files import discard_unowned_files, discard_uploads


@admin.register(Job)
class JobAdmin(admin.ModelAdmin):
    list_display = ["title", "state", "queue", "attempt", "started_by", "created_at"]
    list_filter = ["state", "kind"]
    readonly_fields = [field.name for field in Job._meta.fields]

    def has_add_permission(self, request: object) -> bool:
        return False

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        *deleted, protected = super().get_deleted_objects(objs, request)
        owed = [job for job in objs if job.is_active or (job.must_finish and job.state != Job.State.DONE)]
        return *deleted, [*protected, *(f"The work of job {job.pk}, which has not been done" for job in owed)]

    def delete_model(self, request: HttpRequest, obj: Job) -> None:
        self.delete_queryset(request, Job.objects.filter(pk=obj.pk))

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Job]) -> None:
        discard_uploads()
        queryset.delete()
        discard_unowned_files()
