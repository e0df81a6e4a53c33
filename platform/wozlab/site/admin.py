"""Beat's tables in the admin, where wozlab's own timers cannot be deleted."""

from typing import Any

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest
from django_celery_beat import admin as beat_admin
from django_celery_beat.models import IntervalSchedule, PeriodicTask


class KeepsUpkeep(admin.ModelAdmin):
    """Beat makes them only when it starts. Until then, no lost job would be sent again and no payment retried."""

    task_field: str
    """The field of a periodic task by which it goes along with a row of this table."""

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        *deleted, protected = super().get_deleted_objects(objs, request)
        reached = PeriodicTask.objects.filter(**{f"{self.task_field}__in": [each.pk for each in objs]})
        needed = reached.filter(name__in=list(settings.CELERY_BEAT_SCHEDULE)).order_by("name")
        return *deleted, [*protected, *(f"wozlab's upkeep: {task.name}" for task in needed)]


class TaskAdmin(KeepsUpkeep, beat_admin.PeriodicTaskAdmin):
    task_field = "pk"


class IntervalAdmin(KeepsUpkeep, beat_admin.IntervalScheduleAdmin):
    task_field = "interval"


admin.site.unregister([PeriodicTask, IntervalSchedule])
admin.site.register(PeriodicTask, TaskAdmin)
admin.site.register(IntervalSchedule, IntervalAdmin)
