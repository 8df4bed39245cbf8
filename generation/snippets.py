"""Playable snippets from a network: draw templates from real verses, sample, screen, count."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from random import Random

from tqdm import tqdm

from generation.conditions import Condition, condition_of
from generation.config import TEMPERATURE, TEMPERATURE_SPREAD
from generation.corpus import Corpus, Passage, cut_snippets
from generation.errors import GenerationError
from generation.networks import Network
from generation.sampling import Request, sample
from generation.screening import Rejection, Screen
from generation.text import normalise

_LOWEST_TEMPERATURE = 0.05
_BATCH_SIZE = 256
_MOST_REJECTIONS_PER_SNIPPET, _REJECTIONS_ALWAYS_ALLOWED = 10, 100


@dataclass(frozen=True)
class Generated:
    lines: list[str]
    template: Sequence[Condition] | None
    seed: int
    temperature: float


@dataclass
class Harvest:
    snippets: list[Generated] = field(default_factory=list)
    rejections: dict[str, int] = field(default_factory=lambda: dict.fromkeys(Rejection, 0))

    def describe_rejections(self) -> str:
        counts = [f"{n} {why.replace('_', ' ')}" for why, n in self.rejections.items() if n]
        return ", ".join(counts) or "none"


class SnippetSource:
    """Holds what every generator of one corpus shares: its templates and its screen."""

    def __init__(self, corpus: Corpus) -> None:
        self.screen = Screen(corpus.train)
        self._template_verses: list[Passage] = list(cut_snippets(corpus.train, Random(0)))

    def _request(self, rng: Random, mean_temperature: float) -> Request:
        temperature = max(rng.gauss(mean_temperature, TEMPERATURE_SPREAD), _LOWEST_TEMPERATURE)
        template = [condition_of(line) for line in rng.choice(self._template_verses).lines]
        return Request(rng.getrandbits(48), round(temperature, 3), template)

    def generate(
        self, network: Network, *, count: int, seed: int, temperature: float = TEMPERATURE
    ) -> Harvest:
        """The first `count` samples that pass the screen. Nothing is chosen for its quality."""
        config, harvest = network.config, Harvest()
        rng = Random(f"{config.generator}/{seed}")
        patience = _REJECTIONS_ALWAYS_ALLOWED + _MOST_REJECTIONS_PER_SNIPPET * count
        with tqdm(desc=config.generator, total=count, delay=2, leave=False) as bar:
            while missing := count - len(harvest.snippets):
                requests = [
                    self._request(rng, temperature) for _ in range(min(missing, _BATCH_SIZE))
                ]
                for request, raw in zip(requests, sample(network, requests), strict=True):
                    lines = [normalise(line) for line in raw]
                    if rejection := self.screen.rejection(lines):
                        harvest.rejections[rejection] += 1
                        continue
                    template = request.template if config.conditioned else None
                    harvest.snippets.append(
                        Generated(lines, template, request.seed, request.temperature)
                    )
                    bar.update()
                if sum(harvest.rejections.values()) > patience:
                    raise GenerationError(
                        f"Nearly all that {config.generator} writes is rejected "
                        f"({harvest.describe_rejections()}). Change the temperature or retrain it."
                    )
        return harvest
