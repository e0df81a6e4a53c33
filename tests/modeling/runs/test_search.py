import math

import pytest

from modeling.networks.kv_net.recipes import SEARCH
from modeling.networks.kv_net.settings import KvSettings
from modeling.runs.search import draw_trials


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("count", [0, 1, 3, 10])
def test_the_runs_own_settings_come_first_and_then_each_part_of_each_range_gets_a_trial(seed, count):
    own, *trials = draw_trials(SEARCH, KvSettings(seed=seed, dropout=0.4), 1 + count)
    assert own == {"learning_rate": 2e-3, "dropout": 0.4, "l2": 5e-6}
    assert sorted(int(count * (math.log10(each["learning_rate"]) + 4)) for each in trials) == list(range(count))
    assert sorted(int(count * 10 * (each["dropout"] - 0.1)) for each in trials) == list(range(count))


def test_the_trials_follow_from_the_seed():
    first, again, other = (draw_trials(SEARCH, KvSettings(seed=seed), 3) for seed in (0, 0, 1))
    assert first == again != other
