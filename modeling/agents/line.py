"""The line in which a worker's threads wait for its networks. Those that wait for the same one are answered together.

A network's reply is thousands of small steps. Threads that take turns at each of them are slower than one alone, and
a step for several replies costs little more than a step for one.
"""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from wozlab.dialogue.agent import Given, Reply, ask
from wozlab.dialogue.conversation import Turn
from wozlab.dialogue.knowledge_base import KnowledgeBase

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Question:
    agent: Any
    history: Sequence[Turn]
    given: Given
    reply: Reply | None = None

    @property
    def can_share(self) -> bool:
        return isinstance(self.given, KnowledgeBase) and hasattr(self.agent, "reply_many")


class Line:
    """Only the first in line computes. Nobody waits for a batch to fill."""

    def __init__(self) -> None:
        self._waiting: list[_Question] = []
        self._moved = threading.Condition()

    def __len__(self) -> int:
        return len(self._waiting)

    def ask(self, agent: Any, history: Sequence[Turn], given: Given) -> Reply:
        mine = _Question(agent, history, given)
        with self._moved:
            self._waiting.append(mine)
            self._moved.wait_for(lambda: mine.reply or self._waiting[0] is mine)
            if mine.reply:
                return mine.reply
            batch = [each for each in self._waiting if mine.can_share and each.can_share and each.agent is agent]
        try:
            if len(batch) > 1:
                _answer_together(agent, batch)
            return mine.reply or ask(agent, history, given)
        finally:
            with self._moved:
                self._waiting = [each for each in self._waiting if each is not mine and not each.reply]
                self._moved.notify_all()


def _answer_together(agent: Any, batch: Sequence[_Question]) -> None:
    try:
        replies = agent.reply_many([(each.history, each.given) for each in batch])
    except Exception:
        # Each keeps its place in line, so only the chat that caused this fails.
        log.exception("%d replies could not be made together", len(batch))
        return
    for each, reply in zip(batch, replies, strict=True):
        each.reply = reply
