import threading
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import Mock

import pytest

from modeling.agents.line import Line
from tests.server import eventually
from wozlab.dialogue.agent import Reply
from wozlab.dialogue.conversation import DRIVER, Turn
from wozlab.dialogue.knowledge_base import KnowledgeBase
from wozlab.dialogue.tools.toolbox import Toolbox


class Echo:
    """Says each question back, and notes which were asked together."""

    def __init__(self, name, batches):
        self.name, self.batches = name, batches

    def reply(self, history, kb):
        return self.reply_many([(history, kb)])[0]

    def reply_many(self, pairs):
        texts = [history[0].text for history, _ in pairs]
        self.batches.append(texts)
        if "bad" in texts:
            raise ValueError("bad question")
        return [Reply(text=f"{self.name}: {text}") for text in texts]

    def reply_with_tools(self, history, tools):
        return self.reply(history, None)


def asked_while_busy(questions):
    """Line the (agent, text, given) up in this order behind a slow reply, and return their futures."""
    line, go = Line(), threading.Event()
    slow = Mock(spec=["reply"], reply=lambda *_: go.wait() and Reply(text="at last"))
    with ThreadPoolExecutor(1 + len(questions)) as threads:
        futures = []
        try:
            for agent, text, given in [(slow, "first", KnowledgeBase()), *questions]:
                futures.append(threads.submit(line.ask, agent, [Turn(role=DRIVER, text=text)], given))
                eventually(lambda: len(line) == len(futures))
        finally:
            go.set()
    assert len(line) == 0
    return futures[1:]


def test_those_who_wait_for_one_network_share_a_batch_and_get_their_own_replies():
    batches, kb = [], KnowledgeBase()
    one, two = Echo("one", batches), Echo("two", batches)
    futures = asked_while_busy([(one, "a", kb), (two, "b", kb), (one, "c", kb), (two, "d", kb), (one, "e", kb)])
    assert [each.result().text for each in futures] == ["one: a", "two: b", "one: c", "two: d", "one: e"]
    assert batches == [["a", "c", "e"], ["b", "d"]]


def test_a_turn_with_tools_is_answered_alone():
    batches, kb = [], KnowledgeBase()
    agent, tools = Echo("one", batches), Mock(spec=Toolbox)
    asked_while_busy([(agent, "a", tools), (agent, "b", kb), (agent, "c", tools), (agent, "d", kb)])
    assert batches == [["a"], ["b", "d"], ["c"]]


@pytest.mark.parametrize("texts", [["bad", "a", "b"], ["a", "bad", "b"], ["a", "b", "bad"]])
def test_a_question_that_breaks_the_network_fails_alone(texts):
    agent = Echo("one", [])
    futures = dict(zip(texts, asked_while_busy([(agent, text, KnowledgeBase()) for text in texts]), strict=True))
    assert [futures[text].result().text for text in "ab"] == ["one: a", "one: b"]
    with pytest.raises(ValueError, match="bad question"):
        futures["bad"].result()
