"""What a dialogue is about: the Driver's task and the Assistant's knowledge base."""

import hashlib
import json

from wozlab.dialogue.document import Document
from wozlab.dialogue.knowledge_base import KnowledgeBase


class Task(Document):
    """What the Driver is asked to do. An imported corpus may have kept only the intent."""

    intent: str = ""
    text: str = ""
    slots: dict[str, str] = {}
    requested: list[str] = []
    """The slots whose values the Driver wants to learn."""


class Expected(Document):
    """The right answer: a row and the values that a reply must state, or "not there"."""

    answerable: bool
    row: int | None = None
    values: dict[str, str] = {}


class Scenario(Document):
    domain: str
    task: Task = Task()
    kb: KnowledgeBase = KnowledgeBase()
    expected: Expected | None = None

    @property
    def identity(self) -> str:
        """A digest of the table and of what is wanted, however that is worded. Empty if the task is not known."""
        task = self.task
        if not (task.slots or task.text):
            return ""
        wanted = [task.intent, sorted(task.slots.items()), sorted(task.requested)] if task.slots else task.text
        return _digest([self.table_identity, wanted])

    @property
    def table_identity(self) -> str:
        """A digest of the rows, whatever their order and the columns' names. Empty if there are none."""
        return _digest(sorted(sorted(row.values()) for row in self.kb.rows)) if self.kb.rows else ""


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:16]
