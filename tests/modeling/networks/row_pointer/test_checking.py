import pytest

from modeling.networks.row_pointer.advice import advice_for
from modeling.networks.row_pointer.checking import Check
from modeling.networks.row_pointer.phrases import DO_NOT_KNOW
from wozlab.dialogue.conversation import ASSISTANT, DRIVER, Turn
from wozlab.dialogue.domain_files import BUILT_IN, load_domain
from wozlab.dialogue.knowledge_base import KnowledgeBase

DAYS = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
SKIES = ["rain", "windy", "windy", "hail", "dry", "cloudy", "snow"]
WEEK = {day: f"{sky}, low of 20F, high of {30 + 10 * n}F" for n, (day, sky) in enumerate(zip(DAYS, SKIES, strict=True))}
FORECAST = KnowledgeBase(
    columns=["location", *DAYS], rows=[{"location": city} | WEEK for city in ("Boston", "downtown Chicago")]
)
COLUMNS = ["poi", "poi_type", "address", "distance", "traffic_info"]
STATIONS = [
    ["Redline", "gas station", "603 Redwood Dr", "1 miles", "heavy traffic"],
    ["Westway Oil", "gas station", "237 Quarry Rd", "4 miles", "no traffic"],
]
PLACES = KnowledgeBase(columns=COLUMNS, rows=[dict(zip(COLUMNS, row, strict=True)) for row in STATIONS])
SNOW, CALM = "Will it snow in Boston this weekend?", "Find the nearest gas station and avoid heavy traffic."


def check_of(kb, *texts, rare_words=()):
    history = [Turn(role=(DRIVER, ASSISTANT)[number % 2], text=text) for number, text in enumerate(texts)]
    advice = advice_for([load_domain(name) for name in BUILT_IN], history, kb)
    return Check(advice, kb, history, rare_words)


@pytest.mark.parametrize(
    ("kb", "asked", "right", "wrong"),
    [
        (FORECAST, SNOW, "It will snow on Sunday.", "It will not snow this weekend."),
        (FORECAST, SNOW, "Yes, this weekend it will be snowing on Sunday.", "It will snow on Saturday and Sunday."),
        (FORECAST, SNOW, "Cloudy on Saturday, and snow on Sunday.", "It will be cloudy on Saturday."),
        (FORECAST, SNOW, "Yes, there will be snow.", "No, it will snow on Sunday."),
        (FORECAST, "Will it rain in Boston tomorrow?", "It will not rain tomorrow.", "It will rain today."),
        (FORECAST, "Will it rain in Reno today?", "Sorry, I don't know Reno.", "It will not rain in Reno."),
        (FORECAST, "How cold is Reno today?", "Sorry, I don't know Reno.", "Sorry. It will be 20F in Reno."),
        (FORECAST, "How cold is Boston today?", "The low is 20F, the high is 30F.", "The low is 30F, the high is 20F."),
        (FORECAST, "When is it windy in Boston this week?", "Windy on Tuesday and Wednesday.", "Windy on Tuesday."),
        (FORECAST, "Highest temperature in Boston this weekend?", "90F on Sunday.", "80F on Saturday."),
        (PLACES, CALM, "Westway Oil is 4 miles away.", "Redline is 1 miles away."),
        (PLACES, CALM, "Westway Oil has no traffic.", "Westway Oil is at 603 Redwood Dr."),
        (PLACES, CALM, "Go to Westway Oil.", "Sorry, I can't find any gas station nearby."),
        (PLACES, CALM, "There is Westway Oil.", "There is no Redline nearby."),
        (PLACES, "Where can I get gas?", "Redline is near. Shall we go?", "Redline is near."),
        (PLACES, "The address of Redline?", "It is at 603 Redwood Dr.", "Redline is near. Shall we go?"),
        (PLACES, "Find a hospital.", "Sorry, there is no hospital.", "Redline is 1 miles away."),
        (KnowledgeBase(), "Remind me of dinner on Friday at 7pm.", "Dinner, Friday, 7pm.", "Dinner is set for 7pm."),
    ],
)
def test_a_true_answer_passes_and_a_false_or_partial_one_does_not(kb, asked, right, wrong):
    check = check_of(kb, asked)
    assert check.passes(right)
    assert not check.passes(wrong)


def test_not_knowing_passes_only_where_no_column_was_asked_for():
    assert check_of(PLACES, "Is Redline open?").passes(DO_NOT_KNOW)
    assert not check_of(PLACES, "Tell me about Redline.", rare_words=["about"]).passes(DO_NOT_KNOW)
    assert not check_of(PLACES, "How far is Redline?").passes(DO_NOT_KNOW)
    assert not check_of(FORECAST, "Is Boston getting hail on Friday?", rare_words=["getting"]).passes(DO_NOT_KNOW)
    assert check_of(FORECAST, "Is Reno getting hail on Friday?", rare_words=["getting"]).passes(DO_NOT_KNOW)


def test_what_was_told_need_not_be_told_again_unless_it_is_asked_again():
    before = ("The address of the nearest gas station?", "Redline is at 603 Redwood Dr.")
    assert check_of(PLACES, *before, "Avoid heavy traffic.").passes("Then Westway Oil, at 237 Quarry Rd.")
    assert not check_of(PLACES, *before, "What was the address?").passes("Drive carefully!")
    assert check_of(PLACES, *before, "Go to Redline, whatever the traffic.").passes("Drive carefully!")


def test_a_place_that_the_rules_overlook_may_be_refused():
    turns = ("Find a gas station.", "Redline is 1 miles away.", "What is the address of Burger Barn?")
    assert check_of(PLACES, *turns, rare_words=["Barn"]).passes("Sorry, I can't find any Burger Barn nearby.")
    known = check_of(PLACES, "Any gas, whatever the traffic.", rare_words=["whatever"])
    assert not known.passes("Sorry, I can't find any whatever nearby.")


def test_a_refusal_of_the_rules_is_not_forced_when_the_table_has_a_longer_name():
    assert check_of(FORECAST, "Will it rain in Chicago today?").passes("It will rain in downtown Chicago today.")


def test_a_table_that_no_domain_knows_gets_no_advice():
    kb = KnowledgeBase(columns=["ship"], rows=[{"ship": "Marten"}])
    assert advice_for([load_domain(name) for name in BUILT_IN], [Turn(role=DRIVER, text="Set a reminder")], kb) is None


def test_the_nearest_is_found_among_distances_that_the_domain_does_not_list():
    rows = [row | {"distance": far} for row, far in zip(PLACES.rows, ["31 miles", "12 miles"], strict=True)]
    check = check_of(KnowledgeBase(columns=COLUMNS, rows=rows), "Find the nearest gas station.")
    assert check.passes("Westway Oil is 12 miles away.")
    assert not check.passes("Redline is 31 miles away.")
