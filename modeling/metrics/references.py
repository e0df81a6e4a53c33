"""The published reference files of the in-car corpus (Mem2Seq's and GLMP's), and their place in the corpus."""

import hashlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from modeling.metrics.predicting import assistant_positions
from modeling.metrics.protocols.glmp import words_of
from wozlab.dialogue.conversation import ASSISTANT, DRIVER, Conversation, Turn
from wozlab.dialogue.errors import InputError
from wozlab.dialogue.formats.kvret_dialogue import DOMAINS
from wozlab.dialogue.formats.sources import MB, Source
from wozlab.dialogue.knowledge_base import KnowledgeBase
from wozlab.dialogue.scenario import Scenario, Task

MOST_BYTES = 50 * MB
HEADING = re.compile(r"#(\w+)#")
EXCHANGE = re.compile(r"[1-9]\d* ([^\t]*)\t([^\t]*)\t\[([^\t]*)\]")
QUOTED = re.compile(r"""'([^']*)'|"([^"]*)\"""")
LEAST_LIKENESS = 0.5


@dataclass(frozen=True)
class Exchange:
    driver: str
    response: str
    entities: frozenset[str]


@dataclass(frozen=True)
class PublishedDialogue:
    domain: str
    values: set[str] = field(default_factory=set)
    """The last token of each line of its knowledge base."""
    words: set[str] = field(default_factory=set)
    """All tokens of those lines."""
    exchanges: list[Exchange] = field(default_factory=list)

    def as_conversation(self, number: int) -> Conversation:
        kb = KnowledgeBase(columns=["value"], rows=[{"value": word} for word in sorted(self.words)])
        turns = [
            turn
            for exchange in self.exchanges
            for turn in (Turn(role=DRIVER, text=exchange.driver), Turn(role=ASSISTANT, text=exchange.response))
        ]
        scenario = Scenario(domain=self.domain, task=Task(intent=self.domain), kb=kb)
        return Conversation(id=str(number), domain=self.domain, scenario=scenario, turns=turns)


@dataclass(frozen=True)
class References:
    name: str
    dialogues: list[PublishedDialogue]

    @property
    def digest(self) -> str:
        content = [(each.response, sorted(each.entities)) for d in self.dialogues for each in d.exchanges]
        return hashlib.sha256(repr(content).encode()).hexdigest()[:8]


def read_lines(path: Path) -> list[str]:
    """The file's lines. Only LF and CRLF end one, since a model may write any other character."""
    if not path.is_file():
        raise InputError(f"{path}: no such file. Check the path.")
    if (size := path.stat().st_size) > MOST_BYTES:
        raise InputError(f"{path.name}: larger than {MOST_BYTES // MB} MB. Check that it is the right file.")
    with Source(path.name, size, lambda: path.open("rb")).text(newline="\n") as file:
        return [line.removesuffix("\n").removesuffix("\r") for line in file]


def read_references(path: Path | str) -> References:
    path, dialogues = Path(path), list[PublishedDialogue]()
    for number, line in enumerate(map(str.strip, read_lines(path)), 1):
        if heading := HEADING.fullmatch(line):
            dialogues.append(PublishedDialogue(DOMAINS.get(heading[1], heading[1])))
        elif dialogues and line.startswith("0 "):
            dialogues[-1].values.add(line.split()[-1])
            dialogues[-1].words.update(line.split()[1:])
        elif dialogues and (match := EXCHANGE.fullmatch(line)):
            gold = frozenset(single or double for single, double in QUOTED.findall(match[3]))
            dialogues[-1].exchanges.append(Exchange(match[1], match[2], gold))
        elif line:
            raise InputError(
                f"{path.name}, line {number}: expected #domain#, a table line that starts with 0, or a numbered "
                "turn, response and [entities] with tabs between them. Give a file such as GLMP's data/KVR/test.txt."
            )
    if not any(dialogue.exchanges for dialogue in dialogues):
        raise InputError(f"{path.name}: holds no responses. Give a file such as GLMP's data/KVR/test.txt.")
    return References(path.name, dialogues)


def align(references: References, conversations: Sequence[Conversation]) -> list[list[int]]:
    """For each published response, which of its conversation's assistant turns it stands for, counted from 0.

    The files drop exchanges with a blank side, and once take a repeated driver turn for a response. That one is given
    the next assistant turn, which answers the same question.
    """
    remedy = "Give the reference file of this split, and the corpus as it was published."
    if len(references.dialogues) != len(conversations):
        sizes = f"has {len(references.dialogues)} dialogues, but {len(conversations)} are being scored"
        raise InputError(f"{references.name}: {sizes}. {remedy}")
    aligned = []
    for number, (published, conversation) in enumerate(zip(references.dialogues, conversations, strict=True), 1):
        if (turns := _align_dialogue(published, conversation)) is None:
            raise InputError(f'{references.name}, dialogue {number}: is not conversation "{conversation.id}". {remedy}')
        aligned.append(turns)
    return aligned


def _align_dialogue(published: PublishedDialogue, conversation: Conversation) -> list[int] | None:
    texts, positions = [_words(turn.text) for turn in conversation.turns], assistant_positions(conversation)
    turns, last, total = [], 0, 0.0
    for exchange in published.exchanges:
        asked, answered = _words(exchange.driver), _words(exchange.response)
        likeness = {
            position: (_overlap(asked, texts[position - 1]) + _overlap(answered, texts[position])) / 2
            for position in range(last + 1, len(texts))
        }
        if not likeness or not positions:
            return None
        last = max(likeness, key=likeness.__getitem__)
        total += likeness[last]
        turns.append(min(sum(position < last for position in positions), len(positions) - 1))
    return turns if total >= LEAST_LIKENESS * len(turns) else None


def _words(text: str) -> set[str]:
    return {word for word in words_of(text.replace("_", " ")) if word.isalnum()}


def _overlap(left: set[str], right: set[str]) -> float:
    return len(left & right) / len(left | right) if left or right else 1.0
