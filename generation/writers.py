"""Trained networks, rearranged to write one unit for many rows at a time.

Whatever is looked up by id is multiplied out beforehand, which leaves one product for each layer.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable

import torch
from torch import Tensor, nn
from torch.nn.functional import embedding, embedding_bag

from generation.arithmetic import ByteDense, Dense, lstm_step
from generation.networks import FlatNetwork, HierarchicalNetwork, Network

State = list[Tensor]  # each layer's output and cell, each [rows, hidden]
# Picks symbols: (logits [n, symbols], which rows they are, the place in the unit) -> ids [n].
Choose = Callable[[Tensor, Tensor | slice, int], Tensor]

LONGEST_SYLLABLE = 16  # characters
_ALL = slice(None)


def _weights(lstm: nn.Module, direction: str = "") -> tuple[Tensor, Tensor, Tensor]:
    """A one-layer LSTM's matrix for its input, its matrix for its own output, and its bias."""
    names = ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
    inputs, own, *biases = (lstm.get_parameter(f"{name}_l0{direction}") for name in names)
    return inputs, own, biases[0] + biases[1]


class Writer(ABC):
    width: int  # the most symbols in a unit
    filler: int  # pads a shorter unit, and is not a symbol of the vocabulary

    def __init__(self, network: Network, precision: str) -> None:
        self.network, self.device = network, network.device
        self.filler = len(network.vocabulary.symbols)
        self.dtype: torch.dtype = getattr(torch, precision)
        # A GPU is bound by memory traffic, so its gates stay narrow too. Cells never do.
        self._gate_type = self.dtype if self.device.type == "cuda" else torch.float32

    def _dense(self, *matrices: Tensor) -> Dense:
        weight = torch.cat(matrices, dim=1)
        return ByteDense(weight) if self.dtype == torch.int8 else Dense(weight, self.dtype)

    def _table(self, vectors: Tensor, matrix: Tensor, bias: Tensor | float = 0.0) -> Tensor:
        """What each id adds to the gates."""
        return (vectors @ matrix.T + bias).to(self._gate_type)

    def _cue_tables(self, matrix: Tensor) -> list[Tensor]:
        """The tables for the last columns of a layer's matrix, which take the conditions."""
        guide = matrix[:, matrix.shape[1] - self.network.guide_size :]
        parts = guide.chunk(2, dim=1)
        return list(map(self._table, self.network.conditions.parameters(), parts))

    def _plus_cues(self, gates: Tensor, tables: list[Tensor], cues: Tensor) -> Tensor:
        if not tables:
            return gates
        rhymes = embedding_bag(cues[:, :-1].contiguous(), tables[0], mode="sum")
        return rhymes.add_(embedding(cues[:, -1], tables[1])).add_(gates)

    def _blank(self, rows: int, size: int) -> State:
        types = (self.dtype, torch.float32)
        return [torch.zeros(rows, size, dtype=dtype, device=self.device) for dtype in types]

    def blank_state(self, rows: int) -> State:
        size = self.network.config.hidden_size
        return [tensor for _ in self.network.layers for tensor in self._blank(rows, size)]

    @abstractmethod
    def write(
        self, previous: Tensor, cues: Tensor, state: State, choose: Choose
    ) -> tuple[Tensor, State]:
        """Read each row's last unit and pick its next: [rows, width] -> [rows, width]"""


class FlatWriter(Writer):
    width = 1

    def __init__(self, network: FlatNetwork, precision: str) -> None:
        super().__init__(network, precision)
        (inputs, own, bias), (*upper, upper_bias) = map(_weights, network.layers)
        vectors = network.embedding.weight
        self._units = self._table(vectors, inputs[:, : vectors.shape[1]], bias)
        self._cues = self._cue_tables(inputs)
        self._lower, self._upper = self._dense(own), self._dense(*upper)
        self._upper_bias = upper_bias.to(self._gate_type)
        output = network.output.weight
        self._output = self._dense(vectors @ output if network.config.tied else output)
        self._output_bias = network.logits(output.new_zeros(output.shape[1]))

    def write(
        self, previous: Tensor, cues: Tensor, state: State, choose: Choose
    ) -> tuple[Tensor, State]:
        lower, lower_cell, upper, upper_cell = state
        gates = self._plus_cues(embedding(previous[:, 0], self._units), self._cues, cues)
        lower, lower_cell = lstm_step(self._lower(lower, gates), lower_cell, self.dtype)
        gates = self._upper(torch.cat([lower, upper], dim=1), self._upper_bias)
        upper, upper_cell = lstm_step(gates, upper_cell, self.dtype)
        chosen = choose(self._output(upper, self._output_bias), _ALL, 0)
        return chosen[:, None], [lower, lower_cell, upper, upper_cell]


