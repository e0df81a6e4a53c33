from collections import Counter
from random import Random

from modeling.networks.kv_net.canonical import Ontology, Token, Transcript
from modeling.networks.kv_net.lexicon import inverse_lexicon
from modeling.networks.kv_net.recipes import PAPER
from modeling.networks.kv_net.settings import KvSettings
from wozlab.dialogue.cells.composites import Composite
from wozlab.dialogue.conversation import ASSISTANT, DRIVER, Turn
from wozlab.dialogue.knowledge_base import KnowledgeBase

DAYS = Composite(name="day", headers=["monday", "tuesday"], template="{sky}, low of {low}")
ONTOLOGY = Ontology(values=("5pm", "40F", "60F"), composites=[DAYS])


def table(columns, *rows):
    return KnowledgeBase(columns=columns, rows=[dict(zip(columns, row, strict=True)) for row in rows])


CALENDAR = table(["event", "time", "party"], ["dinner", "8pm", "Ana"], ["dinner", "8pm", "Jo"], ["yoga", "1 pm", "-"])
WEATHER = table(
    ["city", "monday", "tuesday"],
    ["Reno", "rain, low of 40F", "rain, low of 50F"],
    ["Boise", "rain, low of 40F", "snow, low of 20F"],
)


def read(kb, question, answer, **settings):
    transcript = Transcript(kb, ONTOLOGY, KvSettings(**settings))
    transcript.add(Turn(role=DRIVER, text=question))
    return transcript.context(), transcript.add(Turn(role=ASSISTANT, text=answer))


def links(*arguments, **settings):
    return [(t.entry.row, t.entry.column, t.entry.part) for t in read(*arguments, **settings)[1] if t.entry]


def test_a_value_is_linked_under_any_spelling():
    assert links(CALENDAR, "When is yoga?", "At 1 P.M.") == [(2, "time", "")]


def test_a_repeated_subject_has_a_key_for_each_row_and_the_row_that_fits_is_linked():
    context, _ = read(CALENDAR, "Dinner with Jo?", "At 8pm.")
    assert len({entry.key for entry in context.entries}) == len(context.entries) == 8
    assert links(CALENDAR, "Dinner with Jo?", "At 8pm.") == [(1, "time", "")]


def test_a_value_in_several_cells_goes_to_the_named_subject_and_the_nearest_header():
    answer = "Rain on Tuesday, and as for Monday, rain."
    assert links(WEATHER, "How is Reno?", answer) == [(0, "tuesday", "sky"), (0, "monday", "sky")]
    assert links(WEATHER, "How is Boise?", "40 degrees.", **PAPER) == [(1, "monday", "low")]


def test_a_forecast_is_offered_only_once_its_city_has_been_named():
    context, _ = read(WEATHER, "How is Reno?", "In Boise, snow.")
    assert {entry.row for entry in context.entries if entry.part} == {0}
    assert len(read(WEATHER, "Hello", "Hello", **PAPER)[0].entries) == 8


def test_under_the_papers_settings_an_echoed_word_is_not_taken_for_another_citys_forecast():
    exchange = "Will it snow in Reno?", "It will not snow."
    assert links(WEATHER, *exchange, **PAPER) == []
    assert links(WEATHER, *exchange, **PAPER, literal_echoes=False) == [(1, "tuesday", "sky")]


def test_what_the_driver_said_stays_literal():
    assert links(CALENDAR, "Is yoga at 1pm?", "Yoga is at 1pm.") == [(2, "event", "")]
    assert links(CALENDAR, "Is yoga at 1pm?", "Yoga is at 1pm.", literal_echoes=False) == [
        (2, "event", ""),
        (2, "time", ""),
    ]


def test_the_inverse_lexicon_draws_spellings_as_often_as_people_wrote_them():
    replies = [read(KnowledgeBase(), "", text)[1] for text in ["5pm", "5pm", "5pm", "5 PM", "40 to 60F"]]
    lexicon, random = inverse_lexicon(replies, []), Random(0)
    drawn = Counter(lexicon.surface(replies[0][0], random) for _ in range(1000))
    assert drawn.keys() == {"5pm", "5 PM"} and 700 < drawn["5pm"] < 800
    assert lexicon.surface(replies[3][0], None) == "5pm"
    assert lexicon.surface(Token(replies[4][0].symbol, "40F"), random) == "40F"
