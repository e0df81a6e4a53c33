"""Whether a drawn reply agrees with the table, and answers what was asked."""

from collections.abc import Sequence

from modeling.networks.row_pointer.advice import Advice
from modeling.networks.row_pointer.phrases import DO_NOT_KNOW
from modeling.networks.row_pointer.statements import Reading, StatementReader
from wozlab.dialogue.cells.facts import extreme_of
from wozlab.dialogue.cells.yes_no import bare_answer
from wozlab.dialogue.conversation import ASSISTANT, Turn
from wozlab.dialogue.knowledge_base import KnowledgeBase
from wozlab.dialogue.text.clauses import Stance
from wozlab.dialogue.text.entities import says
from wozlab.dialogue.text.vocabulary import Sense, Vocabulary


class Check:
    """The check of the replies to one request. The advice says what was asked, and which rows answer it.

    A request with a rare word that the domain lacks may be refused, since the rules overlook such words.
    """

    def __init__(
        self, advice: Advice, kb: KnowledgeBase, history: Sequence[Turn], rare_words: Sequence[str] = ()
    ) -> None:
        self.domain, self.slots = advice.domain, advice.slots
        vocabulary = Vocabulary(self.domain, kb)
        self.facts, self.reader = vocabulary.facts, StatementReader(vocabulary, self.slots)
        self.advised = self.reader.read(advice.reply.text)
        cells = {(cell.row, cell.column) for cell in advice.reply.cells}
        places = enumerate((fact.row, fact.header or self.domain.subject) for fact in self.facts)
        self.found = frozenset(number for number, place in places if place in cells)
        self.ends = [name for value in self.slots.values() if (name := extreme_of(self.domain, value))]
        self.asked = advice.asked + (self.ends if self.reader.series else [])
        self.request = history[-1].text if history else ""
        self.senses = vocabulary.senses(self.request)
        understood = " ".join(self.request[each.start : each.end] for each in vocabulary.find(self.request))
        self.may_refuse = not all(says(understood, [word]) for word in rare_words)
        self.unnamed = self._unnamed(history)
        self.owed = self._owed(history)
        self.is_refusal = self.advised.apologises and not self.found
        self.is_doubtful = self.is_refusal and not self._table_lacks_it()

    def passes(self, text: str) -> bool:
        admits = text.casefold() == DO_NOT_KNOW.casefold()
        if admits and self.found and (self._asks_about_a_value() or self._asks_whether()):
            return False
        if self.is_doubtful or (admits and not self._names_a_column()):
            return True
        reply = self.reader.read(text)
        if self._is_false(reply) or self._is_of_another_row(reply):
            return False
        if self.is_refusal or (reply.apologises and self.may_refuse):
            return reply.apologises
        return not (self._leaves_out(reply) or self._leaves_open(reply) or self._refuses_wrongly(reply))

    def _unnamed(self, history: Sequence[Turn]) -> frozenset[int]:
        """Return the facts that were found and whose name nobody has said yet."""
        if self.domain.table[self.domain.subject].kind != "name":
            return frozenset()
        return self.found.difference(*(self._named_in(self.reader.read(turn.text)) for turn in history))

    def _named_in(self, reply: Reading) -> set[int]:
        return {fact for said in reply.stated if said.is_of(self.domain.subject) for fact in said.holders}

    def _owed(self, history: Sequence[Turn]) -> set[tuple[str, int]]:
        """Return the advice's answers, without those that were given before and not asked for again."""
        earlier = [self._answers_in(self.reader.read(turn.text)) for turn in history if turn.role == ASSISTANT]
        again = {sense.name for sense in self.senses if sense.kind in ("ask", "extreme")}
        return {
            each
            for each in self._answers_in(self.advised)
            if each[0] in again or not any(each in told for told in earlier)
        }

    def _table_lacks_it(self) -> bool:
        """Whether a refusal is borne out. `Chicago` is not lacking from a table that has `downtown chicago`."""
        rows = self.reader.everything
        for name in self.slots.keys() & set(self.domain.topics):
            if not (holders := self.reader.asked_about(name)):
                return not any(says(fact.values.get(name, ""), [self.slots[name]]) for fact in self.facts)
            rows &= holders
        return bool(rows and self.asked) and not any(self.facts[row].values.keys() & set(self.asked) for row in rows)

    def _asks_about_a_value(self) -> bool:
        """Whether the request is as open as "Tell me about Redline", so that any column answers it."""
        _, about, rest = self.request.casefold().rstrip(".?! ").rpartition("about ")
        return bool(about) and any(sense.value.casefold() == rest for sense in self.senses)

    def _names_a_column(self) -> bool:
        return self._asks_whether() or any(each.kind in ("ask", "extreme") for each in self.senses)

    def _asks_whether(self) -> bool:
        """Whether the request names a value that may or may not hold, which the table settles however it is worded."""
        return any(self._is_yes_or_no(each.name) for each in self.senses)

    def _is_yes_or_no(self, name: str) -> bool:
        return name in self.domain.attributes and self.domain.attributes[name].yes_or_no

    def _is_false(self, reply: Reading) -> bool:
        """Whether it states a value that its row lacks, or denies one that holds or that the table cannot settle."""
        for said, facts in reply.statements if self.facts else ():
            whether, holds = any(self._is_yes_or_no(each.name) for each in said.senses), bool(said.holders & facts)
            if said.stance == Stance.DENIED and whether and (holds or not facts):
                return True
            # Where nothing was looked up, a value may be the Driver's own, as in a reminder.
            is_about_table = self.found or self.is_refusal or whether
            if said.stance == Stance.STATED and not holds and not said.is_phrase and is_about_table:
                return True
        return False

    def _is_of_another_row(self, reply: Reading) -> bool:
        """Whether the Driver named a row or set a condition, and it states a value of a row that does not fit."""
        columns = self.domain.attributes
        has_condition = self.ends or any(value in columns[name].groups for name, value in self.slots.items())
        if self.reader.series or not self.found or not (has_condition or self.domain.subject in self.slots):
            return False
        return any(each.holders and not each.holders & self.found for each in reply.stated if not each.is_phrase)

    def _leaves_out(self, reply: Reading) -> bool:
        """Whether it lacks which row is the least or most, a value that was asked for, or a detail of an action."""
        if self.ends and self.unnamed and self.unnamed.isdisjoint(self._named_in(reply)):
            return True
        if self.facts:
            missing = {name for name, _ in self.owed - self._answers_in(reply)}
            return bool(missing) and not self._offers(reply, missing)
        stated = {sense for said in reply.stated for sense in said.senses}
        return any(stated.isdisjoint(said.senses) for said in self.advised.stated)

    def _offers(self, reply: Reading, missing: set[str]) -> bool:
        """Whether it names the row and asks back, which will do for "where is food?" but not for "the address?"."""
        names_it = not self.found.isdisjoint(self._named_in(reply))
        is_vague = not says(self.request, [self.domain.label(name) for name in missing])
        return names_it and reply.asks_back and is_vague and not self.reader.series

    def _answers_in(self, reply: Reading) -> set[tuple[str, int]]:
        """Return (attribute, fact) for all that was asked and that the reply states of the facts that were found."""
        told = [(said, facts) for said, facts in reply.statements if said.stance == Stance.STATED]
        told += [(said, said.holders) for said in reply.stated if said.is_of(self.reader.series)]
        return {
            (sense.name, fact)
            for said, facts in told
            for sense in said.senses
            if sense.name in self.asked and self._is_one_value(sense)
            for fact in facts & self.found & self.reader.holders(sense.name, sense.value)
        }

    def _is_one_value(self, sense: Sense) -> bool:
        return sense.kind == "value" or len(self.domain.attributes[sense.name].groups[sense.value]) == 1

    def _leaves_open(self, reply: Reading) -> bool:
        """Whether it fails to settle a question such as "will it rain?", or opens with the wrong yes or no."""
        about = self.reader.asked_about(self.domain.subject) & self.reader.asked_about(self.reader.series)
        for name, value in self.slots.items():
            if not self._is_yes_or_no(name) or not any(each.is_of(name) for each in self.advised.values):
                continue
            holding = about & self.reader.holders(name, value)
            if (bare := bare_answer(reply.clauses)) and bare.answer != bool(holding):
                return True
            settled = set[int]()
            for said, facts in reply.statements:
                if said.stance == Stance.STATED and said.is_of(name):
                    settled |= facts & said.holders
                elif said.stance == Stance.DENIED and any(each.value == value for each in said.senses):
                    settled |= facts
            if not (holding & settled if holding else about <= settled):
                return True
        return False

    def _refuses_wrongly(self, reply: Reading) -> bool:
        """Whether it apologises, and gives nothing of the rows that were found."""
        gives = any(said.holders & self.found for said in reply.stated)
        return bool(self.found) and reply.apologises and not gives and not self.advised.apologises
