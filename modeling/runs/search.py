"""The settings that a random search tries."""

from typing import Any

from modeling.training.recipe import Range


def draw_trials(ranges: dict[str, Range], settings: Any, count: int) -> list[dict[str, Any]]:
    """Return the settings of a random search's trials. They follow from the seed, so a resumed search gets the same.

    The first keeps the run's own, so that searching never does worse on dev than not searching. The others fall one
    in each equal part of every range, since a few independent draws can leave most of it untried.
    """
    # Imported here, since it would add a second and 60 MB to every process.
    from scipy.stats.qmc import LatinHypercube

    points = LatinHypercube(len(ranges), rng=settings.seed).random(count - 1).tolist()
    drawn = [{name: ranges[name].at(share) for name, share in zip(ranges, point, strict=True)} for point in points]
    return [{name: getattr(settings, name) for name in ranges}, *drawn]
