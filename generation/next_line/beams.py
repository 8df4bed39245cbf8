"""The paper's beam search for one word, which can also be held to a list of words."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from statistics import fmean

import torch

from generation.next_line import drafts as pen
from generation.next_line.drafts import Drafts
from generation.next_line.lexicon import SYMBOL_IDS, SYMBOLS, WORD_END
from generation.next_line.networks import PhonemeNetwork
from generation.pronunciation import Phonemes

LONGEST_WORD = 14  # phonemes
_BEAM_WIDTH = 4


def beam_search(
    network: PhonemeNetwork,
    drafts: Drafts,
    starts: Sequence[Phonemes],
    within: Collection[Phonemes] | None = None,
) -> list[list[Phonemes]]:
    """For each draft, the words that a beam finds, by their symbols' mean probability.

    `starts` has what each has said of its word already. `within` allows only these words.
    """
    following: dict[Phonemes, list[int]] = {}
    for sound in within or ():
        for n, symbol in enumerate([*map(SYMBOL_IDS.__getitem__, sound), WORD_END]):
            following.setdefault(sound[:n], []).append(symbol)
    barred = {
        start: torch.full((len(SYMBOLS),), torch.inf).index_fill(0, torch.tensor(symbols), 0)
        for start, symbols in following.items()
    }
    found: list[list[tuple[float, Phonemes]]] = [[] for _ in starts]
    beams = [(owner, start, list[float]()) for owner, start in enumerate(starts)]
    going = replace(drafts, nats=torch.zeros(len(drafts)))
    for _ in range(LONGEST_WORD):
        costs = pen.only(pen.symbol_costs(network, going), WORD_END)
        if within:
            costs += torch.stack([barred[sound] for _, sound, _ in beams])
        best, symbols = costs.topk(_BEAM_WIDTH, largest=False)
        totals = (best + going.nats[:, None]).flatten()
        room = [_BEAM_WIDTH - len(words) for words in found]  # a finished beam is not replaced
        rows, chosen, longer = [], [], []
        chances, flat = (-best).exp().flatten().tolist(), symbols.flatten().tolist()
        for at in totals.argsort()[: int(totals.isfinite().sum())].tolist():
            owner, sound, earlier = beams[at // _BEAM_WIDTH]
            if not room[owner]:
                continue
            room[owner] -= 1
            if flat[at] == WORD_END:
                found[owner].append((fmean([*earlier, chances[at]]), sound))
            else:
                rows.append(at // _BEAM_WIDTH)
                chosen.append(flat[at])
                longer.append((owner, (*sound, SYMBOLS[flat[at]]), [*earlier, chances[at]]))
        if not (beams := longer):
            break
        going = pen.charged(going[rows], costs[rows], torch.tensor(chosen))
        going = pen.add_phonemes(network, going, torch.tensor(chosen))
    return [[sound for _, sound in sorted(words, reverse=True)] for words in found]
