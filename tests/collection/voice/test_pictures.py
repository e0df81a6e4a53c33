from base64 import b64encode
from pathlib import Path

import pytest

from collection.voice.pictures import BUILT_IN, FOLDER
from tests.relays import start
from tests.studies import study_file
from wozlab.crowd.studies import create_study, revise_study
from wozlab.dialogue.errors import InputError

pytestmark = pytest.mark.django_db
SVG = b'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 9 9">%s</svg>'
OWN = {"share": 1, "pictures": [{"domain": "weather", "file": "sky.svg", "alt": "A <b>sky</b>"}]}


def relay(spoken=OWN, **settings):
    return study_file(
        **{"name": "own", "kind": "relay", "seed": 0, "domains": ["weather"], "spoken": spoken} | settings
    )


def test_every_drawing_has_a_text_alternative():
    assert {path.stem for path in FOLDER.iterdir()} == {name for each in BUILT_IN.values() for name in each}


def test_an_own_picture_is_pinned_and_outlives_a_revision_in_the_console(tmp_path):
    (tmp_path / "sky.svg").write_bytes(picture := SVG % b'<circle r="4"/>')
    create_study(relay(), tmp_path)
    (tmp_path / "sky.svg").unlink()
    page = start(revise_study(relay(title="Revised"))).page()
    assert f'src="data:image/svg+xml;base64,{b64encode(picture).decode()}" alt="A &lt;b&gt;sky' in page


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SVG % b"<script>1</script>", "holds script"),
        (SVG % b'<circle onclick="1"/>', "holds script"),
        (b"<html></html>", "not a PNG"),
        (b"GIF89a\x00", "not a PNG"),
        (b"\x89PNG\r\n" + bytes(600_000), "larger than 500 KB"),
    ],
    ids=["script", "handler", "html", "gif", "large"],
)
def test_a_picture_is_refused_with_its_place(tmp_path, content, message):
    (tmp_path / "sky.svg").write_bytes(content)
    with pytest.raises(InputError, match=f"study.yaml.*sky.svg.*{message}"):
        create_study(relay(), tmp_path)


@pytest.mark.parametrize("spoken", [OWN, {"share": 1, "whisper": "models/whisper"}])
def test_the_console_names_no_path(spoken):
    with pytest.raises(InputError, match="be named here"):
        create_study(relay(spoken))


def test_an_own_domain_needs_a_picture():
    with pytest.raises(InputError, match="has no picture"):
        create_study(relay({"share": 0.5}, domains=["shop.yaml"]), Path(__file__).parents[2] / "dialogue")
