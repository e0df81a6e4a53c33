"""What is in use cannot be deleted in the admin, and the refusal names the user."""

from datetime import time

import pytest
from django.urls import reverse

from collection.models import Dataset
from modeling.schedules.timers import create_schedule
from tests.evaluation.replies import write_corpus
from tests.studies import open_study
from wozlab.jobs.queueing import enqueue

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
