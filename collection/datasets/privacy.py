"""Recruiters' ids that workers have typed into their messages, which may not leave in an export."""

import re

from wozlab.crowd.models import Participant
from wozlab.dialogue.conversation import Conversation

# Escapes are matched too, so that the n of \n is not taken for the start of a word.
_WORD_IN_JSON = re.compile(r"\\u....|\\.|[0-9A-Za-z]{10,}")


class IdMask:
    def __init__(self) -> None:
        ids = Participant.objects.exclude(recruiter_id="").values_list("recruiter_id", "submission_id")
        # A short id, or one without a digit, cannot be told from an ordinary word.
        self._ids = {each.lower() for pair in ids for each in pair if len(each) >= 10 and not each.isalpha()}

    def cleaned(self, conversation: Conversation) -> Conversation:
        if not self._ids:
            return conversation
        document = conversation.model_dump_json()
        masked = _WORD_IN_JSON.sub(self._masked, document)
        return conversation if masked == document else Conversation.model_validate_json(masked)

    def _masked(self, word: re.Match[str]) -> str:
        """The same length, so that spans stay in place."""
        return "x" * len(word[0]) if word[0].lower() in self._ids else word[0]
