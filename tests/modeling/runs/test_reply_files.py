import json

import pytest

from modeling.metrics.references import read_lines, read_references
from modeling.scores.fitting import check_order
from modeling.scores.published import score_files
from tests.corpora import save
from wozlab.dialogue.errors import InputError

SAID = {"2": "No milk is left today.", "3": "The rice is on the top shelf.", "4": "We sell oil in big cans."}
LINES = [{"id": key, "replies": [text]} for key, text in SAID.items()]


@pytest.fixture
def score(wozlab, tmp_path):
    def turns(text):
        return [{"role": "driver", "text": "Any?"}, {"role": "assistant", "text": text}]

    made = [{"id": key, "domain": "shop", "split": "test", "turns": turns(text)} for key, text in SAID.items()]
    (tmp_path / "shop.jsonl").write_text("\n".join(map(json.dumps, made)))
    wozlab("dataset import --format jsonl --name shop", tmp_path / "shop.jsonl")

    def score(lines, *options):
        texts = [line if isinstance(line, str) else json.dumps(line, ensure_ascii=False) for line in lines]
        (tmp_path / "replies.txt").write_bytes("\r\n".join(texts).encode())
        return wozlab("score --dataset shop --json --predictions", tmp_path / "replies.txt", *options)

    return score


@pytest.mark.parametrize("as_id", [str, int])
def test_lines_with_ids_are_matched_by_id(score, as_id):
    assert score([line | {"id": as_id(line["id"])} for line in reversed(LINES)])["bleu"] == pytest.approx(100)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (LINES[:2], 'no line for 1 of the dialogues in shop@1 test, such as "4"'),
        ([*LINES, LINES[0]], 'line 4: the id "2" is also that of line 1'),
        ([*LINES[:2], {"id": "1", "replies": ["Tea"]}], 'line 3: shop@1 test has no dialogue "1"'),
        ([*LINES[:2], {"replies": ["Oil"]}], "line 3: has no id"),
        ([*LINES[:2], LINES[2] | {"failures": [None, "blank"]}], "line 3: has 2 failures for 1 replies"),
        ([{"replies": [text]} for text in reversed(SAID.values())], "in another order"),
        (list(reversed(SAID.values())), "in another order"),
        (["no milk is left today", "the rice is on the top_shelf", "we sell oil"], "words joined by _"),
        (["\r".join(SAID.values())], "has 1 lines.*LF or CRLF"),
    ],
)
def test_a_file_that_would_be_misread_is_refused_with_the_cause(score, lines, message):
    with pytest.raises(InputError, match=message):
        score(lines)


def test_a_file_can_be_scored_as_it_is(score):
    assert score(reversed(SAID.values()), "--as-is")["bleu"] < 50


@pytest.mark.parametrize("mark", "\r\v\f\x1c\x85\u2028\u2029")
def test_only_lf_and_crlf_end_a_line(score, mark):
    assert score([text.replace(" ", mark, 1) for text in SAID.values()])["bleu"] == pytest.approx(100)


def test_blank_replies_in_a_file_are_counted_with_the_cause_that_it_gives(score):
    lines = [LINES[0], {"id": "3", "replies": [" "]}, {"id": "4", "replies": [""], "failures": ["cut off"]}]
    assert score(lines)["failures"] == {"blank": 1, "cut off": 1}


def test_a_reply_that_is_marked_as_failed_or_is_invisible_is_scored_as_empty(score):
    found = score([LINES[0], {"id": "3", "replies": ["\u200b"]}, LINES[2] | {"failures": ["cut off"]}])
    assert (found["failures"], found["bleu"]) == ({"blank": 1, "cut off": 1}, pytest.approx(100 / 3))


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        ("it is at the_westin today.", "punctuation attached"),
        ("It is at the_westin today .", "capital letters"),
        ("it is at the westin today .", 'have "the westin" for "the_westin"'),
    ],
)
def test_replies_that_are_not_spaced_like_published_references_are_refused(tmp_path, reply, message):
    (tmp_path / "test.txt").write_text("#navigate#\n1 where\tit is at the_westin today .\t['the_westin']\n")
    (tmp_path / "out.txt").write_text(reply)
    save(tmp_path, {"kvret_entities.json": {"poi": ["the westin"]}})
    with pytest.raises(InputError, match=message):
        score_files(tmp_path / "out.txt", tmp_path / "test.txt")
    assert score_files(tmp_path / "out.txt", tmp_path / "test.txt", as_is=True)[0].bleu < 100


@pytest.mark.once
@pytest.mark.parametrize("name", ["gpt-j-8-shot-a", "gpt-neo-1.3b-0-shot"])
def test_published_outputs_pass_in_their_order_and_in_no_other(public_data, name):
    folder = public_data / "kvret-mem2seq"
    path, published = folder / f"outputs/{name}.txt", folder / "glmp/test.txt"
    assert score_files(path, published)[0].replies == 807
    references = [each.response for dialogue in read_references(published).dialogues for each in dialogue.exchanges]
    check_order("constant", ["you re welcome"] * 807, references, "")
    for order in (reversed, sorted):
        with pytest.raises(InputError, match="in another order"):
            check_order(name, list(order(read_lines(path))), references, "")
