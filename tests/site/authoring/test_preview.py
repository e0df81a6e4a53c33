import pytest
from django.apps import apps
from django.utils.html import escape

from collection.config import domains_of
from tests.studies import Worker, open_study
from wozlab.dialogue.sampling import generate_scenario
from wozlab.site.authoring.stand_in import steps_of


def rows():
    return {model: model.objects.count() for model in apps.get_models()}


@pytest.mark.parametrize(
    ("settings", "steps"),
    [
        ({"kind": "live", "questionnaire": [{"text": "How was it?"}]}, "driver assistant debrief questionnaire"),
        ({"kind": "relay"}, "driver assistant"),
        ({"kind": "relay", "second_replies": {"dataset": "cars"}}, "assistant"),
        ({"kind": "live-eval", "systems": ["rule-based"], "domains": ["weather"]}, "driver debrief"),
        ({"kind": "static-eval", "dialogues": 4}, "rating"),
    ],
)
def test_every_page_of_every_kind_is_shown_and_nothing_is_stored(admin_client, cars, settings, steps):
    study = open_study(name="pilot", **settings)
    assert list(steps_of(study)) == ["consent", "instructions", *steps.split()]
    before = rows()
    for step in steps_of(study):
        page = admin_client.get(f"/console/studies/pilot/preview/{step}/").text
        assert "nothing is stored" in page and "<form" in page and page.count(" src=") == 1
        assert 'blocking="render" src=' in page.partition("</head>")[0]
    assert rows() == before


def test_the_questionnaires_and_the_debriefing_are_shown_and_nothing_is_stored(admin_client):
    asked = {"questionnaire_before": [{"text": "Your age?"}], "questionnaire_after_chat": "sus"}
    study = open_study(name="pilot", debriefing="It was a ruse.", **asked)
    steps, before = list(steps_of(study)), rows()
    assert steps[:3] == ["consent", "before", "instructions"] and steps[-1] == "debriefing"
    for step, words in {"before": "Your age?", "debrief": "very cumbersome", "debriefing": "a ruse"}.items():
        assert words in admin_client.get(f"/console/studies/pilot/preview/{step}/").text
    assert rows() == before


def test_the_preview_shows_the_studys_own_scenario_even_while_it_is_played(admin_client):
    study = open_study(name="pilot", kind="relay", domains=["navigation"], dialogues=1, seed=4)
    worker = Worker(study).start()
    scenario = generate_scenario(domains_of(study.revision)["navigation"], 4, 0)
    assert escape(scenario.task.text) in worker.page()
    assert scenario.task.text in admin_client.get("/console/studies/pilot/preview/driver/").text
    assert scenario.kb.rows[0]["address"] in admin_client.get("/console/studies/pilot/preview/assistant/").text


def test_a_reviewer_may_preview_without_learning_the_link_and_a_stranger_may_not(client, researcher):
    study = open_study(name="pilot")
    assert client.get("/console/studies/pilot/preview/").status_code == 404
    study.reviewers.add(researcher)
    response = client.get("/console/studies/pilot/preview/")
    assert response.status_code == 200 and study.key not in response.text
