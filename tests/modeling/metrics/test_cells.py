import pytest

from modeling.metrics.entities import entities_of
from modeling.metrics.scoring import score_replies
from tests.dialogue.labelled import domain_named
from wozlab.dialogue.conversation import Conversation, Turn
from wozlab.dialogue.knowledge_base import KnowledgeBase
from wozlab.dialogue.scenario import Scenario


def table(columns, *rows):
    return KnowledgeBase(columns=columns, rows=[dict(zip(columns, row, strict=True)) for row in rows])


HOTELS = table(
    ["name", "parking", "internet", "price"],
    ["acorn guest house", "yes", "yes", "12,50 €"],
    ["gonville hotel", "no", "yes", "2740 €"],
    ["lark inn", "no", "yes", "2740 $"],
)
MUSEUMS = table(
    ["museum", "friday", "saturday"],
    ["Toy Attic", "open from 9am to 5pm, tickets £4", "open from 10am to 4pm, tickets £9"],
    ["Map Room", "open from 8am to 6pm, tickets £12", "open from 11am to 8pm, tickets £6.50"],
)
MENUS = table(
    ["cafe", "lunch", "dinner"],
    ["Fig", "soup of leek, pie of pork", "soup of kale, pie of fish"],
    ["Oven", "soup of pea, pie of beef", "soup of corn, pie of duck"],
)


def scored(kb, asked, reference, reply, protocol="paper", domains=()):
    turns = [Turn(role="driver", text=asked), Turn(role="assistant", text=reference)]
    chats = [Conversation(id="1", domain="own", scenario=Scenario(domain="own", kb=kb), turns=turns)]
    extra = {"domains": {domain.name: domain.model_dump() for domain in domains}}
    return score_replies(chats, [[reply]], protocol, entities_of(chats, extra))


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(
    ("reply", "f1", "ungrounded"),
    [("Toy Attic opens at 9 am.", 100, 0), ("Toy Attic opens at 10am.", 50, 0), ("Toy Attic costs £5.", 50, 100)],
)
def test_each_part_of_a_users_composite_is_an_entity(declared, reply, f1, ungrounded):
    domains = [domain_named("museums")] if declared else []
    found = scored(MUSEUMS, "When does it open on Friday?", "Toy Attic opens at 9am.", reply, domains=domains)
    assert (found.entity_f1, found.ungrounded) == (f1, ungrounded)


@pytest.mark.parametrize("declared", [True, False])
@pytest.mark.parametrize(("day", "f1"), [("Friday", 100), ("Saturday", 200 / 3)])
def test_the_header_of_a_composite_is_an_entity(declared, day, f1):
    domains = [domain_named("museums")] if declared else []
    reference, reply = (f"Toy Attic opens at 9am on {each}." for each in ("Friday", day))
    found = scored(MUSEUMS, "When does it open?", reference, reply, domains=domains)
    assert (found.entity_f1, found.ungrounded) == (pytest.approx(f1), 0)


def test_a_forecast_for_the_wrong_day_is_wrong_without_a_list_of_entities():
    week = table(
        ["city", "monday", "friday"], ["Reno", "rain, low of 50F, high of 60F", "dry, low of 70F, high of 80F"]
    )
    assert scored(week, "When?", "Reno has rain on Monday.", "Reno has rain on Friday.").entity_f1 < 100


@pytest.mark.parametrize("column", ["wifi", "Wi-Fi"])
@pytest.mark.parametrize(("reply", "f1"), [("Elm has Wi-Fi.", 100), ("Elm has WiFi.", 100), ("Elm has no Wi‑Fi.", 50)])
def test_a_yes_no_column_is_named_with_or_without_its_hyphen(column, reply, f1):
    inns = table(["inn", column], ["Elm", "yes"], ["Oak", "no"])
    assert scored(inns, "And Elm?", "Elm has wifi.", reply).entity_f1 == f1


