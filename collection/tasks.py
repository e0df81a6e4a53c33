"""Where Celery finds this app's tasks."""

from collection.live.replies import compose_reply
from collection.replacements import free_withheld_places
from collection.review.screening import screen_ended
from collection.suggestions.asking import compose_suggestion
from collection.voice.transcripts import transcribe_recording

__all__ = ["compose_reply", "compose_suggestion", "free_withheld_places", "screen_ended", "transcribe_recording"]
