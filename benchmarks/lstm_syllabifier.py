"""The paper's syllabifier: an LSTM that marks the letters where a syllable starts.

CMUdict has no boundaries in spellings, so the labels come from aligning each word with its vowels.
"""

import functools
from collections.abc import Callable, Sequence
from itertools import accumulate, groupby, pairwise
from random import Random

import torch
from torch import Tensor, nn

from generation.pronunciation import dictionary
from generation.syllables import syllabify

EPOCHS, BATCH_SIZE, HELD_OUT = 4, 128, 5000


class Tagger(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.embedding, self.output = nn.Embedding(128, 32), nn.Linear(192, 1)
        self.lstm = nn.LSTM(32, 96, num_layers=2, batch_first=True, bidirectional=True)

    def forward(self, words: Sequence[str]) -> Tensor:
        """Words of one length -> [words, letters]"""
        letters = torch.tensor([list(word.encode("ascii", "replace")) for word in words])
        return self.output(self.lstm(self.embedding(letters))[0])[:, :, 0]


def _labels(word: str) -> list[float]:
    starts = set(accumulate(map(len, syllabify(word))))
    return [float(place in starts) for place in range(len(word))]


def train_syllabifier() -> Callable[[str], Sequence[str]]:
    torch.manual_seed(0)
    rng, tagger = Random(0), Tagger()
    words = rng.sample(sorted(dictionary()), len(dictionary()))
    groups = [list(group) for _, group in groupby(sorted(words[HELD_OUT:], key=len), key=len)]
    batches = [g[at : at + BATCH_SIZE] for g in groups for at in range(0, len(g), BATCH_SIZE)]
    optimiser = torch.optim.Adam(tagger.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 8e-3, EPOCHS * len(batches))
    for _ in range(EPOCHS):
        for batch in rng.sample(batches, len(batches)):
            labels = torch.tensor(list(map(_labels, batch)))
            optimiser.zero_grad()
            nn.functional.binary_cross_entropy_with_logits(tagger(batch), labels).backward()
            optimiser.step()
            schedule.step()

    @functools.cache
    @torch.no_grad()
    def split(word: str) -> tuple[str, ...]:
        cuts = [place for place, logit in enumerate(tagger([word])[0]) if place and logit > 0]
        return tuple(word[start:end] for start, end in pairwise([0, *cuts, len(word)]))

    right = sum(split(word) == syllabify(word) for word in words[:HELD_OUT]) / HELD_OUT
    print(f"The LSTM splits {right:.1%} of held-out CMUdict words as their labels do.")
    return split
