"""Fill in the facts that pay rests on, for work that was stored without them."""

from datetime import timedelta
from decimal import Decimal
from uuid import uuid4

from django.db import migrations
from django.db.migrations.state import StateApps
from django.db.models import F, Sum

WITH_BASE = ("finished", "partner_left")
UNSETTLED = ("intended", "sending", "accepted", "in_doubt", "listed")


def mark_late_answers(apps: StateApps, schema_editor: object) -> None:
    Assignment = apps.get_model("crowd", "Assignment")
    lapsed = Assignment.objects.filter(outcome="timed_out")
    late = apps.get_model("collection", "LateAnswer").objects.values("seat__assignment")
    rated = apps.get_model("collection", "Rating").objects.filter(dialogue=None).values("assignment")
    credited = apps.get_model("crowd", "LedgerLine").objects.exclude(assignment__work="chat").values("assignment")
    for answered in (late, rated, credited):
        lapsed.filter(pk__in=answered).update(late="paid")


def mark_rejected_work(apps: StateApps, schema_editor: object) -> None:
    """The audit log says whom each rejection named. One that met an unsettled batch took back too little."""
    Assignment, LedgerLine = apps.get_model("crowd", "Assignment"), apps.get_model("crowd", "LedgerLine")
    verdicts = apps.get_model("crowd", "AuditEntry").objects.filter(action="verdict").order_by("pk")
    for uuid, details in dict(verdicts.values_list("subject", "details")).items():
        named = details.get("pay taken from", [])
        Assignment.objects.filter(seat__dialogue__uuid=uuid, participant__pseudonym__in=named).update(rejected=True)
    for person in apps.get_model("crowd", "Participant").objects.filter(assignments__rejected=True).distinct():
        if not person.payments.filter(batch__state__in=(*UNSETTLED, "cancelled")).exists():
            continue
        lines = LedgerLine.objects.filter(assignment__participant=person, assignment__rejected=True)
        for assignment, left in list(lines.values_list("assignment").annotate(Sum("cents"))):
            if left:
                LedgerLine.objects.create(assignment_id=assignment, item="reversal", key=uuid4().hex, cents=-left)


def mark_bonuses_that_covered_the_base(apps: StateApps, schema_editor: object) -> None:
    """With the base reward held back, the bonuses could have come to no more than the work beyond it."""
    LedgerLine, Payment = apps.get_model("crowd", "LedgerLine"), apps.get_model("crowd", "Payment")
    bonuses = Payment.objects.filter(batch__kind="bonus", participant__base_cents__gt=0)
    sent = bonuses.exclude(batch__state="cancelled").values_list("participant", "participant__base_cents")
    for person, base, cents in list(sent.annotate(Sum("cents"))):
        lines = LedgerLine.objects.filter(assignment__participant=person).exclude(item__in=["reversal", "restoral"])
        if cents > lines.aggregate(work=Sum("cents", default=0))["work"] - base:
            Payment.objects.filter(batch__kind="bonus", participant=person).update(covers_base=True)


def mark_shown_codes(apps: StateApps, schema_editor: object) -> None:
    """Those who left saw their own code, unless they saw the study's or had walked away."""
    for study in apps.get_model("crowd", "Study").objects.all():
        left = study.participants.exclude(ending="")
        left = left.exclude(ending="timed_out", ended_at__gte=F("arrived_at") + timedelta(days=1))
        if any(
            settings.get("recruiter", {}).get("code") for settings in study.revisions.values_list("settings", flat=True)
        ):
            left = left.exclude(exit__in=WITH_BASE)
        left.update(code_shown=True)


def credit_live_ratings(apps: StateApps, schema_editor: object) -> None:
    """A live evaluation showed its workers `per_rating`."""
    LedgerLine = apps.get_model("crowd", "LedgerLine")
    ratings = apps.get_model("collection", "Rating").objects.filter(assignment__work="debrief", rater__simulated=False)
    for assignment, settings in dict(ratings.values_list("assignment", "assignment__revision__settings")).items():
        if cents := int(Decimal(settings.get("pay", {}).get("per_rating", 0)) * 100):
            LedgerLine.objects.get_or_create(assignment_id=assignment, item="rating", key="", defaults={"cents": cents})
    apps.get_model("crowd", "Study").objects.update(committed_cents=None)


STEPS = [
    mark_late_answers,
    mark_rejected_work,
    mark_bonuses_that_covered_the_base,
    mark_shown_codes,
    credit_live_ratings,
]


class Migration(migrations.Migration):
    dependencies = [("crowd", "0002_pay_by_the_facts"), ("collection", "0001_initial")]
    operations = [migrations.RunPython(step, migrations.RunPython.noop) for step in STEPS]
