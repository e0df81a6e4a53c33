from random import Random

import pytest
import torch

from modeling.networks.kv_net.batches import bucketed, collate
from modeling.networks.kv_net.recipes import PAPER, RECIPES
from modeling.networks.kv_net.settings import KvSettings
from modeling.networks.kv_net.training import KvLearner
from modeling.networks.kv_net.vocabulary import PAD

CPU = torch.device("cpu")


def learner_of(data, model="kv-net", **changes):
    torch.manual_seed(0)
    settings = KvSettings(**changes | {"size": 8, "attention_size": 6, "dropout": 0} | RECIPES[model].fixed)
    return KvLearner(data, settings, CPU)


def lstm_step(lstm, x, h, c):
    weight, bias = lstm.weight_ih_l0[:, :-1], lstm.weight_ih_l0[:, -1]
    i, f, g, o = (weight @ x + lstm.weight_hh_l0 @ h + bias).chunk(4)
    c = f.sigmoid() * c + i.sigmoid() * g.tanh()
    return o.sigmoid() * c.tanh(), c


def score(attention, key, state):
    w1 = torch.cat([attention.w1_key.weight, attention.w1_state.weight], 1)
    return attention.w.weight[0] @ torch.tanh(attention.w2.weight @ torch.tanh(w1 @ torch.cat([key, state])))


def by_the_equations(network, example):
    """One example, one step and one key at a time, over the paper's whole output of |V| + n."""

    def embed(parts):
        return sum(network.embedding.weight[part] for part in parts if part != PAD)

    h = c = torch.zeros(8)
    encoded, losses, words = [], [], network.words
    for parts in example.history:
        h, c = lstm_step(network.encoder, embed(parts), h, c)
        encoded.append(h)
    for parts, target, value in zip(example.inputs, example.targets, example.target_values, strict=True):
        h, c = lstm_step(network.decoder, embed(parts), h, c)
        features = h
        if network.history_attention:
            u = torch.stack([score(network.history_attention, each, h) for each in encoded])
            features = torch.cat([h, sum(a * each for a, each in zip(u.softmax(0), encoded, strict=True))])
        o = network.u.weight @ features
        logits, right = list(o[:words]), [target]
        for key, row in zip(example.keys, example.rows, strict=True):
            logits.append(o[words + row] + (score(network.kb_attention, embed(key), h) if network.kb_attention else 0))
        if network.settings.whole_softmax or not network.settings.masked:
            logits += [o[words + row] for row in range(1, len(o) - words) if row not in example.rows]
        if network.settings.copying:
            for place in example.values.nonzero()[0]:
                right += [len(logits)] * int(example.values[place] == value)
                logits.append(u[place])
        losses.append(-torch.stack(logits).softmax(0)[right].sum().log())
    return torch.stack(losses)


@pytest.mark.parametrize(
    ("model", "changes"), [*((name, {}) for name in RECIPES), ("kv-net", PAPER), ("kv-net", {"masked": False})]
)
@torch.no_grad()
def test_a_padded_batch_gives_the_losses_of_a_plain_loop_over_the_equations(in_car, model, changes):
    learner = learner_of(in_car, model, **changes)
    ordered = sorted(learner.examples, key=lambda each: len(each.keys))
    copied = next(each for each in ordered if len(each.keys) and each.target_values.any())
    examples = [ordered[0], copied, ordered[len(ordered) // 2]]
    assert len({len(each.history) for each in examples}) > 1 and len(examples[0].keys) == 0
    expected = torch.cat([by_the_equations(learner.network, each) for each in examples])
    torch.testing.assert_close(learner.network(collate(examples, CPU)), expected)


@pytest.mark.parametrize("model", RECIPES)
def test_padding_changes_no_gradient(in_car, model):
    learner = learner_of(in_car, model)
    network, examples = learner.network, learner.examples[:8]
    together = torch.autograd.grad(network(collate(examples, CPU)).sum(), network.parameters())
    alone = torch.autograd.grad(sum(network(collate([each], CPU)).sum() for each in examples), network.parameters())
    torch.testing.assert_close(together, alone, atol=1e-4, rtol=1e-4)


def test_weights_start_unit_scaled_with_the_forget_gates_open(in_car):
    torch.manual_seed(0)
    network = KvLearner(in_car, KvSettings(**PAPER), CPU).network
    assert network.embedding.weight[1:].std().item() == pytest.approx(1, abs=0.05)
    assert network.u(torch.randn(500, 400)).std().item() == pytest.approx(1, abs=0.05)
    for lstm in (network.encoder, network.decoder):
        assert [set(gate.tolist()) for gate in lstm.weight_ih_l0[:, -1].chunk(4)] == [{0}, {1}, {0}, {0}]


def test_buckets_hold_each_example_once(in_car):
    examples = learner_of(in_car).examples
    batches = bucketed(examples, 2, Random(0))
    assert sorted(id(each) for batch in batches for each in batch) == sorted(map(id, examples))
