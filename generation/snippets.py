"""Playable snippets: generated ones from a network, and real ones from held-out verse."""

from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from random import Random
from typing import Any

from generation.conditions import Condition
from generation.config import PHONEME, TEMPERATURE, TEMPERATURE_SPREAD, Config, Truncation
from generation.corpus import Corpus, Passage, cut_snippets
from generation.errors import GenerationError
from generation.fixtures import sha256_of
from generation.harvesting import Generated, Harvest
from generation.headers import read_header
from generation.networks import Network
from generation.next_line.networks import NextLineNetwork, load_network
from generation.next_line.verses import VerseSampler
from generation.sampling import Request, Sampler, load_sampler
from generation.screening import Rejection, Screen
from generation.templates import Outline, Templates
from generation.text import normalise

_LOWEST_TEMPERATURE = 0.05
_MOST_AT_ONCE, _SPARE = 16_384, 8


def _load(checkpoint: Path, precision: str | None) -> Sampler | VerseSampler:
    if read_header(checkpoint)["config"]["scale"] == PHONEME:
        return VerseSampler(load_network(checkpoint))
    return load_sampler(checkpoint, precision)


def _check_outline(outline: Outline, network: Network | NextLineNetwork) -> None:
    name = network.config.generator
    if outline != Outline() and not network.config.conditioned:
        raise GenerationError(f"{name} takes no template. Choose {name}-conditioned.")
    for rhyme in outline.rhymes:
        assert isinstance(network, Network)
        if rhyme.rhyme not in network.vocabulary.rhymes and not network.config.spelled_rhyme:
            raise GenerationError(
                f"{name} never saw a line end in {rhyme.rhyme}. rhyme-first can try any rhyme."
            )


class SnippetSource:
    """Holds what every generator of one corpus shares: its templates and its screen."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._samplers: dict[tuple[str, str | None], Sampler | VerseSampler] = {}
        self.screen, self._templates = Screen(corpus.train), Templates(corpus.train)

    def real(self, seed: int) -> tuple[list[Passage], dict[str, int]]:
        """The test split's snippets that pass the screen, and how many did not."""
        kept, rejections = [], dict.fromkeys(map(str, Rejection), 0)
        for snippet in cut_snippets(self._corpus.test, Random(seed)):
            if rejection := self.screen.rejection(snippet.lines):
                rejections[rejection] += 1
            else:
                kept.append(snippet)
        return kept, rejections

    def _request(self, rng: Random, mean: float, outline: Outline, config: Config) -> Request:
        temperature = max(rng.gauss(mean, TEMPERATURE_SPREAD), _LOWEST_TEMPERATURE)
        if not config.conditioned:
            template = [Condition("", 0)] * self._templates.draw_size(rng)
        elif config.spelled_rhyme:
            template = self._templates.draw(rng, outline)
        else:
            template = [replace(line, sound="") for line in self._templates.draw(rng, outline)]
        return Request(rng.getrandbits(48), round(temperature, 3), template)

    def generate(
        self,
        sampler: Sampler | VerseSampler,
        *,
        count: int,
        seed: int,
        temperature: float = TEMPERATURE,
        truncation: Truncation | None = None,
        outline: Outline | None = None,
    ) -> Harvest:
        network, config = sampler.network, sampler.network.config
        truncation, outline = truncation or Truncation(), outline or Outline()
        _check_outline(outline, network)
        harvest = Harvest(
            {"seed": seed, "temperature": temperature, "spread": TEMPERATURE_SPREAD}
            | {"precision": sampler.precision, **asdict(truncation)}
        )
        rng = Random(f"{config.generator}/{seed}")

        def samples(missing: int) -> Iterator[Generated]:
            # A few spare, since a further round for the rejected ones would run nearly empty.
            size = min(missing + _SPARE, _MOST_AT_ONCE)
            requests = [self._request(rng, temperature, outline, config) for _ in range(size)]
            for request, raw in zip(requests, sampler.sample(requests, truncation), strict=True):
                template = request.template if config.conditioned else None
                yield Generated(
                    list(map(normalise, raw)), template, request.seed, request.temperature
                )

        harvest.gather(config.generator, count, samples, self.screen.rejection)
        return harvest

    def stock(
        self, checkpoint: Path, precision: str | None = None, **settings: Any
    ) -> dict[str, Any]:
        """One generator's snippets for a study, with all that says where they came from."""
        if (key := (digest := sha256_of(checkpoint), precision)) not in self._samplers:
            self._samplers[key] = _load(checkpoint, precision)
        return self.generate(self._samplers[key], **settings).as_record(digest)
