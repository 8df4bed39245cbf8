"""What the recorder and the tests both do with a data folder."""

import json
from pathlib import Path

from generation import checkpoints
from generation.corpus import Corpus
from generation.evaluation import HeldOut
from generation.next_line import networks
from generation.next_line.course import Verses
from tests.support import manage

FOLDER = Path(__file__).parent
NETWORKS = ("character", "syllable-conditioned", "rhyme-first", "phoneme", "word-lstm")


def run_in(data, **environment):
    def run(*arguments, plain=False):
        variables = {"BARSORBOTS_DATA": str(data), **environment}
        output = manage(*arguments, *["--json"] * (not plain), environment=variables).stdout
        return output if plain else json.loads(output)

    return run


def losses(data):
    """Each network's loss on the stored corpus, which changes if either is misread."""
    test, found = Corpus.load(data / "corpora/pond.json").test, {}
    for path in sorted(data.glob("weights/pond/*.safetensors")):
        if path.stem in ("phoneme", "word-lstm"):
            network = networks.load_network(path)
            found[path.stem] = Verses(test, network).loss(network).per_word
        else:
            network = checkpoints.load_network(path)
            held_out = HeldOut([verse.lines for verse in test], network.cues)
            found[path.stem] = held_out.bits_per_character(network)
    return found
