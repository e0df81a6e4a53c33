"""What one payment at the very end would give, by docs/pay.md and the ways out in docs/recruiting.md.

It is told what people did, never what was paid, and imports nothing from wozlab. Amounts are cents.
"""

from dataclasses import dataclass, field
from math import ceil


@dataclass(frozen=True)
class Rules:
    base: int
    per_turn: int
    per_minute: int
    wait_seconds: int
    min_tasks: int


@dataclass
class Person:
    rules: Rules
    turns: list = field(default_factory=list)
    """The dialogue of each turn that is paid, in time or late."""
    rejected: set = field(default_factory=set)
    waiting: int = 0
    waited_in_vain: bool = False
    left: str = ""
    """Empty, "chose" or "ran out"."""
    earned_base: bool = False
    approved_by_hand: bool = False
    decision: str = ""

    def write(self, dialogue, late=False):
        self.turns.append(dialogue)
        self.waited_in_vain = self.waited_in_vain and late
        if self.left:
            self.leave(self.left)

    def wait(self, seconds, in_vain):
        self.waiting += ceil(self.rules.per_minute * min(int(seconds), self.rules.wait_seconds) / 60)
        self.waited_in_vain = self.waited_in_vain or in_vain

    def leave(self, how):
        self.left = how
        self.earned_base = self.earned_base or len(self.turns) >= (1 if how == "ran out" else self.rules.min_tasks)

    @property
    def work(self):
        return self.waiting + self.rules.per_turn * sum(dialogue not in self.rejected for dialogue in self.turns)

    @property
    def entitled(self):
        if self.decision == "nothing":
            return 0
        gets_base = self.decision == "full" if self.decision else self.earned_base or self.approved_by_hand
        return max(self.work, self.rules.base if gets_base else 0)

    @property
    def final(self):
        """An approval pays the base reward whatever was decided."""
        return max(self.entitled, self.rules.base if self.approved_by_hand else 0)
