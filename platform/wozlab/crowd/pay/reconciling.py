"""Bringing a restored ledger up to date. Until then, its study pays nothing."""

from collections import Counter
from datetime import datetime
from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from wozlab.crowd.audit import record
from wozlab.crowd.models import Participant, Pulse, Study
from wozlab.crowd.models.pay import Batch
from wozlab.crowd.pay.accounts import Account, accounts_of
from wozlab.crowd.pay.batches import check_settled, move
from wozlab.crowd.pay.config import from_cents
from wozlab.crowd.pay.receipts import Receipt
from wozlab.crowd.pay.records import SHOWN_WITHIN, read_records, record_bonuses
from wozlab.crowd.recruiting.syncing import sync
from wozlab.crowd.recruiting.table import recruiter_of
from wozlab.crowd.studies import lock_study
from wozlab.dialogue.errors import InputError

RESTORE = "restore"
"""The name of the Pulse that a restore writes together with the rows."""


def unreconciled_since(study: Study) -> datetime | None:
    """The time of a restore after which this study's ledger may lack payments."""
    restore = Pulse.objects.filter(service=RESTORE).first()
    if not restore or Study.objects.filter(pk=study.pk, reconciled_at__gte=restore.at).exists():
        return None
    if not _real_people(study).filter(arrived_at__lte=restore.at).exists():
        return None
    return restore.at if any(revision.config.pay.pays for revision in study.revisions.defer("pinned")) else None


def check_reconciled(study: Study) -> None:
    if not (restored_at := unreconciled_since(study)):
        return
    remedy = f"Reconcile it on the Pay tab, or with `wozlab study reconcile {study.name}`."
    if recruiter_of(study).api():
        remedy += f" Otherwise that happens by itself after {restored_at + SHOWN_WITHIN:%H:%M} UTC."
    raise InputError(f"The ledger was restored from a backup, and may lack payments made since. {remedy}")


def check_unreconciled(study: Study) -> None:
    if not unreconciled_since(study):
        raise InputError(f"The ledger of {study.name} is up to date. Only a restore calls for reconciling.")


@transaction.atomic
def _call_off_waiting(study: Study) -> datetime | None:
    """Cancel what a restored ledger was about to send, which may have gone out since. Returns the restore's time."""
    lock_study(study.pk)
    if restored_at := unreconciled_since(study):
        for batch in study.batches.filter(state=Batch.State.INTENDED):
            move(batch, [Batch.State.INTENDED], Batch.State.CANCELLED, note="Not sent, because it came from a backup.")
    return restored_at


def reconcile_when_due(study: Study) -> None:
    """Prolific's records are whole only once a bonus that was sent just before the restore has had time to show."""
    restored_at = _call_off_waiting(study)
    if restored_at and recruiter_of(study).api() and timezone.now() >= restored_at + SHOWN_WITHIN:
        reconcile(study)


def reconcile(study: Study, receipts: list[Receipt] | None = None, user: Any = None) -> None:
    """Go by Prolific's records or, where there is no way to ask, by the owner's `receipts` for the whole study."""
    _call_off_waiting(study)
    if api := recruiter_of(study).api():
        sync(study)
        read_records(study, api, _real_people(study))
    with transaction.atomic():
        lock_study(study.pk)
        if not unreconciled_since(study):
            return
        if not api:
            check_settled(study)
            _record_receipts(study, receipts or [], user)
        Study.objects.filter(pk=study.pk).update(reconciled_at=timezone.now())
        record(user, "ledger reconciled", study, {"with": "Prolific's records" if api else "an owner's word"})


def _real_people(study: Study) -> QuerySet[Participant]:
    return study.participants.filter(simulated=False)


def _record_receipts(study: Study, receipts: list[Receipt], user: Any) -> None:
    if not receipts:
        return
    # The code counts even if it had not been shown by the time of the backup.
    accounts = {
        account.participant.recruiter_id or account.participant.code: account
        for account in accounts_of(_real_people(study).filter(erased_at=None))
    }
    if unknown := [f"line {each.line} ({each.payee})" for each in receipts if each.payee not in accounts]:
        remedy = "Correct the ids. Remove headings, totals, and people who joined after the backup or were erased."
        raise InputError(f"Nobody here has the id in {', '.join(unknown)}. {remedy}")
    listed: Counter[str] = Counter()
    for each in receipts:
        if each.cents is None and not accounts[each.payee].participant.submission_id:
            raise InputError(f"Line {each.line} has no amount. Write the id, a comma and the amount.")
        listed[each.payee] += each.cents or 0
    totals = {account.participant.pk: _bonuses(account, payee, listed[payee]) for payee, account in accounts.items()}
    approved = [accounts[each.payee].participant.pk for each in receipts if each.cents is None]
    study.participants.filter(pk__in=approved).update(status=Participant.Status.APPROVED)
    record_bonuses(study, totals, f"Paid after the backup, by the word of {user or 'the command line'}.", user)


def _bonuses(account: Account, payee: str, listed: int) -> int:
    """The part of someone's listed amounts that the ledger does not hold as an approval."""
    # Prolific's approvals are listed without an amount.
    approval = 0 if account.participant.submission_id else account.paid - account.bonus_paid
    if listed - approval < account.bonus_paid:
        amounts = f"{from_cents(listed)}, but the ledger already has {from_cents(account.bonus_paid + approval)}"
        raise InputError(f"The lines for {payee} come to {amounts}. Give every payment since the study began.")
    return listed - approval
