from datetime import timedelta

import lxml.html
import pytest
from django.core import serializers
from django.utils import timezone

from collection.datasets.blanking import blank_dialogue
from collection.models import Dialogue, Entry, Flag, LateAnswer, Review, Turn
from collection.review.redactor import Redactor, likely_personal
from tests.collection.console.records import add_dialogue
from tests.collection.datasets.relayed import tables_holding
from tests.collection.review.test_verdicts import act
from wozlab.crowd.models.audit import AuditEntry
from wozlab.crowd.models.pay import LedgerLine
from wozlab.jobs.models import Job
from wozlab.jobs.queueing import cancel, recover
from wozlab.jobs.running import run_here, run_queued


def form_in(response, action):
    """The fields that a browser would send from the page's form with this button or address."""
    [form] = lxml.html.fromstring(response.text).xpath(
        "//form[contains(@action, $action) or .//button[starts-with(., $action)]]", action=action
    )
    fields = {}
    for name, value in form.form_values():
        fields.setdefault(name, []).append(value or "")
    return fields


def redact(client, dialogue, phrases, **changes):
    shown = act(client, dialogue, "redact", phrases=phrases)
    return act(client, dialogue, "redact", **form_in(shown, "Redact for good") | changes)


@pytest.mark.parametrize(
    ("phrases", "text", "expected"),
    [
        (["Al"], "Also, AL's here", "Also, [redacted]'s here"),
        (["Ann", "Ann Lee"], "ann\n lee and Ann", "[redacted] and [redacted]"),
        (["(555) 010.2"], "Call(555) 010.2, not 555 01012", "Call[redacted], not 555 01012"),
        (["田中"], "私は田中です", "私は[redacted]です"),
        (["redacted"], "[redacted] redacted", "[redacted] [redacted]"),
    ],
)
def test_whole_words_are_replaced(phrases, text, expected):
    assert Redactor(phrases).text(text) == expected


def test_addresses_and_telephone_numbers_are_proposed():
    texts = ["Mail ann@example.org.", "Or +1 (555) 010-2030, at 452 Main St by 10:30"]
    assert likely_personal(texts) == ["ann@example.org", "+1 (555) 010-2030"]


def test_no_row_keeps_what_was_redacted(admin_client, study):
    dialogue = add_dialogue(study, "I am Zora Quill", "Zora quill, it is 99 miles.", end_note="By Zora Quill")
    suggested = {"suggested": {"values": {"poi": "Zora Quill's"}}}
    dialogue.turns.filter(position=1).update(slots={"poi": "Zora", "address": "here"}, extra=suggested)
    LateAnswer.objects.create(seat=dialogue.seats.first(), draft={"text": "Hello, Zora Quill"})
    act(admin_client, dialogue, "correct", **{"value-1-0": "Quill"})
    act(admin_client, dialogue, "reject", reason="Zora Quill is rude")
    LedgerLine.objects.create(assignment=dialogue.turns.first().assignment, item="turn", cents=0, note="Zora Quill")
    redact(admin_client, dialogue, "zora quill\r\n\r\n99 miles")
    models = (Dialogue, Turn, Flag, Review, LateAnswer, AuditEntry, Job, LedgerLine)
    rows = [row for model in models for row in model.objects.all()]
    stored = serializers.serialize("json", rows).lower()
    assert [word for word in ("zora", "quill", "99 miles") if word in stored] == []
    assert [turn.text for turn in dialogue.turns.all()] == ["I am [redacted]", "[redacted], it is [redacted]."]
    assert dialogue.turns.last().extra["corrected"]["slots"] == {"poi": "[redacted]", "address": "here"}


def test_a_misspelt_phrase_or_an_open_dialogue_changes_nothing(admin_client, study):
    ended, unfinished = (add_dialogue(study, "I am Zora", state=state) for state in ("abandoned", "open"))
    refusal = act(admin_client, ended, "redact", phrases="Zora\nZara")
    assert "“Zara” is not in this dialogue" in refusal.text
    assert form_in(refusal, "Show what will go")["phrases"] == ["Zora\nZara"]
    assert "still being written" in act(admin_client, unfinished, "redact", phrases="Zora").text
    assert set(Turn.objects.values_list("text", flat=True)) == {"I am Zora"}


def test_a_frozen_dataset_loses_the_text_too(admin_client, study):
    dialogue = add_dialogue(study, "I am Zora", "Hello")
    run_here("freeze", "Freeze", {"studies": ["pilot"], "name": "cars"})
    redact(admin_client, dialogue, "Zora")
    run_queued(Job.objects.get(kind="redact").pk)
    assert [entry.conversation.turns[0].text for entry in Entry.objects.all()] == ["I am [redacted]"]


def test_what_will_go_is_shown_first_and_a_slot_that_only_shares_a_word_stays(admin_client, study):
    dialogue = add_dialogue(study, "I am Rose Hill, and I want a rose", "Yes, <b>")
    dialogue.turns.filter(position=1).update(slots={"type": "rose", "name": "Hill"})
    dialogue.scenario_json = {"domain": "navigation"}
    dialogue.save()
    shown = act(admin_client, dialogue, "redact", phrases="Rose Hill")
    assert "I am <del>Rose Hill</del>, and I want a rose" in shown.text and 'value="type: rose">' in shown.text
    assert dialogue.turns.first().text.startswith("I am Rose Hill") and not Job.objects.exists()
    act(admin_client, dialogue, "redact", **form_in(shown, "Redact for good"))
    assert dialogue.turns.last().slots == {"type": "rose", "name": "[redacted]"}


def test_a_slot_from_the_table_stays_unless_the_reviewer_ticks_it(admin_client, study):
    for ticked, expected in (({}, "rose"), ({"parts": "type: rose"}, "[redacted]")):
        dialogue = add_dialogue(study, "I am Rose Hill", "Hello")
        dialogue.scenario_json["kb"] = {"columns": ["type"], "rows": [{"type": "rose"}]}
        dialogue.save()
        dialogue.turns.filter(position=1).update(slots={"type": "rose"})
        redact(admin_client, dialogue, "Rose Hill", **ticked)
        assert dialogue.turns.last().slots == {"type": expected}


@pytest.mark.parametrize("change", ["redaction", "erasure"])
@pytest.mark.parametrize("action", ["correct", "reject"])
def test_a_form_that_was_opened_earlier_does_not_put_the_name_back(admin_client, study, change, action):
    dialogue = add_dialogue(study, "I am Zora", "Hello")
    dialogue.turns.filter(position=1).update(slots={"poi": "Zora"})
    act(admin_client, dialogue, "reject", reason="Zora is rude")
    stale = form_in(admin_client.get(f"/console/dialogues/{dialogue.uuid}/"), f"/{action}/")
    assert "Zora" in str(stale)
    redact(admin_client, dialogue, "Zora") if change == "redaction" else blank_dialogue(dialogue.pk, 0)
    assert "after you opened it, so nothing was saved" in act(admin_client, dialogue, action, **stale).text
    assert tables_holding("Zora") == set()


def test_the_purge_cannot_be_cancelled_and_is_tried_again_after_a_failure(admin_client, study):
    redact(admin_client, add_dialogue(study, "I am Zora"), "Zora")
    cancel(Job.objects.get())
    assert Job.objects.get().is_active
    Job.objects.update(state="failed", ended_at=timezone.now() - timedelta(hours=1))
    recover()
    assert Job.objects.get().state == "done"
