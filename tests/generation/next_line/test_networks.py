import math
from dataclasses import replace

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from generation.config import NEXT_LINE_MODELS, config_for
from generation.corpus import Passage
from generation.errors import GenerationError
from generation.next_line.contexts import Context, script_for
from generation.next_line.course import NextLineCourse, Verses
from generation.next_line.glove import WordVectors
from generation.next_line.lexicon import LINE_END, NO_WORD, SYMBOLS, Lexicon
from generation.next_line.networks import build_network, load_network
from generation.next_line.steps import MARKS, Column
from generation.training import train
from tests.generation.conftest import needs_gpu
from tests.generation.next_line.conftest import toy_config, untrained

# Some begin alike, some sound alike, and one is unknown to the models.
WORDS = ["kite", "kettle", "clay", "crow", "two", "too", "night", "we", "waits", "zebra"]
LINES = st.lists(st.sampled_from(WORDS), min_size=1, max_size=4).map(" ".join)
VERSES = st.lists(LINES, min_size=1, max_size=3)


def grid_of(network, lines):
    return script_for(network, lines).rows([(0, len(lines))], np.arange(len(lines)))


def predictions(network, steps):
    outputs = network.read(steps[None])[0][0]
    if not network.reads_phonemes:
        return outputs
    return torch.cat([outputs, network.symbol_logits(outputs, steps)], dim=1)


@torch.no_grad()
def shared_predictions(network, one, other):
    """What each verse makes the network predict, for as long as it has read the same of both."""
    grids = [grid_of(network, lines)[0] for lines in (one, other)]
    read = [[(s[Column.SYMBOL], s[Column.WORD]) for s in grid] for grid in grids]
    same = next((n for n, (a, b) in enumerate(zip(*read, strict=False)) if a != b), None)
    same = min(map(len, grids)) if same is None else same
    return [predictions(network, torch.tensor(grid).long())[:same] for grid in grids]


def test_a_line_is_read_as_phonemes_with_boundaries_and_positions(rhymed):
    network = untrained("phoneme", rhymed)
    [steps] = grid_of(network, ["we saw, night.", "day"])
    assert " ".join(SYMBOLS[n] for n in steps[:, Column.SYMBOL]) == (
        "<s> W IY1 <w> S AO1 <w> N AY1 T <w> <l> D EY1 <w>"
    )
    assert steps[:-1, Column.NEXT_SYMBOL].tolist() == steps[1:, Column.SYMBOL].tolist()
    words = list(map(network.vocabulary.word_of, steps[:, Column.WORD]))
    assert words == [""] * 3 + ["we"] * 3 + ["saw"] * 4 + ["night"] * 4 + ["day"]
    assert steps[:, Column.PHONEME_NUMBER].tolist() == [0, 1, 2, 0, 1, 2, 0, 1, 2, 3, 0, 0, 1, 2, 0]
    assert steps[:, Column.WORD_NUMBER].tolist() == [0, 0, 0, 1, 1, 1, 2, 2, 2, 2, 3, 0, 0, 0, 1]
    assert steps[:, Column.LINE].tolist() == [0] * 11 + [1] * 4
    assert [MARKS[n] for n in steps[10, Column.MARK_BEFORE : Column.LINE]] == [", ", ". "]
    assert [SYMBOLS[n] for n in steps[-1, Column.ENDINGS :]] == ["AY1", "T", "", "T", *[""] * 4]


@pytest.mark.parametrize("model", ["phoneme", "phonemes-only", "word-lstm"])
def test_later_text_never_changes_an_earlier_prediction(rhymed, model):
    network = untrained(model, rhymed)

    @given(VERSES, LINES, VERSES, VERSES)
    def check(earlier, begun, one, other):
        verses = [[*earlier, f"{begun} {first}", *rest] for first, *rest in (one, other)]
        for pair in (verses, [verses[0], [*earlier, begun]]):  # where the line ends instead
            before, after = shared_predictions(network, *pair)
            assert len(before) > len(earlier)
            assert torch.allclose(before, after, atol=1e-5)

    check()


@pytest.mark.parametrize(("one", "other"), [("we kite", "we kettle"), ("we kite", "we kite crow")])
def test_that_test_catches_both_of_the_papers_leaks(rhymed, one, other):
    before, after = shared_predictions(untrained("phoneme-leaky", rhymed), [one], [other])
    assert not torch.allclose(before, after, atol=1e-3)


@torch.no_grad()
def test_only_the_sounds_of_earlier_endings_are_echoed(rhymed):
    network = untrained("phoneme", rhymed)
    steps = torch.tensor(grid_of(network, ["crow", "we saw night", "day", "we"])[0]).long()
    outputs = network.read(steps[None])[0][0]
    bonus = (network.symbol_logits(outputs, steps) - network.output(outputs))[-1]
    assert {SYMBOLS[n] for n in bonus.nonzero()[:, 0]} == {"", "AY1", "T", "EY1"}


@pytest.mark.parametrize("model", ["phonemes-only", "word-lstm"])
def test_training_starts_from_how_common_each_target_is(rhymed, model):
    network = NextLineCourse(rhymed, toy_config(model), None).network
    shares = (network.output.bias if network.reads_phonemes else network.word_bias).exp()
    verses = Verses(rhymed.train, network)
    targets = verses.script.steps[:, Column.NEXT_SYMBOL]
    line_end = LINE_END if network.reads_phonemes else NO_WORD
    assert shares[line_end].item() == pytest.approx(4 * len(rhymed.train) / len(targets), rel=0.01)


