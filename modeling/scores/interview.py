"""Putting many questions to an outside system. Each answer is stored as it comes, so that none is paid for twice."""

import logging
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait

from collection.models import Version
from collection.models.disclosure import record_disclosures
from modeling.models import KeptAnswer, System
from modeling.scores.questions import Answer, Question
from modeling.systems import is_remote, is_served
from wozlab.dialogue.agent import Agent
from wozlab.dialogue.errors import InputError
from wozlab.dialogue.failures import Cause, NoAnswer
from wozlab.jobs.connections import release_connection

AT_ONCE = 4
MOST_REJECTED_IN_A_ROW = 10
"""So many are not the questions' fault."""

logger = logging.getLogger(__name__)


class Interview:
    """The questions with one digest, `inputs`. Call `forget` when the answers have been stored for good."""

    def __init__(self, system: System, version: Version | None, inputs: str, questions: Sequence[Question]) -> None:
        self.system, self.version, self.inputs, self.questions = system, version, inputs, questions
        self._rows = KeptAnswer.objects.filter(system=system, inputs=inputs)
        kept = dict(self._rows.values_list("number", "answer"))
        self._answers = {number: Answer(**answer) for number, answer in kept.items() if answer}
        self._failed_before = sorted(kept.keys() - self._answers.keys())
        self._unasked = deque(number for number in range(len(questions)) if number not in kept)
        self._rejected: list[tuple[int, Exception]] = []
        self._rejected_in_a_row = 0
        self._progress: Callable[[int, int], None] = lambda done, total: None

    def ask(
        self, agent: Agent, progress: Callable[[int, int], None] | None = None, at_once: int = AT_ONCE
    ) -> list[Answer]:
        """Every answer, in order. `progress` is told how many there are, and of how many."""
        self._progress = progress or self._progress
        if is_remote(self.system):
            record_disclosures(self.system.name, (question.key for question in self.questions if question.key))
        release_connection()
        if is_served(self.system) and at_once > 1:
            self._ask_together(agent, at_once)
        while self._unasked:
            number = self._unasked.popleft()
            try:
                answer = self.questions[number].answer(agent)
            except Exception as error:
                self._note(number, error)
            else:
                self._keep(number, answer)
            self._report()
        for number in self._failed_before:
            self._keep(number, self._second_try(agent, number))
            self._report()
        if self._rejected:
            raise self._stopped(*self._rejected[0])
        return [self._answers[number] for number in range(len(self.questions))]

    def forget(self) -> None:
        self._rows.delete()

    def _ask_together(self, agent: Agent, at_once: int) -> None:
        """Ask until the server fails to answer. It may be unable to take several, so the rest then go one by one."""
        flying: dict[Future[Answer], int] = {}
        overloaded = False
        with ThreadPoolExecutor(at_once) as threads:
            try:
                while flying or (self._unasked and not overloaded):
                    while self._unasked and len(flying) < at_once and not overloaded:
                        number = self._unasked.popleft()
                        flying[threads.submit(self.questions[number].answer, agent)] = number
                    for landed in wait(flying, return_when=FIRST_COMPLETED).done:
                        overloaded |= not self._collect(flying.pop(landed), landed)
                    self._report()
            finally:
                # Whatever stops the work, those under way have been paid for.
                for future, number in flying.items():
                    if not future.exception():
                        self._keep(number, future.result())

    def _collect(self, number: int, landed: Future[Answer]) -> bool:
        """Whether the server dealt with the question, by answering or by rejecting it."""
        if not (error := landed.exception()):
            self._keep(number, landed.result())
        elif isinstance(error, NoAnswer) and error.cause == Cause.REJECTED:
            self._note(number, error)
        else:
            self._unasked.appendleft(number)
            return False
        return True

    def _second_try(self, agent: Agent, number: int) -> Answer:
        """A question that fails again, while the system still answers another, is the system's failure."""
        question = self.questions[number]
        try:
            return question.answer(agent)
        except Exception as error:
            if (cause := _cause_of(error)) and self._answers_another(agent):
                return question.answer(agent, failure=cause.value)
            raise self._stopped(number, error) from error

    def _answers_another(self, agent: Agent) -> bool:
        answered = (number for number, answer in self._answers.items() if answer.seconds)
        try:
            return any(self.questions[number].answer(agent) for number in answered)
        except InputError:
            return False

    def _note(self, number: int, error: Exception) -> None:
        """Go on past a question that was rejected, and stop at any other error."""
        if cause := _cause_of(error):
            self._store(number, None)
        if cause != Cause.REJECTED:
            raise self._stopped(number, error) from error
        self._rejected.append((number, error))
        self._rejected_in_a_row += 1
        if self._rejected_in_a_row >= MOST_REJECTED_IN_A_ROW:
            raise self._stopped(*min(self._rejected, key=lambda rejected: rejected[0]))

    def _keep(self, number: int, answer: Answer) -> None:
        self._store(number, answer)
        self._answers[number], self._rejected_in_a_row = answer, 0

    def _store(self, number: int, answer: Answer | None) -> None:
        row = KeptAnswer(system=self.system, version=self.version, inputs=self.inputs, number=number)
        row.answer = answer.model_dump(mode="json") if answer else None
        key = ["system", "inputs", "number"]
        KeptAnswer.objects.bulk_create([row], update_conflicts=True, unique_fields=key, update_fields=["answer"])
        # An erasure withdraws the version and then purges these rows, so it either finds this one or is noticed here.
        if self.version and (gone := Version.objects.filter(pk=self.version.pk).exclude(withdrawn_at=None).first()):
            self.forget()
            gone.refuse_withdrawn()

    def _report(self) -> None:
        self._progress(len(self._answers), len(self.questions))
        release_connection()

    def _stopped(self, number: int, error: Exception) -> InputError:
        problem = str(error)
        if not isinstance(error, InputError):
            logger.error("%s could not reply", self.system, exc_info=error)
            problem = f"{type(error).__name__}: {error}."
        others = sum(other != number for other, _ in self._rejected)
        sentences = [
            f'"{self.system}" did not answer {self.questions[number].name}. {problem}',
            f"It rejected {others:,} more." if others else "",
            "The answers so far are kept: ask again to go on from there.",
            "If it answers the others and again not this one, that counts as a failed reply." * bool(_cause_of(error)),
        ]
        return InputError(" ".join(filter(None, sentences)))


def _cause_of(error: Exception) -> Cause | None:
    return error.cause if isinstance(error, NoAnswer) else None