@pytest.mark.parametrize(("cell", "said"), [("5 km", "5 miles"), ("20 °C", "20 °F")])
def test_a_unit_of_the_in_car_corpus_is_as_wrong_as_any_other(cell, said):
    found = scored(table(["trail", "size"], ["Ridge", cell]), "Ridge?", f"It is {cell}.", f"It is {said}.")
    assert (found.entity_f1, found.ungrounded) == (0, 100)


def test_a_composite_of_words_is_divided_even_where_a_reply_quotes_it_whole():
    assert scored(MENUS, "Lunch?", "Fig has leek and pork.", "Fig: soup of leek, pie of pork").entity_f1 == 100
    assert scored(MENUS, "Lunch?", "Fig has leek.", "Fig has kale.").entity_f1 == 50


@pytest.mark.parametrize(
    ("reply", "f1"),
    [
        ("acorn guest house does not have parking", 50),
        ("acorn guest house does n't have parking .", 50),
        ("acorn guest house doesn ' t have parking .", 50),
        ("acorn guest house doesn t have parking", 50),
        ("do n't worry about parking at acorn guest house .", 100),
        ("yes, acorn guest house has parking", 100),
        ("no problem, you can park at acorn guest house", 100),
        ("Yes, it does.", 200 / 3),
        ("No.", 0),
        ("acorn guest house has internet", 50),
        ("gonville hotel has parking", 0),
    ],
)
def test_a_yes_no_column_is_read_by_polarity(reply, f1):
    found = scored(HOTELS, "Does acorn guest house have parking?", "acorn guest house has free parking", reply)
    assert found.entity_f1 == pytest.approx(f1)


@pytest.mark.parametrize(("reply", "ungrounded"), [("It has internet.", 0), ("It has no internet.", 100)])
def test_a_polarity_that_no_row_has_is_ungrounded(reply, ungrounded):
    assert scored(HOTELS, "Tell me about lark inn.", "It has internet.", reply).ungrounded == ungrounded


@pytest.mark.parametrize(
    ("reference", "reply", "f1", "ungrounded"),
    [
        ("12,50 €", "12,50 $", 0, 100),
        ("12,50 €", "**12,50** $", 0, 100),
        ("12,50 €", "12.50 US dollars", 0, 100),
        ("12,50 €", "€12.50", 100, 0),
        ("12,50 €", "12.5 euros", 100, 0),
        ("12,50 €", "12,50", 100, 0),
        ("12,50 €", "12,50 minutes", 0, 0),
        ("2740 €", "2,740 €", 100, 0),
        ("2740 €", "$2,740", 0, 0),
    ],
)
def test_an_amount_is_read_by_value_and_unit(reference, reply, f1, ungrounded):
    found = scored(HOTELS, "How much?", f"It is {reference}.", f"It is {reply}.")
    assert (found.entity_f1, found.ungrounded) == (f1, ungrounded)


@pytest.mark.parametrize("protocol", ["glmp", "unifiedskg"])
def test_the_published_protocols_keep_their_reading(protocol):
    assert scored(HOTELS, "Parking?", "lark inn has parking", "lark inn lacks parking", protocol).entity_f1 == 100
    assert scored(MUSEUMS, "When?", "Toy Attic opens at 9am", "Toy Attic opens at 10am", protocol).entity_f1 == 100


def test_the_signature_names_the_cells_only_where_there_are_such():
    plain = table(["event", "time"], ["dinner", "7pm"], ["lunch", "1pm"])
    assert "+cells-" in scored(HOTELS, "a", "b", "c").signature
    assert "+cells-" not in scored(plain, "a", "b", "c").signature


@pytest.mark.parametrize(
    ("cell", "said", "f1"), [("5pm", "17:00", 100), ("17:00", "5 p.m.", 100), ("5pm", "05:00", 0), ("5pm", "09:00", 0)]
)
def test_a_time_is_the_same_on_either_clock(cell, said, f1):
    shops = table(["shop", "closes"], ["Elm", cell], ["Oak", "9am"])
    assert scored(shops, "When does Elm close?", f"At {cell} today.", f"At {said} today.").entity_f1 == f1
