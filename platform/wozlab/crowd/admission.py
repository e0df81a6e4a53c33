"""Letting people into a study. Capacity is checked before they read anything."""

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from wozlab.crowd.erased_ids import id_digest, with_id
from wozlab.crowd.models import Assignment, Participant, Study
from wozlab.crowd.models.participant import CODE_LETTERS
from wozlab.crowd.pay.budget import PLACE_HELD, reserve
from wozlab.crowd.pay.config import to_cents
from wozlab.crowd.recruiting.recruiter import Refused
from wozlab.crowd.studies import lock_study


@transaction.atomic
def admit(
    study_id: int,
    recruiter_id: str = "",
    role: str = "",
    simulated: bool = False,
    submission_id: str = "",
    status: str = "",
) -> Participant:
    study = lock_study(study_id)
    if known := find_known(study, recruiter_id, submission_id):
        return known
    if recruiter_id and study.participants.filter(erased_id_digest=id_digest(study.code_key, recruiter_id)).exists():
        raise Refused("erased")
    check_admits(study, role)
    if recruiter_id and with_id(Participant.objects.filter(blocked=True), recruiter_id).exists():
        raise Refused("blocked")
    if not simulated and _is_excluded(study, recruiter_id):
        raise Refused("excluded")
    if not simulated and not reserve(study):
        raise Refused("budget")
    return study.participants.create(
        recruiter_id=recruiter_id,
        submission_id=submission_id,
        status=status,
        base_cents=to_cents(study.config.pay.base),
        role=role,
        simulated=simulated,
    )


def find_known(study: Study, recruiter_id: str, submission_id: str) -> Participant | None:
    """Where there are submissions, someone resumes only with both of their ids."""
    known = study.participants.filter(recruiter_id=recruiter_id).first() if recruiter_id else None
    if known and known.submission_id != submission_id:
        raise Refused("repeat")
    if not known and _is_someones_code(study, recruiter_id):
        raise Refused("repeat")
    if not known and submission_id and study.participants.filter(submission_id=submission_id).exists():
        raise Refused("not_from_prolific")
    return known


def _is_someones_code(study: Study, recruiter_id: str) -> bool:
    """Someone without an id is paid under their code, so nobody else may take it as an id."""
    could_be = bool(recruiter_id) and set(recruiter_id) <= set(CODE_LETTERS)
    return could_be and study.participants.filter(recruiter_id="", code=recruiter_id).exists()


def _is_excluded(study: Study, recruiter_id: str) -> bool:
    if not recruiter_id or not study.config.exclude:
        return False
    there = with_id(Participant.objects.filter(study__name__in=study.config.exclude), recruiter_id)
    return there.filter(assignments__work__in=Assignment.TASKS).exists()


def check_admits(study: Study, role: str) -> None:
    if study.state != Study.State.OPEN:
        raise Refused(study.state)
    if not study.kind.has_room(study, role, _expected_roles(study)):
        raise Refused("full")


def _expected_roles(study: Study) -> list[str]:
    """The roles of those who were let in and have no work yet: they are reading or waiting."""
    waiting = Assignment.objects.filter(participant=OuterRef("pk"), outcome="", work=Assignment.Work.WAIT)
    reading = Q(instructed_at=None, arrived_at__gt=timezone.now() - PLACE_HELD)
    return list(study.participants.filter(reading | Exists(waiting), ending="").values_list("role", flat=True))
