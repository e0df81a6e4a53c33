"""Getting a system's predictions for an exam, and asking it only when there is none that still holds."""

import hashlib
from collections.abc import Sequence
from time import perf_counter
from typing import Any

from collection.relay.second_replies import withheld_replies
from modeling.code_version import code_version
from modeling.models import Predictions, System
from modeling.models.system import FILE, PEOPLE, REPLY, RULE_BASED, RUN
from modeling.runs.seen import refuse_seen
from modeling.scores.exam import Exam
from modeling.scores.protocols import PROTOCOLS
from modeling.systems import is_remote
from modeling.warm import build
from wozlab.dialogue.agent import Agent, Reply
from wozlab.dialogue.conversation import Turn
from wozlab.dialogue.errors import InputError
from wozlab.dialogue.knowledge_base import KnowledgeBase
from wozlab.jobs.attempt import Attempt


def predictions_of(
    attempt: Attempt, system: System, exam: Exam, protocol: str = "paper", again: bool = False, device: str = "auto"
) -> Predictions:
    """A remote system can change without notice, so it is always asked."""
    if system.kind == RUN and exam.split:
        refuse_seen(system.run, exam.version, exam.split, exam.conversations)
    inputs, stored = inputs_of(system, exam), system.kind in (FILE, PEOPLE)
    known = system.predictions.filter(inputs=inputs).order_by("pk")
    if stored or not (again or is_remote(system)):
        if same := known.filter(version=exam.version).last():
            return same
        if earlier := known.last():
            return _keep(system, exam, earlier.replies, earlier.details)
    if stored:
        raise InputError(f'"{system}" is a set of stored replies, and they do not answer {exam.version} {exam.split}.')
    attempt.progress(f"Loading {system}")
    agent = build(system, exam.domains, device)
    if watched := system.task == REPLY and system.kind not in (RUN, RULE_BASED):
        agent = _Watched(agent)
    replies = PROTOCOLS[protocol].ask(
        agent, exam, lambda done, total: attempt.progress(f"Asking {system}", done, total)
    )
    details = {"code_version": code_version()} | (agent.details() if watched else {})
    return _keep(system, exam, replies, details)


def inputs_of(system: System, exam: Exam) -> str:
    code = "" if system.kind in (FILE, PEOPLE) else code_version()
    if system.kind == PEOPLE:
        # Replies that were stored while a withheld one was among them must not be used again.
        code = "".join(sorted(key for _, key, _ in withheld_replies([system.spec["study"]])))
    return hashlib.sha256(f"{exam.digest} {code}".encode()).hexdigest()


def _keep(system: System, exam: Exam, replies: Any, details: dict[str, Any]) -> Predictions:
    return system.predictions.create(
        version=exam.version, split=exam.split, inputs=inputs_of(system, exam), replies=replies, details=details
    )


class _Watched:
    """An outside system, with a note of how long each reply took and of which model said that it gave it."""

    def __init__(self, agent: Agent) -> None:
        self.agent, self.seconds, self.models = agent, list[float](), set[str]()

    def reply(self, history: Sequence[Turn], knowledge_base: KnowledgeBase) -> Reply:
        started = perf_counter()
        reply = self.agent.reply(history, knowledge_base)
        self.seconds.append(round(perf_counter() - started, 4))
        if model := reply.details.get("model"):
            self.models.add(str(model))
        return reply

    def details(self) -> dict[str, Any]:
        return {"seconds": self.seconds, "models": sorted(self.models)}
