"""What an erasure or a redaction tells whoever asked for it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.db import connection


@dataclass(frozen=True)
class Note:
    text: str
    unnamed: str = ""
    """What to say instead to someone who may not see what the text names. Empty if it names nothing."""
    about: Any = None
    """The study, dataset or system that the text names. Without one, only superusers get the names."""
    remains: bool = False
    """Whether it tells of a copy that is left."""

    def told_to(self, user: Any) -> str:
        if not self.unnamed or not user or user.is_superuser:
            return self.text
        shared = self.about and type(self.about).objects.visible_to(user).filter(pk=self.about.pk).exists()
        return self.text if shared else self.unnamed


def outcome(notes: Sequence[Note], user: Any, whole: str, partly: str) -> dict[str, Any]:
    """Return a job's result. Its summary opens with `whole` if no copy remains, and else with `partly`."""

    def told(reader: Any) -> dict[str, Any]:
        remains = list(dict.fromkeys(note.told_to(reader) for note in notes if note.remains))
        done = list(dict.fromkeys(note.told_to(reader) for note in notes if not note.remains))
        opening = [partly, *remains] if remains else [whole]
        return {"summary": " ".join([*opening, *done, _out_of_reach()]), "notes": done + remains, "remains": remains}

    return told(user) | ({"whole_summary": told(None)["summary"]} if user else {})


def _out_of_reach() -> str:
    disk = " So may PostgreSQL's disk, until it reuses the space." if connection.vendor == "postgresql" else ""
    return f"Backups that were begun earlier still hold the old data.{disk}"
