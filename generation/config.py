"""The built-in networks, and the sizes and schedules that they are trained with."""

import math
from dataclasses import dataclass, replace
from typing import Any

from generation.errors import GenerationError

SCALES = ("character", "syllable", "hierarchical")
_CONDITIONED = "-conditioned"
PAPER_GENERATORS = tuple(scale + suffix for scale in SCALES for suffix in ("", _CONDITIONED))
RHYME_FIRST = "rhyme-first"
GENERATORS = (*PAPER_GENERATORS, RHYME_FIRST)  # those that write from templates or line counts

PHONEME, PHONEMES_ONLY, WORD_LSTM, LEAKY = "phoneme", "phonemes-only", "word-lstm", "phoneme-leaky"
BASELINES = (PHONEMES_ONLY, WORD_LSTM)
NEXT_LINE_MODELS = (PHONEME, *BASELINES, LEAKY)
BUILT_IN = (*GENERATORS, PHONEME)  # all that a study can play
TRAINABLE = (*GENERATORS, *NEXT_LINE_MODELS)

# Each snippet draws its temperature from this normal distribution. The original game's mean was
# about 0.8, at which networks as small as the shipped ones make up too many words.
TEMPERATURE, TEMPERATURE_SPREAD = 0.65, 0.075
PRECISIONS = ("int8", "bfloat16", "float16", "float32")  # of the sampler's arithmetic


@dataclass(frozen=True)
class Truncation:
    """Which symbols stay in the draw. The default keeps them all, as the paper does."""

    top_k: int | None = None  # only the k likeliest
    top_p: float | None = None  # only the fewest, likeliest first, that hold this probability


@dataclass(frozen=True)
class Config:
    """Everything needed to build one network and to repeat its training."""

    scale: str = "character"  # or the name of a next-line model
    conditioned: bool = False
    embedding_size: int = 100
    condition_size: int = 100  # in a next-line model, the size of a phoneme's embedding
    hidden_size: int = 640
    encoder_size: int = 50  # each direction of the hierarchical model's character encoder
    decoder_size: int = 640  # its character decoder
    tied: bool = False  # score symbols with their input embeddings, which saves most of the weights
    min_count: int = 1  # rhyme keys, or a next-line model's words, seen less share one embedding
    dropout: float = 0.2
    weight_decay: float = 1e-5
    learning_rate: float = 1e-3
    anneal: bool = False  # warm up, then bring the learning rate to zero at the last epoch
    batch_size: int = 256  # in snippets
    epochs: int = 50
    budget: int = 0  # the most snippets to train on over all epochs, if not 0
    patience: int = 2  # epochs without a better validation loss before training stops
    seed: int = 0
    eight_bit: bool = False  # store the weights in a byte each instead of two

    # What rhyme-first adds to the paper's hierarchical model.
    guided_decoder: bool = False  # the character decoder sees the conditions too
    countdown: bool = False  # the syllables still to write, in place of a length bucket
    backward: bool = False  # write each line's syllables from the last to the first
    spelled_rhyme: bool = False  # the sounds that the next syllables must have, beside the key
    practice: float = 0.0  # extra rows for each snippet, which drill all rhyme keys equally

    @property
    def generator(self) -> str:
        return RHYME_FIRST if self.backward else self.scale + _CONDITIONED * self.conditioned

    @property
    def loss_unit(self) -> str:
        """What the validation loss is averaged over."""
        if self.scale in NEXT_LINE_MODELS:
            return "word" if self.scale == WORD_LSTM else "symbol"
        return "character"

    def plan(self, rows: int) -> tuple[int, int]:
        """The epochs, and the most rows in each, for a corpus that is cut into about so many."""
        if self.budget and self.budget < rows * self.epochs:
            epochs = math.ceil(self.budget / rows)
            return epochs, self.budget // epochs
        return self.epochs, 2 * rows  # no limit: a new cut gives about as many


