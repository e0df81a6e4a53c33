"""Scores that lie far outside the others, as a code for "no answer" or a slip of the hand does."""

from collections.abc import Mapping
from itertools import accumulate, pairwise
from statistics import median_low

USUAL_CODES = {-9, -97, -98, -99, -999, -9999, 999, 9999}
LEAST_GAP = 9
"""So that no score of a scale from 1 to 10 is stray, however the others lie."""


def usual_range(counts: Mapping[float, int]) -> tuple[float, float]:
    """The lowest and the highest of the scores that hang together with the median, given how often each occurs."""
    scores, half = sorted(counts), sum(counts.values()) / 2
    low = high = next(place for place, total in enumerate(accumulate(counts[s] for s in scores)) if total >= half)
    step = median_low(b - a for a, b in pairwise(scores)) if len(scores) > 3 else 0
    is_percentage = 10 < scores[low] <= 100 and scores[low] != 99

    def belongs(score: float, gap: float) -> bool:
        span = scores[high] - scores[low]
        if score in USUAL_CODES:
            return gap <= max(span / 2, 4)
        return gap <= max(2 * span, 3 * step, LEAST_GAP) or (is_percentage and 0 <= score <= 100)

    while True:
        if low > 0 and belongs(scores[low - 1], scores[low] - scores[low - 1]):
            low -= 1
        elif high + 1 < len(scores) and belongs(scores[high + 1], scores[high + 1] - scores[high]):
            high += 1
        else:
            return scores[low], scores[high]
