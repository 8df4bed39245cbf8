"""A design's posterior with every participant and snippet in it, in coordinates that suit NUTS.

Each level's effect is measured from where its own answers and the spread would put it, in units of
its likely error. That is the centred form for a level with many answers and the non-centred form
for one with few, so neither makes a funnel. A spread is sinh(t) and may be negative, which mirrors
the posterior and leaves no edge at zero. All this changes how quickly NUTS mixes, and nothing else.
"""

import math
from typing import NamedTuple

import numba
import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import expit

from analysis.design import SPREAD_SCALE, Codes, Design, Floats

_compiled = numba.njit(nogil=True, cache=True, error_model="numpy")  # so chains run side by side


class Joint(NamedTuple):
    """A point is the effects, then the spreads, then the levels of each group in turn.

    A round's log odds are the sum of those at its places. A place joins what always comes together,
    such as a snippet and its cell, and links lead to it from those cells and levels.
    """

    places: tuple[NDArray[np.uint32], ...]  # each: [rounds]
    right: Floats  # [places]
    link_place: Codes
    link_source: Codes  # among the cells and then the levels
    link_sign: Floats
    matrix: Floats
    precisions: Floats
    centre: Floats  # this and the next: the effects, roughly
    root: Floats
    group: Codes  # this and the rest: [levels]
    score: Floats  # at the rough effects
    weight: Floats
    cell: Codes  # a snippet's; it gives back part of any change in that cell's effect
    pull: Floats

    @property
    def size(self) -> int:
        return len(self.centre) + int(self.group[-1]) + 1 + len(self.group)

    def start(self, rng: Generator) -> Floats:
        point = rng.normal(size=self.size)
        point[len(self.centre) : -len(self.group)] = rng.uniform(0.2, 1.2, self.group[-1] + 1)
        return point


def joint_of(design: Design) -> Joint:
    codes = {name: design.snippets.get(name, design.participant) for name in design.spreads}
    sizes, cells = [int(each.max()) + 1 for each in codes.values()], len(design.cells)
    starts = cells + np.cumsum([0, *sizes])
    sources = {
        name: each + start for (name, each), start in zip(codes.items(), starts[:-1], strict=True)
    }
    lean = np.ones(len(design.cell)) if design.lean is None else design.lean[design.cell]
    keys = {  # what tells places apart -> what they join
        ("participant", "bias"): 2 * design.participant + (lean < 0),
        ("cell", "snippet"): design.snippets.get("snippet", design.cell),
        ("real_snippet",): design.snippets.get("real_snippet"),
    }
    sources["cell"], places = design.cell, []
    blocks: list[sparse.csr_array] = []
    for names, key in keys.items():
        if key is not None:
            _, examples, place = np.unique(key, return_index=True, return_inverse=True)
            places.append((place + sum(block.shape[0] for block in blocks)).astype(np.uint32))
            blocks.append(sparse.csr_array(shape := (len(examples), starts[-1])))
            for name in filter(sources.__contains__, names):
                signs = lean[examples] if name == "bias" else np.ones(len(examples))
                at = np.arange(len(examples)), sources[name][examples]
                blocks[-1] += sparse.csr_array((signs, at), shape)
    links = sparse.vstack(blocks).tocoo()

    def by_place(values: NDArray[np.bool_] | Floats) -> Floats:
        return np.sum([np.bincount(each, values, links.shape[0]) for each in places], axis=0)

    centre, root = design.rough_effects()
    chance = expit(design.matrix @ centre)[design.cell]
    score = (by_place(design.correct - chance) @ links)[cells:]
    weight = (by_place(chance * (1 - chance)) @ abs(links))[cells:]
    cell, pull = np.zeros(len(weight), np.intp), np.zeros(len(weight))
    if "snippet" in sources:
        levels = sources["snippet"] - cells
        cell[levels], pull[levels] = design.cell, weight[levels]
    return Joint(
        places=tuple(places),
        right=by_place(design.correct),
        link_place=links.row.astype(np.intp),
        link_source=links.col.astype(np.intp),
        link_sign=links.data,
        matrix=np.ascontiguousarray(design.matrix),
        precisions=design.prior_sds**-2.0,
        centre=centre,
        root=root,
        group=np.repeat(np.arange(len(sizes)), sizes),
        score=score,
        weight=weight,
        cell=cell,
        pull=pull,
    )


