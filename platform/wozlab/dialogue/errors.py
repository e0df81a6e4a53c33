"""The one exception that means "your input is wrong"."""

from collections.abc import Iterable
from difflib import get_close_matches

MOST_LISTED = 30


class InputError(Exception):
    """A mistake that the user can mend. The message names the file, the place and the remedy."""


def no_such(what: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is unknown, and suggest the nearest known name or else list them."""
    choices = sorted(known)
    if close := get_close_matches(name, choices, n=1):
        return f'no {what} "{name}". Did you mean "{close[0]}"?'
    if not choices:
        return f'no {what} "{name}". There is none yet.'
    more = f" and {len(choices) - MOST_LISTED:,} more" if len(choices) > MOST_LISTED else ""
    return f'no {what} "{name}". Choose from: {", ".join(choices[:MOST_LISTED])}{more}.'
