"""The four models of the paper's Table 3, and one ablation. Importing this needs no torch."""

from typing import Any

from modeling.networks.kv_net.settings import KvSettings
from modeling.training.recipe import Range, Recipe

PAPER = {
    "masked": False,
    "attention_size": 200,
    # An embedding is a layer with a single input, so unit scaling gives it a variance of 1: the square root of `size`.
    "embedding_scale": 14,
    "dropout": 0.15,
    "learning_rate": 1e-3,
    "decay": False,
    "epochs": 30,
    "patience": 5,
    "name_entries": False,
    "named_rows_only": False,
    "summed_inputs": False,
    "own_row_from": 1,
    "whole_softmax": True,
    "spelling": "sampled",
}
SEARCH = {"learning_rate": Range(1e-4, 1e-3, log=True), "dropout": Range(0.1, 0.2), "l2": Range(3e-6, 1e-5, log=True)}
"""The ranges of the random search, from section 5.2, which gives dropout as keep rates of 0.8 to 0.9."""
BLIND = {
    "kb_attention": False,
    "masked": False,
    "name_entries": False,
    "named_rows_only": False,
    "summed_inputs": False,
    "own_row_from": 1,
}
"""The settings of the paper's baselines, which turn off all that rests on the table's keys or rows."""


def _recipe(description: str, **fixed: Any) -> Recipe:
    return Recipe(
        description=description,
        task="reply",
        settings=KvSettings,
        code="modeling.networks.kv_net.training",
        fixed={"encoder_attention": True, "kb_attention": True, "copying": False} | fixed,
        presets={"paper": PAPER},
        search=SEARCH,
    )


RECIPES = {
    "kv-net": _recipe("The Key-Value Retrieval Network of Eric et al. (2017)"),
    "kv-net-no-attn": _recipe("kv-net without attention over the history", encoder_attention=False),
    "kv-net-no-keys": _recipe(
        "kv-net that knows which entries there are, but attends to none", kb_attention=False, masked=True
    ),
    "seq2seq": _recipe("Attention over the history, and no sight of the knowledge base", **BLIND),
    "copy-net": _recipe("seq2seq that can copy values from the history", copying=True, **BLIND),
}
