import pytest
import torch
from transformers import AutoConfig, AutoModel

from modeling.networks.kabem.encoders import PretrainedEncoder
from modeling.networks.kabem.pretrained import FAMILIES
from modeling.networks.kabem.recipes import PRESETS, RECIPES
from modeling.networks.kabem.settings import KabemSettings
from modeling.networks.kabem.training import prepare
from modeling.networks.kabem.utterances import Utterance, read_utterance
from modeling.training.devices import prepare_hardware
from wozlab.dialogue.conversation import Turn

pytestmark = pytest.mark.once


def said(*texts):
    return [Turn(role=("driver", "assistant")[number % 2], text=text) for number, text in enumerate(texts)]


@pytest.fixture
def tagger_of(data, settings_of, tmp_path):
    def tagger_of(model, **changes):
        settings = settings_of(model, **changes)
        tagger = prepare(data, settings, prepare_hardware(settings), tmp_path).tagger
        # The context layers start as the identity, which would hide a leak.
        for parameter in tagger.network.eval().parameters():
            torch.nn.init.normal_(parameter, std=0.4)
        return tagger

    return tagger_of


@torch.no_grad()
def scores(tagger, *dialogues):
    """A flat tensor of act and slot scores for each turn."""
    utterances = [read_utterance(turn.text, tagger.tokenizer) for dialogue in dialogues for turn in dialogue]
    acts, slots = tagger.network(dialogues, utterances)
    by_turn = zip(acts, slots.split([len(utterance.words) for utterance in utterances]), strict=True)
    return [torch.cat([of_acts, of_slots.flatten()]) for of_acts, of_slots in by_turn]


@pytest.mark.parametrize("model", RECIPES)
def test_neither_a_later_turn_nor_another_dialogue_changes_a_prediction(tagger_of, model):
    tagger, start = tagger_of(model), ["Find a cafe", "", "Oslo"]
    alone = scores(tagger, said(*start))
    among = scores(tagger, said("I need the hospital"), said(*start, "Which street?", "a gas station, please."))
    torch.testing.assert_close(among[1:4], alone, atol=1e-4, rtol=0)


@pytest.mark.parametrize("model", RECIPES)
def test_an_earlier_turn_matters_only_to_a_model_with_context(tagger_of, model):
    tagger = tagger_of(model)
    one, other = (scores(tagger, said(first, "Oslo"))[1] for first in ("Which street?", "Take me to a cafe"))
    assert torch.allclose(one, other, atol=1e-5) == (RECIPES[model].fixed["context"] == "none")


@pytest.mark.parametrize("model", ["kabem", "mid-sf"])
def test_a_turn_longer_than_max_tokens_is_read_to_its_end(tagger_of, model):
    tagger, start = tagger_of(model, max_tokens=8), "Find a cafe " * 200
    assert [word.text for word in tagger.explain(said(f"{start} Oslo")).words] == [*start.split(), "Oslo"]
    one, other = (scores(tagger, said(f"{start} {last}"))[0] for last in ("cafe", "hospital"))
    assert not torch.allclose(one[-3:], other[-3:], atol=1e-5)


@pytest.mark.parametrize("family", FAMILIES)
def test_a_packed_turn_has_the_vectors_that_it_has_alone(family):
    torch.manual_seed(0)
    config = AutoConfig.for_model(family, vocab_size=40, hidden_size=24, num_hidden_layers=1, num_attention_heads=2)
    model = AutoModel.from_config(config, attn_implementation="sdpa").eval()
    rows = [list(range(2 + size, 2 + 2 * size)) for size in (9, 2, 4, 3, 5)]
    utterances = [Utterance(row, [], [], list(range(1, len(row)))) for row in rows]
    with torch.no_grad():
        alone = [model(input_ids=torch.tensor([row])).last_hidden_state[0] for row in rows]
        turns, words = PretrainedEncoder(model, "cls")(utterances)
        means, _ = PretrainedEncoder(model, "mean")(utterances)
    torch.testing.assert_close(means, torch.stack([states.mean(0) for states in alone]))
    torch.testing.assert_close(turns, torch.stack([states[0] for states in alone]))
    torch.testing.assert_close(words, torch.cat([states[1:] for states in alone]))


@torch.no_grad()
def test_a_word_without_triples_or_a_number_mixes_with_zeros(tagger_of):
    words = torch.randn(3, 16)
    fused = tagger_of("kabem").network.fusion(words, ["xyzzy", "7", "Cafe"])
    kept = fused.gate[:, None] * words
    torch.testing.assert_close(fused.words[:2], kept[:2])
    assert not torch.allclose(fused.words[2], kept[2], atol=1e-3)
    torch.testing.assert_close(fused.attention[:2], torch.full((2, 5), 0.2))


def test_an_explanation_has_the_last_turns_tags_and_each_words_triples(tagger_of):
    tagger, turns = tagger_of("kabem"), said("Hello", "Its name?", "A cafe at 7")
    explanation, tags = tagger.explain(turns), tagger.tag([turns])[0][-1]
    assert (explanation.acts, explanation.spans) == (tags.acts, tags.spans)
    assert [(word.text, len(word.triples)) for word in explanation.words] == [
        ("A", 0),
        ("cafe", 2),
        ("at", 0),
        ("7", 0),
    ]
    cafe = explanation.words[1]
    assert [(each.relation, each.tail) for each in cafe.triples] == [("IsA", "place"), ("UsedFor", "drinking_coffee")]
    assert sum(each.attention for each in cafe.triples) == pytest.approx(1)
    assert 0 < cafe.gate < 1


@pytest.mark.parametrize("model", ["kabem", "kaslum"])
def test_dialogues_without_turns_or_words_get_no_spans(tagger_of, model):
    tagger = tagger_of(model)
    assert [[tags.spans for tags in dialogue] for dialogue in tagger.tag([[], said(" "), []])] == [[], [[]], []]
    assert tagger.tag([[]]) == [[]]
    assert tagger.explain(said("")).words == []


def test_the_paper_preset_has_the_papers_settings():
    paper = KabemSettings(**PRESETS["paper"])
    assert paper.encoder.endswith("bert-base-uncased")
    assert (paper.context_layers, paper.context_heads, paper.context_width, paper.lstm_width) == (6, 4, 768, 256)
    assert (paper.max_tokens, paper.epochs, paper.learning_rate, paper.head_learning_rate) == (60, 60, 5e-5, 5e-5)
