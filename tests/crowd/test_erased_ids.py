import pytest

from collection.review.blocking import set_blocked
from tests.crowd.earners import PAY, figures, pay_lists
from tests.relays import open_relay, start
from tests.studies import Worker
from wozlab.jobs.running import run_here

pytestmark = pytest.mark.django_db


@pytest.fixture
def worker():
    worker = start(open_relay(pay=PAY), worker_id="panel-4711").write()
    worker.act("stop")
    return worker.participant


def erase(person):
    assert not run_here("erase", "", {"pseudonyms": [person.pseudonym], "unpaid": True}).error
    person.refresh_from_db()


def test_an_erased_id_cannot_rejoin_its_study_or_one_that_excludes_it_but_can_join_another(worker, admin_client):
    assert "keyed hash" in admin_client.get(f"/console/workers/{worker}/erase/").text
    erase(worker), erase(worker)
    assert not worker.recruiter_id and worker.erased_id_digest
    assert "has been erased" in Worker(worker.study, "panel-4711").arrival.text
    assert not Worker(open_relay(exclude=[worker.study.name]), "panel-4711").link
    assert Worker(worker.study, "panel-4712").link and Worker(open_relay(), "panel-4711").link


def test_someone_who_was_blocked_stays_out_of_every_study_after_erasure_and_a_new_secret_key(worker, settings):
    set_blocked(worker, None, True), erase(worker)
    settings.SECRET_KEY = "that of the installation which a backup was restored to"
    assert "cannot join" in Worker(open_relay(), "panel-4711").arrival.text


def test_someone_erased_unpaid_is_in_no_list_and_is_never_recorded_as_paid(worker, admin_client):
    erase(worker)
    assert not pay_lists(worker.study) and figures(worker) == (100, 0, 0, 100)
    assert "erased, so cannot be paid" in admin_client.get(f"/console/studies/{worker.study.name}/pay/").text
