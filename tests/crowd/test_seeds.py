import pytest

from collection.scenarios import draft_dialogue
from tests.studies import Worker, study_file
from wozlab.crowd.studies import create_study, revise_study

pytestmark = pytest.mark.django_db


def test_studies_without_a_seed_play_scenarios_of_their_own():
    studies = [create_study(study_file(kind=kind)) for kind in ("live", "live", "relay", "live-eval")]
    played = {draft_dialogue(study, ("weather", n)).scenario.model_dump_json() for study in studies for n in range(10)}
    assert len(played) == 40


@pytest.mark.parametrize("written", [{}, {"seed": 0}, {"seed": 7}])
def test_a_file_without_a_seed_keeps_the_one_that_is_stored(written):
    study = create_study(study_file(name="pilot", **written))
    seed = study.revision.settings["seed"]
    assert seed == written.get("seed", seed)
    Worker(study).start()
    assert revise_study(study_file(name="pilot")).revision.number == 1
    revised = revise_study(study_file(name="pilot", title="Another"))
    assert (revised.revision.number, revised.config.seed) == (2, seed)