class HierarchicalWriter(Writer):
    """On a CPU, a row leaves the loop over characters when its syllable ends. A CUDA graph needs
    fixed shapes and steps, so there every row goes the whole width, and the rest is masked."""

    width = LONGEST_SYLLABLE

    def __init__(self, network: HierarchicalNetwork, precision: str) -> None:
        super().__init__(network, precision)
        self._fixed_shapes = self.device.type == "cuda"
        config, letters = network.config, network.embedding.weight
        directions = (_weights(network.encoder, direction) for direction in ("", "_reverse"))
        self._encoders = [
            (self._table(letters, inputs, bias), self._dense(own))
            for inputs, own, bias in directions
        ]
        inputs, own, bias = _weights(network.layers[0])
        self._middle = self._dense(inputs[:, : 2 * config.encoder_size], own)
        self._middle_bias, self._cues = bias.to(self._gate_type), self._cue_tables(inputs)

        inputs, own, bias = _weights(network.decoder)
        size = config.embedding_size
        self._letters = self._table(letters, inputs[:, :size])
        # The context is the same for all of a syllable's characters, so it is multiplied once.
        self._context = self._dense(inputs[:, size : size + config.hidden_size])
        self._context_bias = bias.to(self._gate_type)
        self._context_cues = self._cue_tables(inputs) if config.guided_decoder else []
        self._decoder = self._dense(own)
        self._output = self._dense(network.output.weight)
        self._output_bias = network.output.bias.detach()

    def _encode(self, units: Tensor) -> list[Tensor]:
        """Each direction's last output: [rows, width] -> two of [rows, encoder]"""
        present = units != self.filler
        places = range(self.width if self._fixed_shapes else int(present.sum(dim=1).max()))
        outputs = []
        for (table, dense), order in zip(self._encoders, (places, places[::-1]), strict=True):
            output, cell = self._blank(len(units), table.shape[1] // 4)
            for place in order:
                gates = dense(output, embedding(units[:, place], table))
                new_output, new_cell = lstm_step(gates, cell, self.dtype)
                here = present[:, place, None]
                output, cell = new_output.where(here, output), new_cell.where(here, cell)
            outputs.append(output)
        return outputs

    def _spell(self, context: Tensor, choose: Choose) -> Tensor:
        units = torch.full((len(context), self.width), self.filler, device=self.device)
        rows, previous = torch.arange(len(units), device=self.device), units[:, 0].clone()
        output, cell = self._blank(len(units), context.shape[1] // 4)
        for place in range(self.width):
            gates = embedding(previous, self._letters).add_(context)
            if place:  # until then the output is zero
                gates = self._decoder(output, gates)
            output, cell = lstm_step(gates, cell, self.dtype)
            chosen = choose(self._output(output, self._output_bias), rows, place)
            if self._fixed_shapes:
                previous = chosen.where(previous != self.filler, previous) if place else chosen
                units[:, place] = previous
                continue
            units[rows, place] = previous = chosen
            going = (chosen != self.filler).nonzero()[:, 0]
            if not len(going):
                break
            if len(going) < len(rows):
                kept = (t.index_select(0, going) for t in (rows, chosen, context, output, cell))
                rows, previous, context, output, cell = kept
        return units

    def write(
        self, previous: Tensor, cues: Tensor, state: State, choose: Choose
    ) -> tuple[Tensor, State]:
        output, cell = state
        inputs = torch.cat([*self._encode(previous), output], dim=1)
        gates = self._middle(inputs, self._plus_cues(self._middle_bias, self._cues, cues))
        output, cell = lstm_step(gates, cell, self.dtype)
        guide = self._plus_cues(self._context_bias, self._context_cues, cues)
        return self._spell(self._context(output, guide), choose), [output, cell]


@torch.no_grad()
def build_writer(network: Network, precision: str) -> Writer:
    if isinstance(network, HierarchicalNetwork):
        return HierarchicalWriter(network, precision)
    assert isinstance(network, FlatNetwork)
    return FlatWriter(network, precision)
