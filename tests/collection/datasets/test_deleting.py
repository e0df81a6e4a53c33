"""What is in use cannot be deleted in the admin, and the refusal names the user."""

from datetime import time

import pytest
from django.urls import reverse
from django_celery_beat.models import IntervalSchedule, PeriodicTask

from collection.models import Dataset
from modeling.schedules.timers import create_schedule
from tests.evaluation.replies import write_corpus
from tests.studies import open_study
from wozlab.jobs.queueing import enqueue

SWEEP = "wozlab.jobs.tasks.sweep"
USERS = {
    "Study: rated": lambda cars, user: open_study(name="rated", kind="static-eval", dataset="cars", dialogues=1),
    "Study: again": lambda cars, user: open_study(name="again", kind="relay", second_replies={"dataset": "cars@1"}),
    "Schedule: nightly": lambda cars, user: create_schedule("nightly", [], "night", time(2), user, dataset=cars),
    "Score on cars": lambda cars, user: enqueue("score", "Score on cars", {"dataset": "cars@1"}),
}


@pytest.mark.parametrize("user", USERS)
def test_a_dataset_that_is_in_use_stays_and_another_can_go(run, tmp_path, admin_client, admin_user, user):
    for name in ("cars", "car"):
        run("import", name=name, format="jsonl", paths=[str(write_corpus(tmp_path))])
    cars, car = Dataset.objects.order_by("pk")
    USERS[user](cars, admin_user)
    chosen = {"action": "delete_selected", "_selected_action": [cars.pk], "post": "yes"}
    assert user in admin_client.post(reverse("admin:collection_dataset_changelist"), chosen).text
    assert user in admin_client.post(reverse("admin:collection_dataset_delete", args=[cars.pk]), {"post": "yes"}).text
    admin_client.post(reverse("admin:collection_dataset_delete", args=[car.pk]), {"post": "yes"})
    assert list(Dataset.objects.all()) == [cars]


def test_a_schedules_timer_stays(run, tmp_path, admin_client, admin_user):
    run("import", name="cars", format="jsonl", paths=[str(write_corpus(tmp_path))])
    schedule = USERS["Schedule: nightly"](Dataset.objects.get(), admin_user)
    path = reverse("admin:django_celery_beat_periodictask_delete", args=[schedule.timer_id])
    assert "Schedule: nightly" in admin_client.post(path, {"post": "yes"}).text
    schedule.refresh_from_db()


def test_the_timers_of_wozlabs_upkeep_stay_and_another_can_go(admin_client):
    interval = IntervalSchedule.objects.create(every=10, period="seconds")
    sweep, mine = (PeriodicTask.objects.create(name=name, interval=interval) for name in (SWEEP, "mine"))

    def delete(row):
        path = reverse(f"admin:django_celery_beat_{row._meta.model_name}_delete", args=[row.pk])
        return admin_client.post(path, {"post": "yes"}).text

    assert f"upkeep: {SWEEP}" in delete(sweep) and f"upkeep: {SWEEP}" in delete(interval)
    delete(mine)
    assert list(PeriodicTask.objects.all()) == [sweep]
