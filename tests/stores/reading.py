"""What a user would see of a store. As a script, it prints that for WOZLAB_HOME."""

import json
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path

import django

from tests.server import Server


def installation(folder):
    """Embedded, and not serving."""
    site = Server(folder)
    site.env.pop("DATABASE_URL", None)
    site.env.pop("REDIS_URL", None)
    return site


def facts(site):
    # Any command upgrades the database.
    site.run("study", "list")
    return json.loads(run_module(site, "tests.stores.reading"))


def run_module(site, name):
    return subprocess.check_output([sys.executable, "-m", name], env=site.env, cwd=Path(__file__).parents[2])


def read_money():
    from wozlab.crowd.models import Batch, Participant
    from wozlab.crowd.pay.accounts import accounts_of

    accounts = accounts_of(Participant.objects.filter(simulated=False).exclude(recruiter_id=""))
    return {
        "accounts": {a.participant.recruiter_id: [a.earned, a.paid, a.in_doubt, a.owed] for a in accounts},
        "batches": [
            [b.kind, b.state, [p.cents for p in b.payments.order_by("pk")]] for b in Batch.objects.order_by("pk")
        ],
    }


def read_pages():
    """The status of the console's page for each thing that is stored."""
    from django.conf import settings
    from django.contrib.auth.models import User
    from django.test import Client

    from collection.models import Dataset, Dialogue
    from modeling.models import Run, Schedule, Score
    from wozlab.crowd.models import Study

    if not (researcher := User.objects.first()):
        return {}
    settings.ALLOWED_HOSTS.append("testserver")
    client = Client()
    client.force_login(researcher)
    tabs = ("", "pay/", "workers/", "recruiting/", "settings/")
    paths = [
        *(f"studies/{study.name}/{tab}" for study in Study.objects.all() for tab in tabs),
        *(f"dialogues/{each.uuid}/" for each in Dialogue.objects.filter(study__name__in=["panel", "listed", "rated"])),
        *(f"datasets/{dataset.name}/" for dataset in Dataset.objects.all()),
        *(f"runs/{run.system.name}/" for run in Run.objects.all()),
        *(f"leaderboard/scores/{score.pk}/" for score in Score.objects.all()),
        *(f"schedules/{schedule.name}/" for schedule in Schedule.objects.all()),
        *("leaderboard/", "jobs/", "audit/"),
    ]
    return {path: client.get(f"/console/{path}").status_code for path in paths}


def read():
    from collection.datasets.versions import find_version
    from collection.models import Rating, Turn
    from modeling import systems
    from modeling.models import Schedule, Score
    from modeling.warm import warm
    from wozlab.crowd.models import LedgerLine, Study

    plants, errands = (list(find_version(name).conversations("train")) for name in ("plants", "errands"))
    (tags,) = warm(systems.find_live("kabem", "tag")).tag([errands[0].turns])
    return {
        "studies": {s.name: [s.config.kind, asdict(s.progress())["complete"]] for s in Study.objects.all()},
        "turns": list(Turn.objects.order_by("pk").values_list("role", "text", "slots", "provenance")),
        "ratings": list(Rating.objects.order_by("pk").values_list("system", "criterion", "score")),
        "ledger": list(LedgerLine.objects.order_by("pk").values_list("item", "cents")),
        "scores": list(Score.objects.values_list("signature", "measures")),
        "schedules": [
            [s.name, s.timer.description, [each.name for each in s.systems.all()]] for s in Schedule.objects.all()
        ],
        **read_money(),
        "pages": read_pages(),
        "dataset": [[c.id, c.kb.rows, [turn.text for turn in c.turns]] for c in plants],
        "replies": [
            systems.reply(run, [], plants[0].turns[:1], plants[0].kb).text for run in ("kv-net", "row-pointer")
        ],
        "tags": [[turn.acts, [[s.slot, s.start, s.end] for s in turn.spans]] for turn in tags],
    }


if __name__ == "__main__":
    django.setup()
    print(json.dumps(read()))
