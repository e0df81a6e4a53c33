"""A file of replies against a published reference file. This needs no dataset, no database and no torch."""

from pathlib import Path

from modeling.metrics.entities import Entities, listed_entities
from modeling.metrics.references import read_lines, read_references
from modeling.metrics.score import Score
from modeling.metrics.scoring import PROTOCOLS, score_replies
from modeling.scores.fitting import check_order, check_prepared
from wozlab.dialogue.errors import InputError, no_such
from wozlab.dialogue.failures import is_blank
from wozlab.dialogue.formats import kvret


def score_files(predictions: Path, references: Path, protocol: str = "glmp", as_is: bool = False) -> tuple[Score, int]:
    """The score, token for token, and how many replies are blank. `as_is` skips the checks of order and spacing."""
    if protocol not in PROTOCOLS:
        raise InputError(no_such("protocol", protocol, PROTOCOLS))
    if protocol != "glmp":
        raise InputError(f"Published references are in GLMP's form. For {protocol}, give --dataset in their place.")
    published = read_references(references)
    wanted = [len(dialogue.exchanges) for dialogue in published.dialogues]
    replies = divide(predictions, read_lines(predictions), wanted, references.name)
    entities = _entities_beside(references)
    given = [reply for each in replies for reply in each]
    if not as_is:
        responses = [exchange.response for dialogue in published.dialogues for exchange in dialogue.exchanges]
        check_prepared(predictions.name, given, responses)
        check_order(predictions.name, given, responses, f"Follow the order of {references.name}, or add --as-is.")
    conversations = [dialogue.as_conversation(number) for number, dialogue in enumerate(published.dialogues)]
    score = score_replies(conversations, replies, protocol, entities, published, prepared=True)
    return score, sum(map(is_blank, given))


def divide(path: Path, lines: list[str], wanted: list[int], place: str) -> list[list[str]]:
    """A reply a line becomes a list for each dialogue. An empty line is an empty reply, unless it is past the end."""
    if len(lines) < sum(wanted) or any(map(str.strip, lines[sum(wanted) :])):
        raise InputError(
            f"{path.name}: has {len(lines):,} lines, but {place} has {sum(wanted):,} responses. "
            "Give one reply a line, in the same order, and end each line with LF or CRLF."
        )
    texts = iter(lines)
    return [[next(texts) for _ in range(count)] for count in wanted]


def _entities_beside(references: Path) -> Entities:
    if not (path := references.with_name(kvret.ENTITIES_FILE)).is_file():
        raise InputError(f"{path}: no such file. Put the entities file that came with {references.name} beside it.")
    return listed_entities(kvret.read([path]).extra["kvret_entities"])
