"""Files that earlier releases wrote. `released/` holds toy networks saved in each old format."""

from pathlib import Path

import pytest

from generation.checkpoints import load_network
from generation.evaluation import HeldOut
from generation.fixtures import Fixtures
from generation.workspace import Workspace

FOLDER = Path(__file__).parent / "released"


@pytest.mark.parametrize(
    ("generator", "bits_then"),
    [("syllable-conditioned", 1.581129), ("hierarchical-conditioned", 3.443821)],
)
def test_a_first_format_checkpoint_scores_as_it_did(generator, bits_then, corpus, tmp_path):
    workspace = Workspace(tmp_path, Fixtures(tmp_path))
    workspace.store_corpus("toy", corpus, replace=False)
    (path := workspace.own_checkpoint("toy", generator)).parent.mkdir(parents=True)
    path.write_bytes((FOLDER / f"{generator}-1.safetensors").read_bytes())
    network = load_network(workspace.trained("toy", corpus, None)[generator])
    held_out = HeldOut([verse.lines for verse in corpus.test], network.cues)
    assert held_out.bits_per_character(network) == pytest.approx(bits_then, abs=1e-5)
