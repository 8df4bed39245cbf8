"""From logits to one symbol: temperature, top-k, nucleus, and each snippet's own random stream."""

import torch
from torch import Tensor

from generation.config import Truncation

_STEP = 0x9E3779B97F4A7C15 - 2**64  # SplitMix64's constants, as signed integers
_ROUNDS = ((30, 0xBF58476D1CE4E5B9 - 2**64), (27, 0x94D049BB133111EB - 2**64), (31, 1))
_UNIFORM_BITS = 24  # as many as a float32 holds


def scramble(numbers: Tensor) -> Tensor:
    for shift, factor in _ROUNDS:
        numbers = (numbers ^ ((numbers >> shift) & ((1 << 64 - shift) - 1))) * factor
    return numbers


def uniforms(streams: Tensor, draws: Tensor) -> Tensor:
    """The draw-th number of each stream, in (0, 1].

    Torch's generators have one stream for a whole batch, so a snippet would depend on its batch.
    """
    bits = scramble(streams + draws * _STEP) & (2**_UNIFORM_BITS - 1)
    return (bits + 1).float() / 2**_UNIFORM_BITS


def pick(logits: Tensor, temperatures: Tensor, uniform: Tensor, truncation: Truncation) -> Tensor:
    """Draw from softmax(logits / T) by inverting its CDF: [n, symbols], [n], [n] -> [n]"""
    logits, symbols = logits / temperatures[:, None], None
    if truncation.top_k or truncation.top_p:
        logits, symbols = logits.topk(min(truncation.top_k or logits.shape[1], logits.shape[1]))
    cumulative = logits.softmax(dim=1).cumsum_(dim=1)
    total = cumulative[:, -1:]
    if truncation.top_p:
        total = cumulative.gather(1, torch.searchsorted(cumulative, total * truncation.top_p))
    chosen = torch.searchsorted(cumulative, uniform[:, None] * total)
    return (chosen if symbols is None else symbols.gather(1, chosen))[:, 0]
