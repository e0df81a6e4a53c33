"""Each turn on its own becomes a vector for the turn and one for each of its words."""

from collections.abc import Sequence
from itertools import accumulate
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from modeling.networks.kabem.sequences import run_lstm
from modeling.networks.kabem.utterances import Utterance, windows_of


class PretrainedEncoder(nn.Module):
    """Packs turns side by side into rows. Each has its own positions and attends only to itself."""

    def __init__(self, model: Any, pooling: str, max_tokens: int = 512) -> None:
        super().__init__()
        model.pooler = None
        self.model, self.width, self.pooling = model, model.config.hidden_size, pooling
        self.max_tokens = max_tokens
        # RoBERTa counts positions from just after its padding piece.
        self._first_position = getattr(model.embeddings, "padding_idx", -1) + 1

    def forward(self, utterances: Sequence[Utterance]) -> tuple[Tensor, Tensor]:
        """-> turns (turns, width), words (words, width)."""
        divided = [windows_of(utterance, self.max_tokens) for utterance in utterances]
        vectors, words = self._encode([window for windows in divided for window in windows])
        if len(vectors) > len(utterances):
            vectors = torch.stack([own.mean(0) for own in vectors.split([len(windows) for windows in divided])])
        return vectors, words

    def _encode(self, utterances: Sequence[Utterance]) -> tuple[Tensor, Tensor]:
        starts, rows, columns = pack([len(utterance.pieces) for utterance in utterances])
        table = np.zeros((3, rows * columns), np.int64)
        for number, (start, utterance) in enumerate(zip(starts, utterances, strict=True), 1):
            size = len(utterance.pieces)
            table[:, start : start + size] = utterance.pieces, range(size), [number] * size
        pieces, positions, owners = torch.from_numpy(table).to(self.model.device).view(3, rows, columns)
        states = self.model(
            input_ids=pieces,
            position_ids=positions + self._first_position,
            attention_mask=owners[:, None, :, None] == owners[:, None, None, :],
        ).last_hidden_state.flatten(0, 1)
        words = _pick(states, _first_pieces(utterances, starts))
        if self.pooling == "cls":
            return _pick(states, starts), words
        sums = states.new_zeros(len(utterances) + 1, self.width).index_add(0, owners.flatten(), states)
        return sums[1:] / owners.flatten().bincount()[1:, None], words


class WordLstm(nn.Module):
    """The baselines' encoder. A turn's vector is the greatest value of each feature over its words."""

    def __init__(self, words: int, width: int, dropout: float) -> None:
        super().__init__()
        self.width = 2 * width
        self.embed = nn.Sequential(nn.Embedding(words, width), nn.Dropout(dropout))
        self.lstm = nn.LSTM(width, width, bidirectional=True)

    def forward(self, utterances: Sequence[Utterance]) -> tuple[Tensor, Tensor]:
        lengths = [len(utterance.pieces) for utterance in utterances]
        pieces = torch.tensor([piece for utterance in utterances for piece in utterance.pieces])
        states = run_lstm(self.lstm, self.embed(pieces.to(next(self.parameters()).device)), lengths)
        turns = nn.utils.rnn.pad_sequence(list(states.split(lengths)), padding_value=-1).amax(0)
        return turns, _pick(states, _first_pieces(utterances, [0, *accumulate(lengths[:-1])]))


def pack(lengths: Sequence[int]) -> tuple[list[int], int, int]:
    """First fit, longest first -> where each starts when the rows are laid end to end, the rows, and their length."""
    rows = max(sum(lengths) // max(lengths), 1)
    columns = -(-sum(lengths) // rows) + (rows > 1)
    starts, used = [0] * len(lengths), [0]
    for number in sorted(range(len(lengths)), key=lambda number: -lengths[number]):
        row = next((row for row, taken in enumerate(used) if taken + lengths[number] <= columns), len(used))
        if row == len(used):
            used.append(0)
        starts[number] = row * columns + used[row]
        used[row] += lengths[number]
    return starts, len(used), columns


def _first_pieces(utterances: Sequence[Utterance], starts: Sequence[int]) -> list[int]:
    return [start + first for start, utterance in zip(starts, utterances, strict=True) for first in utterance.firsts]


def _pick(states: Tensor, places: list[int]) -> Tensor:
    return states.index_select(0, torch.tensor(places, dtype=torch.long, device=states.device))