def test_the_sizes_are_the_papers():
    lexicon = Lexicon.learn(["a word"], 1)
    leaky = build_network(config_for("phoneme-leaky", "paper"), lexicon)
    assert [(n.input_size, n.hidden_size) for n in leaky.layers] == [(238, 256), (256, 256)]
    assert leaky.output.out_features == 73


@pytest.mark.parametrize("model", NEXT_LINE_MODELS)
def test_every_weight_learns_and_rows_do_not_mix(rhymed, model):
    network = untrained(model, rhymed)
    verses = Verses(rhymed.train, network)
    rows = [(0, 4), (5, 2), (9, 3)]
    together = network(verses.grid(rows))
    alone = torch.cat([network(verses.grid([row])) for row in rows])
    assert torch.allclose(together, alone, rtol=1e-4)
    together.sum().backward()
    assert all(weight.grad.abs().sum() > 0 for weight in network.parameters())


@pytest.mark.parametrize("model", ["phoneme", "word-lstm"])
@pytest.mark.parametrize("earlier", [0, 1, 3, 9])
@torch.no_grad()
def test_a_context_scores_a_line_as_training_does(rhymed, model, earlier):
    network = untrained(model, rhymed)
    lines = [line for verse in rhymed.test for line in verse.lines][: earlier + 1]
    first = max(earlier - 7, 0)
    grid = Verses([Passage(0, lines)], network).grid([(first, len(lines) - first)])
    costs = network.costs(grid)
    last_line = torch.tensor(grid[..., Column.LINE] == earlier - first) & (costs.symbols > 0)
    nats = Context(network, lines[:-1]).nats(script_for(network, lines), np.array([earlier]))
    assert nats.item() == pytest.approx(
        (costs.symbols + costs.spellings)[last_line].sum().item(), 1e-4
    )


def test_the_loss_of_a_network_that_knows_nothing(rhymed):
    network = untrained("phoneme", rhymed)
    for weight in network.parameters():
        weight.data.zero_()
    loss = Verses([Passage(0, ["we zebra two"])], network).loss(network)
    assert loss.per_symbol == pytest.approx(math.log(73))
    # W IY <w>, T UW <w> and <l>, with a choice of two spellings. The unknown word is left out.
    assert loss.per_word == pytest.approx((7 * math.log(73) + math.log(2)) / 3)


@pytest.mark.parametrize(
    "saved",
    [
        b"night 1 2\nday 3 4\nother 5 6\n",
        b"\xef\xbb\xbfNight 1 2\r\n\r\nDAY\t3.0\t4e0\r\nday 9 9\r\n",
        b"3 2\nnight 1 2\n\xff 0 0\nday by day 0 0\nday 3 4",
    ],
)
def test_embeddings_start_from_a_glove_file(rhymed, tmp_path, saved):
    (path := tmp_path / "glove.txt").write_bytes(saved)
    vectors = WordVectors.read(path, {"night", "day", "3"})
    network = NextLineCourse(rhymed, toy_config("phoneme", embedding_size=2), vectors).network
    rows = [network.vocabulary.id_of(word) for word in ("night", "day")]
    assert network.words.weight[rows].tolist() == [[1, 2], [3, 4]]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"", "no word of the corpus"),
        (b"night,1,2\n", "spaces between"),
        (b"night 1 2\nday 3\n", "Line 2 .* lacks 2"),
        (b"night 1 nan\n", "finite"),
        (b"night 1,5 2,5\n", "Line 1 .* not a word and its numbers"),
    ],
)
def test_a_bad_glove_file_names_its_fault(tmp_path, saved, cause):
    (path := tmp_path / "glove.txt").write_bytes(saved)
    with pytest.raises(GenerationError, match=cause):
        WordVectors.read(path, {"night", "day"})


def test_other_vectors_make_another_run(rhymed, tmp_path):
    config, path = toy_config("phoneme", epochs=1, embedding_size=2), tmp_path / "model.safetensors"
    vectors, small = WordVectors(["day"], np.ones((1, 2), np.float32)), rhymed.thinned(8)
    assert train(small, config, path, vectors).run != train(small, config, path).run


@needs_gpu
@pytest.mark.parametrize("model", NEXT_LINE_MODELS)
def test_a_model_trained_on_a_gpu_scores_the_same_on_a_cpu(rhymed, tmp_path, model):
    path = tmp_path / "model.safetensors"
    progress = train(rhymed, replace(toy_config(model), epochs=3), path)
    assert progress.device != "cpu"
    network = load_network(path)
    bits = Verses(rhymed.validation, network).loss(network).per_symbol / math.log(2)
    assert bits == pytest.approx(min(progress.validation_bits), rel=0.01)


def test_without_a_file_words_that_keep_the_same_company_start_alike(rhymed):
    network = NextLineCourse(rhymed, toy_config("phoneme"), None).network
    night, day, otter = network.words.weight[
        list(map(network.vocabulary.id_of, ("night", "day", "otter")))
    ]
    assert night.dist(day) < night.dist(otter) / 2
