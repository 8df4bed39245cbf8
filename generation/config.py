"""The six generators, and the sizes and schedules that they are trained with."""

from dataclasses import dataclass, replace

from generation.errors import GenerationError

SCALES = ("character", "syllable", "hierarchical")
_CONDITIONED = "-conditioned"
GENERATORS = tuple(scale + suffix for scale in SCALES for suffix in ("", _CONDITIONED))

# Each snippet draws its temperature from this normal distribution. The original game's mean was
# about 0.8, at which networks as small as the quick ones make up too many words.
TEMPERATURE, TEMPERATURE_SPREAD = 0.65, 0.075


@dataclass(frozen=True)
class Config:
    """Everything needed to build one network and to repeat its training."""

    scale: str = "character"
    conditioned: bool = False
    embedding_size: int = 100
    condition_size: int = 100
    hidden_size: int = 640
    encoder_size: int = 50  # each direction of the hierarchical model's character encoder
    decoder_size: int = 640  # its character decoder
    tied: bool = False  # score symbols with their input embeddings, which saves most of the weights
    min_count: int = 2  # rhyme keys seen less often share one embedding
    dropout: float = 0.2
    weight_decay: float = 1e-5
    learning_rate: float = 1e-3
    anneal: bool = False  # warm up, then bring the learning rate to zero at the last epoch
    batch_size: int = 64  # in snippets
    epochs: int = 50
    patience: int = 2  # epochs without a better validation loss before training stops
    seed: int = 0

    @property
    def generator(self) -> str:
        return self.scale + _CONDITIONED * self.conditioned


_QUICK = Config(condition_size=32, min_count=20, anneal=True, batch_size=32, patience=3)
PRESETS = {
    # Sized so that two cores train all six on the starter verse, and so that the weights can ship.
    "quick": {
        "character": replace(
            _QUICK, embedding_size=32, hidden_size=320, dropout=0.0, learning_rate=4e-3, epochs=7
        ),
        "syllable": replace(
            _QUICK,
            embedding_size=128,
            hidden_size=288,
            tied=True,
            dropout=0.1,
            learning_rate=3e-3,
            epochs=9,
        ),
        "hierarchical": replace(
            _QUICK,
            embedding_size=32,
            encoder_size=80,
            hidden_size=352,
            decoder_size=224,
            dropout=0.05,
            learning_rate=5e-3,
            batch_size=48,
            epochs=6,
        ),
    },
    "paper": dict.fromkeys(SCALES, Config()),
}


def config_for(generator: str, preset: str) -> Config:
    if generator not in GENERATORS:
        raise GenerationError(f"No generator {generator!r}. Choose from: {', '.join(GENERATORS)}.")
    scale = generator.removesuffix(_CONDITIONED)
    return replace(PRESETS[preset][scale], scale=scale, conditioned=scale != generator)


_HOW_IT_WRITES = {
    "character": "It writes one letter at a time",
    "syllable": "It writes one syllable at a time",
    "hierarchical": "It thinks in syllables and spells each one out",
}


def describe(generator: str) -> str:
    """One sentence for players."""
    config = config_for(generator, "quick")
    guide = "following the rhymes and line lengths of a real verse"
    return f"{_HOW_IT_WRITES[config.scale]}, {guide if config.conditioned else 'freestyle'}."