def _by_generator(scales: dict[str, Config], rhyme_first: Config) -> dict[str, Config]:
    configs = {}
    for scale in SCALES:
        configs[scale] = plain = replace(scales[scale], scale=scale)
        configs[scale + _CONDITIONED] = replace(plain, conditioned=True)
    configs[RHYME_FIRST] = replace(
        rhyme_first,
        scale="hierarchical",
        conditioned=True,
        guided_decoder=True,
        countdown=True,
        backward=True,
        spelled_rhyme=True,
    )
    return configs


_SMALL = Config(embedding_size=32, condition_size=32, anneal=True, batch_size=32, dropout=0.05)
_SMALL_SCALES = {
    "character": replace(_SMALL, hidden_size=320, learning_rate=4e-3),
    "syllable": replace(_SMALL, embedding_size=128, hidden_size=288, tied=True, learning_rate=3e-3),
    "hierarchical": replace(
        _SMALL, encoder_size=80, hidden_size=352, decoder_size=224, learning_rate=4e-3
    ),
}
# A fixed amount of work, whatever the size of the corpus.
_QUICK_SCALES = {
    scale: replace(config, epochs=30, budget=200_000, patience=4)
    for scale, config in _SMALL_SCALES.items()
}
_QUICK = _by_generator(
    _QUICK_SCALES, replace(_QUICK_SCALES["hierarchical"], condition_size=64, practice=1.0)
)
_PAPER = _by_generator(
    dict.fromkeys(SCALES, Config()),
    Config(anneal=True, learning_rate=2e-3, epochs=14, patience=14, practice=1.0),
)
# The shipped weights, each trained for as long as two cores allow.
_STARTER_SCHEDULES: dict[str, dict[str, Any]] = {
    "character": {"epochs": 7, "dropout": 0.0},
    "syllable": {"epochs": 9, "dropout": 0.1},
    "hierarchical": {"epochs": 6, "batch_size": 48, "learning_rate": 5e-3},
}
_STARTER = _by_generator(
    {
        scale: replace(config, min_count=20, patience=3, **_STARTER_SCHEDULES[scale])
        for scale, config in _SMALL_SCALES.items()
    },
    replace(_QUICK[RHYME_FIRST], budget=160_000, practice=0.7, eight_bit=True),
)
_STARTER["syllable-conditioned"] = replace(
    _QUICK["syllable-conditioned"], budget=240_000, practice=1.0, condition_size=64, eight_bit=True
)


def _next_line(**changes: Any) -> dict[str, Config]:
    """Each has the phoneme paper's two layers of 256 units, whatever the preset."""
    common = Config(hidden_size=256, min_count=2, anneal=True, learning_rate=5e-3, dropout=0.1)
    common = replace(common, **{"epochs": 25, "patience": 25} | changes)
    configs = {name: replace(common, scale=name) for name in NEXT_LINE_MODELS}
    # With a step for each word, it overfits far sooner.
    return configs | {WORD_LSTM: replace(configs[WORD_LSTM], dropout=2.5 * common.dropout)}


_ON_A_CPU: dict[str, Any] = {"batch_size": 32, "dropout": 0.04, "learning_rate": 4e-3}
PRESETS = {
    "quick": _QUICK | _next_line(**_ON_A_CPU, budget=100_000),
    "paper": _PAPER | _next_line(),
    "starter": _STARTER | _next_line(**_ON_A_CPU, epochs=2, eight_bit=True),
}


def config_for(generator: str, preset: str) -> Config:
    if generator not in TRAINABLE:
        raise GenerationError(f"No generator {generator!r}. Choose from: {', '.join(TRAINABLE)}.")
    return PRESETS[preset][generator]


_HOW_IT_WRITES = {
    "character": "It writes one letter at a time",
    "syllable": "It writes one syllable at a time",
    "hierarchical": "It thinks in syllables and spells each one out",
}


def describe(generator: str) -> str:
    """One sentence for players."""
    if generator == PHONEME:
        return "It writes one sound at a time, and then works out the words."
    config = config_for(generator, "quick")
    how = (
        "It picks the rhyme, then writes the line backwards"
        if config.backward
        else _HOW_IT_WRITES[config.scale]
    )
    guide = "following the rhymes and line lengths of a real verse"
    return f"{how}, {guide if config.conditioned else 'freestyle'}."
