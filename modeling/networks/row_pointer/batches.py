"""Examples padded into tensors."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import TypeVar

import numpy as np
import torch
from torch import Tensor

from modeling.networks.row_pointer.examples import Example

Item = TypeVar("Item")


@dataclass(frozen=True)
class Batch:
    """Padded examples. Every shape starts with the batch, and padding is 0."""

    tokens: Tensor
    """(tokens,) ids of the history."""
    distances: Tensor
    """(tokens,) how many turns ago."""
    token_features: Tensor
    cells: Tensor
    """(rows, columns) ids."""
    columns: Tensor
    """(columns,) attributes."""
    cell_features: Tensor
    row_features: Tensor
    links: Tensor
    """(tokens, rows, columns) how strongly a token refers to a cell."""
    copy_symbols: Tensor
    copy_attributes: Tensor
    copy_units: Tensor
    """(copyable,) each: what stands behind the ids that are not sayable words. The first is a blank."""
    reply: Tensor
    slots: Tensor


def collate(examples: Sequence[Example], device: torch.device) -> Batch:
    tensors = {"reply": torch.empty(0), "slots": torch.empty(0)}
    for name, first in examples[0].arrays.items():
        arrays = [example.arrays[name] for example in examples]
        padded = np.zeros((len(arrays), *map(max, zip(*(array.shape for array in arrays), strict=True))), first.dtype)
        for number, array in enumerate(arrays):
            padded[number][tuple(slice(size) for size in array.shape)] = array
        tensors[name] = torch.from_numpy(padded).to(device, non_blocking=True)
    return Batch(**tensors)


def shuffled(examples: Sequence[Example], size: int, rng: random.Random) -> list[list[Example]]:
    """Batches in which table, reply and history are of like sizes, so that little is padding."""
    ordered = rng.sample(examples, len(examples))
    batches = []
    ordered.sort(key=_table_size)
    for _, alike in groupby(ordered, _table_size):
        for pool in _pieces(sorted(alike, key=lambda example: len(example.arrays["tokens"])), 6 * size):
            batches += _pieces(sorted(pool, key=lambda example: len(example.arrays["reply"]) + rng.gauss(0, 2)), size)
    return rng.sample(batches, len(batches))


def alike(examples: Sequence[Example], size: int) -> list[list[int]]:
    """The examples' numbers, in batches whose tables are of like sizes."""
    numbers = sorted(range(len(examples)), key=lambda number: _table_size(examples[number]))
    groups = groupby(numbers, lambda number: _table_size(examples[number]))
    return [piece for _, group in groups for piece in _pieces(list(group), size)]


def _table_size(example: Example) -> int:
    return ((len(example.rows) + 7) // 8).bit_length()


def _pieces(items: list[Item], size: int) -> list[list[Item]]:
    return [items[start : start + size] for start in range(0, len(items), size)]
