from django.db import migrations
from django.db.migrations.state import StateApps
from django.db.models import Q


def mark_changed_dialogues(apps: StateApps, schema_editor: object) -> None:
    """An erased dialogue loses its acceptance. Pages that were opened before an erasure or a redaction are stale."""
    Review, Turn = apps.get_model("collection", "Review"), apps.get_model("collection", "Turn")
    erased = Q(dialogue__end_reason="erased")
    Review.objects.filter(erased, verdict="accepted").update(verdict="", reviewer="", judged_at=None)
    redacted = Turn.objects.filter(extra__has_key="redacted").values("dialogue")
    Review.objects.filter(erased | Q(dialogue__in=redacted)).update(edition=1)


class Migration(migrations.Migration):
    dependencies = [("collection", "0003_outages")]

    operations = [migrations.RunPython(mark_changed_dialogues, migrations.RunPython.noop)]