@_compiled
def _likelihood(joint: Joint, values: Floats) -> tuple[float, Floats]:
    """At these log odds of the cells and levels, and its gradient. No round needs an exp or log."""
    logits = np.zeros(len(joint.right))
    for link, place in enumerate(joint.link_place):
        logits[place] += joint.link_sign[link] * values[joint.link_source[link]]
    odds, surplus, places = np.exp(logits), joint.right.copy(), joint.places
    total, product = (joint.right * logits).sum(), 1.0
    for row in range(len(places[0])):
        own = 1.0
        for column in range(len(places)):
            own *= odds[places[column][row]]
        for column in range(len(places)):
            surplus[places[column][row]] -= own / (1 + own)
        product *= 1 + own
        if product > 1e30:
            total, product = total - math.log(product), 1.0
    gradient = np.zeros(len(values))
    for link, place in enumerate(joint.link_place):
        gradient[joint.link_source[link]] += joint.link_sign[link] * surplus[place]
    return total - math.log(product), gradient


@_compiled
def unfold(joint: Joint, point: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The effects, the spreads, the cells' and levels' log odds, and how each level's arose."""
    terms, levels, cells = len(joint.centre), len(joint.group), len(joint.matrix)
    effects, spreads = joint.centre + joint.root @ point[:terms], np.sinh(point[terms:-levels])
    values = np.concatenate((joint.matrix @ effects, np.empty(levels)))
    moved, steps = values[:cells] - joint.matrix @ joint.centre, np.empty((levels, 3))
    for level, coordinate in enumerate(point[-levels:]):
        spread = spreads[joint.group[level]]
        kept = 1 / (1 + joint.weight[level] * spread**2)  # the share of the prior's variance
        score = kept * (joint.score[level] - joint.pull[level] * moved[joint.cell[level]])
        width = math.sqrt(kept)
        steps[level, 0], steps[level, 1], steps[level, 2] = width, score, width * coordinate
        values[cells + level] = spread * (spread * score + width * coordinate)
    return effects, spreads, values, steps


@_compiled
def log_density(joint: Joint, point: Floats) -> tuple[float, Floats]:
    """Up to a constant, and its gradient. NUTS rejects a point where it overflows."""
    effects, spreads, values, steps = unfold(joint, point)
    total, by_value = _likelihood(joint, values)
    cells, by_level = len(joint.matrix), np.empty(len(joint.group))
    by_spread = np.zeros(len(spreads))
    for level, group in enumerate(joint.group):
        spread, by_own = spreads[group], by_value[cells + level]
        width, score, noise = steps[level, 0], steps[level, 1], steps[level, 2]
        standard, spread_kept = spread * score + noise, spread * width**2
        by_standard = spread * by_own - standard
        total += math.log(width) - standard**2 / 2
        by_level[level] = by_standard * width
        by_spread[group] += by_own * standard + by_standard * score * (2 * width**2 - 1)
        by_spread[group] -= joint.weight[level] * spread_kept * (by_standard * noise + 1)
        by_value[joint.cell[level]] -= by_standard * spread_kept * joint.pull[level]
    for group, spread in enumerate(spreads):
        stretch, cauchy = math.hypot(1, spread), SPREAD_SCALE**2 + spread**2
        total += math.log(stretch / cauchy)
        by_spread[group] = (by_spread[group] - 2 * spread / cauchy) * stretch + spread / stretch
    by_effect = by_value[:cells] @ joint.matrix - joint.precisions * effects
    total -= (joint.precisions * effects) @ effects / 2
    return total, np.concatenate((by_effect @ joint.root, by_spread, by_level))
