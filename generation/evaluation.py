"""How well a network predicts verse that it has not seen."""

import math
from collections.abc import Sequence
from random import Random

import torch

from generation.batches import Batch, encode_line, group_rows
from generation.networks import Network


@torch.no_grad()
def bits_per_character(network: Network, snippets: Sequence[Sequence[str]]) -> float:
    """All the bits that the snippets cost, over the characters that a player would see.

    Line ends and the hierarchical model's boundary marks cost bits. Boundary marks are not
    characters, so all six models share one denominator.
    """
    network.eval()
    rows = [[encode_line(line, network.vocabulary) for line in lines] for lines in snippets]
    batches = (Batch.of(group, network.device) for group in group_rows(rows, 128, Random(0)))
    nats = sum(float(network(batch).sum()) for batch in batches)
    return nats / math.log(2) / sum(len("\n".join(lines)) for lines in snippets)
