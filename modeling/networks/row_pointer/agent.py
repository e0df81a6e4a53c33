"""A trained row pointer as an Agent."""

from collections import Counter
from collections.abc import Sequence

import torch

from modeling.networks.row_pointer.batches import alike, collate
from modeling.networks.row_pointer.checking import Check
from modeling.networks.row_pointer.consensus import ranked
from modeling.networks.row_pointer.decoding import Draft, decode
from modeling.networks.row_pointer.examples import ADVISED, MOST_TURNS, DialogueInputs, Example
from modeling.networks.row_pointer.language import Language, is_english
from modeling.networks.row_pointer.network import RowPointer
from modeling.networks.row_pointer.phrases import DO_NOT_KNOW
from modeling.networks.row_pointer.reading import Token
from modeling.networks.row_pointer.recipes import Settings
from modeling.networks.row_pointer.wording import cells_behind, shown, text_of
from wozlab.dialogue.agent import Reply
from wozlab.dialogue.conversation import Turn
from wozlab.dialogue.knowledge_base import KnowledgeBase

FEWEST_ADMITTING = 0.25
"""An offer of help, or an admission of not knowing, is given if more than this share of the samples are that."""
FEWEST_PASSING = 0.2
"""If no more than this share of the samples pass the check, those few are mostly garbled, and the advice is given."""
SAMPLED_AT_ONCE = 8
"""On a CPU, where a larger batch gains no more than its padding costs."""


class RowPointerAgent:
    def __init__(self, members: Sequence[RowPointer], language: Language, settings: Settings) -> None:
        self.members, self.language, self.settings = members, language, settings
        self.device = next(members[0].parameters()).device
        self._checks = settings.check and is_english(language.ids)
        self._weighty = set(language.weighty)
        self._weighty_ids = {n for word in language.weighty if (n := language.ids[word]) < language.sayable}

    def reply(self, history: Sequence[Turn], knowledge_base: KnowledgeBase) -> Reply:
        return self.reply_many([(history, knowledge_base)])[0]

    def reply_many(self, pairs: Sequence[tuple[Sequence[Turn], KnowledgeBase]]) -> list[Reply]:
        readings = [DialogueInputs(self.language, self.settings, kb, history[-MOST_TURNS:]) for history, kb in pairs]
        examples = [reading.example(len(reading.turns)) for reading in readings]
        size = SAMPLED_AT_ONCE if self.settings.samples and self.device.type == "cpu" else len(examples)
        drafts = dict[int, list[Draft]]()
        for numbers in alike(examples, size):
            drafts.update(zip(numbers, self.drafts([examples[number] for number in numbers]), strict=True))
        return [self._choose(reading, examples[number], drafts[number]) for number, reading in enumerate(readings)]

    def drafts(self, examples: Sequence[Example]) -> list[list[Draft]]:
        batch = collate(examples, self.device)
        if not self.settings.samples:
            return decode(self.members, batch, 0)
        drawn = [decode([member], batch, self.settings.samples, seed) for seed, member in enumerate(self.members)]
        return [[draft for drafts in by_member for draft in drafts] for by_member in zip(*drawn, strict=True)]

    def ranking(self, example: Example, drafts: list[Draft]) -> list[Draft]:
        copies = enumerate(example.copyable, self.language.sayable)
        values = self._weighty_ids | {n for n, token in copies if token.attribute or token.key in self._weighty}
        rows = list(enumerate(map(set, example.arrays["cells"].tolist())))
        holders = {value: frozenset(number for number, row in rows if value in row) for value in values}
        heard = example.arrays["tokens"][example.arrays["distances"] != ADVISED]
        return ranked(drafts, holders, set(heard.tolist()), self.settings.value_price)

    def tokens(self, example: Example, ids: Sequence[int]) -> list[Token]:
        words, sayable = self.language.symbols, self.language.sayable
        return [Token(words[n], words[n]) if n < sayable else example.copyable[n - sayable] for n in ids]

    def _choose(self, reading: DialogueInputs, example: Example, drafts: list[Draft]) -> Reply:
        """Return the best draft that passes the check, or the advice if hardly any does."""
        ranking = self.ranking(example, drafts)
        if not (self._checks and example.advice):
            return self._reply_of(example, ranking[0])
        rare_words = [word for tokens in reading.tokens[-1:] for word in reading.reader.rare_words(tokens)]
        check = Check(example.advice, reading.kb, reading.respelt, rare_words)
        # Consensus prizes values, so a few samples with many would outweigh many that admit to having none.
        commonest, uses = Counter(draft.ids for draft in drafts).most_common(1)[0]
        keys = [token.key for token in self.tokens(example, commonest) if token.key != "."]
        for aside in (DO_NOT_KNOW, example.advice.domain.replies.help) if uses > FEWEST_ADMITTING * len(drafts) else ():
            if keys == [token.key for token in reading.reader.read(aside) if token.key != "."] and check.passes(aside):
                return Reply(text=aside)

        def passes(draft: Draft) -> bool:
            return check.passes(text_of(self.tokens(example, draft.ids), self.language))

        if passes(ranking[0]):
            return self._reply_of(example, ranking[0])
        passing = {draft.ids: draft for draft in ranking if passes(draft)}
        if sum(draft.ids in passing for draft in drafts) > FEWEST_PASSING * len(drafts):
            return self._reply_of(example, next(iter(passing.values())))
        return example.advice.reply.model_copy(update={"details": {"written_by": "rules"}})

    def _reply_of(self, example: Example, best: Draft) -> Reply:
        tokens = self.tokens(example, best.ids)
        chances = self._pointing(example, best.ids)
        entries = [
            f"{row.values[0].text}: {value.column}: {value.text}" for row in example.rows for value in row.values
        ]
        attention = {
            "tokens": [shown(token, self.language) for token in tokens],
            "entries": entries,
            "weights": [[round(chance, 3) for chance in step[: len(entries)]] for step in chances],
        }
        return Reply(
            text=text_of(tokens, self.language),
            cells=cells_behind(tokens, example.rows, chances),
            details={"attention": attention} if entries else {},
        )

    @torch.inference_mode()
    def _pointing(self, example: Example, ids: Sequence[int]) -> list[list[float]]:
        """The chance that each step of a reply had of copying each cell."""
        batch = collate([example], self.device)
        log_chances, _ = self.members[0](batch, torch.tensor([ids], device=self.device))
        _, from_tokens, from_cells = (
            log_chances[0].exp().split([self.language.sayable, batch.tokens.numel(), batch.cells.numel()], -1)
        )
        # A value that is copied from the advice came from the cell that the advice took it from.
        same = (batch.tokens[0, :, None] == batch.cells.flatten()) & (batch.distances[0, :, None] == ADVISED)
        links = batch.links[0].flatten(1) * same
        return list((from_cells + from_tokens @ (links / links.sum(1, keepdim=True).clamp(min=1))).tolist())
