"""Every model that can be trained. Importing this needs no torch."""

from importlib import import_module
from types import ModuleType

from modeling.networks.fine_tune import recipes as fine_tune
from modeling.networks.kabem import recipes as kabem
from modeling.networks.kv_net import recipes as kv_net
from modeling.networks.row_pointer import recipes as row_pointer
from modeling.training.recipe import Recipe
from wozlab.dialogue.errors import InputError, no_such

RECIPES: dict[str, Recipe] = {**kv_net.RECIPES, **row_pointer.RECIPES, **kabem.RECIPES, **fine_tune.RECIPES}

MODELS_EXTRA = {"torch", "transformers", "tokenizers", "safetensors", "peft"}


def recipe_named(name: str) -> Recipe:
    if name not in RECIPES:
        raise InputError(no_such("model", name, RECIPES))
    return RECIPES[name]


def import_heavy(module: str) -> ModuleType:
    """Import code that needs the extra `models`, or say how to install it."""
    try:
        return import_module(module)
    except ModuleNotFoundError as error:
        if (missing := (error.name or "").partition(".")[0]) not in MODELS_EXTRA:
            raise
        raise InputError(
            f'Trained models need {missing}, which is not installed here. Run: pip install "wozlab[models]"'
        ) from None
