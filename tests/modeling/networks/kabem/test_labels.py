from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from modeling.networks.kabem.encoders import pack
from modeling.networks.kabem.labels import Labels, best_labels
from modeling.networks.kabem.pretrained import fetch_encoder
from modeling.networks.kabem.utterances import Utterance, read_utterance, windows_of, word_tokenizer
from wozlab.dialogue.conversation import Span
from wozlab.dialogue.errors import InputError

pytestmark = pytest.mark.once
LABELS = Labels([], ["city", "price"])


@pytest.fixture(scope="module", params=["pieces", "words"])
def tokenizer(request, encoder):
    return fetch_encoder(str(encoder))[1] if request.param == "pieces" else word_tokenizer(["to to"])


@pytest.mark.parametrize(
    ("before", "value", "after"),
    [
        ("To ", "San José", "?"),
        ("  It is\t", "$12.50", ", sir"),
        ("İİ 😀😀 ", "Zürich", "."),
        ("a\u200b cafe\u0301 in\n", "Bogota\u0301", ""),
        ("我去", "北京", "了"),
        ("(", "7:30pm", ")"),
    ],
)
def test_spans_map_back_to_the_right_characters(tokenizer, before, value, after):
    places = read_utterance(before + value + after, tokenizer).places
    span = Span(slot="price", start=len(before), end=len(before + value))
    assert LABELS.to_spans(LABELS.of_spans([span], places), places) == [span]


def test_neighbouring_values_of_one_slot_stay_apart(tokenizer):
    places = read_utterance("Oslo New York", tokenizer).places
    spans = [Span(slot="city", start=0, end=4), Span(slot="city", start=5, end=13)]
    assert LABELS.to_spans(LABELS.of_spans(spans, places), places) == spans


@pytest.mark.parametrize(("count", "size"), [(6, 8), (7, 8), (10, 9), (100, 8), (101, 60)])
def test_windows_hold_each_word_once_at_its_own_piece(count, size):
    firsts = list(range(1, count + 1))
    turn = Utterance([-1, *firsts, -2], list(map(str, firsts)), [(n, n) for n in firsts], firsts)
    windows = windows_of(turn, size)
    assert [window.pieces[first] for window in windows for first in window.firsts] == firsts
    assert all(len(each.pieces) <= size and (each.pieces[0], each.pieces[-1]) == (-1, -2) for each in windows)


def test_a_turn_past_the_stated_length_is_refused_rather_than_cut():
    with pytest.raises(InputError, match="over 50,000 characters"):
        read_utterance("word " * 10_001, word_tokenizer([]))


@given(st.integers(0, 1000), st.integers(0, 4))
def test_decoding_finds_the_best_sequence_in_which_every_span_has_a_beginning(seed, words):
    scores = np.random.default_rng(seed).normal(size=(words, 5))
    allowed = (
        list(labels)
        for labels in product(range(5), repeat=words)
        if all(label not in (2, 4) or label - before in (0, 1) for before, label in pairwise((0, *labels)))
    )
    assert best_labels(scores) == max(allowed, key=lambda labels: scores[range(words), labels].sum())


@given(st.lists(st.integers(1, 60), min_size=1, max_size=30))
def test_packed_turns_neither_overlap_nor_cross_rows(lengths):
    starts, rows, columns = pack(lengths)
    taken = [range(start, start + length) for start, length in zip(starts, lengths, strict=True)]
    assert len(set().union(*taken)) == sum(lengths)
    assert all(cells[0] // columns == cells[-1] // columns < rows for cells in taken)
