"""D-optimal designs, by the coordinate exchange of Meyer and Nachtsheim (1995).

Several designs are improved side by side, as one array. When none can be improved further, a few samples of each are
drawn anew, and the search goes on from there (Palhazi Cuervo, Goos and Sörensen 2016).
"""

from collections.abc import Sequence

import numpy as np

from xlbridge.analyses.design.maths.space import Space
from xlbridge.core import progress
from xlbridge.core.arrays import Array
from xlbridge.core.messages import say

_WORK = 1.2e8  # the search is counted in work, so that the same input gives the same design on any machine
_MOST_DESIGNS, _FEWEST_DESIGNS, _MOST_ROUNDS = 32, 4, 12
_LEAPS = 12  # whole samples that are tried beside the single changes, since an impossible one may stand in their way
_RIDGE = 1e-4  # so that a design that cannot yet estimate everything has an inverse
_REPEAT = 0.8  # what a repeated sample costs, as a factor of the determinant
_GAIN = 1 + 1e-7


def d_optimal(space: Space, rows: int, starts: Sequence[Array], random: np.random.Generator) -> Array:
    """The best design that is found from `starts`, and from random ones."""
    affordable = _WORK / (rows * (sum(space.sizes) + _LEAPS) * space.unknowns**2)
    count = int(np.clip(affordable / 4, _FEWEST_DESIGNS, _MOST_DESIGNS))
    rounds = int(np.clip(affordable / count, 1, _MOST_ROUNDS))
    drawn = _drawn(space, (count + len(starts), rows), random)
    designs = np.array([*starts, *drawn[len(starts) :]])
    designs = np.where(space.allows(designs)[..., None], designs, drawn)
    best, merits = designs.copy(), np.full(len(designs), -np.inf)
    for done in range(rounds):
        progress.announce(say("Searching for the best design"), done / rounds)
        _improve(space, designs, random)
        reached = _merits(space, designs)
        best[reached >= merits], merits = designs[reached >= merits], np.maximum(merits, reached)
        if merits.max() > space.unknowns * np.log(rows):  # orthogonal, which nothing betters
            break
        # The better half go on, each in two copies.
        kept = np.resize(np.argsort(-merits, kind="stable")[: (len(best) + 1) // 2], len(best))
        if done >= rounds // 2:
            best, merits = best[kept], merits[kept]
        is_redrawn = random.random((*best.shape[:2], 1)) < max(0.15, 2 / rows)
        designs = np.where(is_redrawn, _drawn(space, best.shape[:2], random), best)
    return np.asarray(best[merits.argmax()])


def _drawn(space: Space, shape: tuple[int, ...], random: np.random.Generator) -> Array:
    return np.asarray(space.candidates[random.integers(len(space.candidates), size=shape)])


def _information(space: Space, designs: Array) -> Array:
    coded = space.coded(designs)
    return np.asarray(coded.swapaxes(1, 2) @ coded + _RIDGE * np.eye(space.unknowns))


def _keys(samples: Array) -> Array:
    """A number for each sample, which other samples next to never share."""
    return np.asarray(samples @ np.random.default_rng(0).integers(2**50, size=samples.shape[-1]))


def _merits(space: Space, designs: Array) -> Array:
    """The logarithm of each determinant, less the cost of each two samples that are the same."""
    keys = _keys(designs)
    repeats = ((keys[:, :, None] == keys[:, None]).sum(axis=(1, 2)) - keys.shape[1]) / 2
    return np.asarray(np.linalg.slogdet(_information(space, designs))[1] + repeats * np.log(_REPEAT)).round(9)


def _improve(space: Space, designs: Array, random: np.random.Generator) -> None:
    """Make the best change to each sample in turn, until no design gains. This changes `designs`."""
    attributes = np.repeat(np.arange(len(space.sizes)), space.sizes)
    levels = np.arange(len(attributes)) - space.offsets[attributes]
    active = np.arange(len(designs))
    while len(active):
        own, places = designs[active], np.arange(len(active))
        inverse, keys = np.linalg.inv(_information(space, own)), _keys(own)
        has_gained = np.zeros(len(active), bool)
        for row in range(designs.shape[1]):
            changed = own[:, row, None].repeat(len(levels), axis=1)
            changed[:, np.arange(len(levels)), attributes] = levels
            tried = np.concatenate([own[:, row, None], changed, _drawn(space, (len(own), _LEAPS), random)], axis=1)
            coded, tried_keys = space.coded(tried), _keys(tried)
            twins = (tried_keys[:, :, None] == np.delete(keys, row, axis=1)[:, None]).sum(axis=2)
            gains = _gains(coded, inverse) * _REPEAT ** (twins - twins[:, :1]) * space.allows(tried)
            chosen = gains.round(9).argmax(axis=1) * (gains.max(axis=1) > _GAIN)
            own[:, row], keys[:, row] = tried[places, chosen], tried_keys[places, chosen]
            if len(moved := np.flatnonzero(chosen)):
                inverse[moved] = _with(_with(inverse[moved], coded[moved, chosen[moved]], 1), coded[moved, 0], -1)
                has_gained[moved] = True
        designs[active] = own
        active = active[has_gained]


def _gains(coded: Array, inverse: Array) -> Array:
    """Fedorov's factor by which the determinant grows if the first of the samples gives way to each."""
    weighted = coded @ inverse
    variances = (weighted * coded).sum(axis=2)
    covariances = (weighted @ coded[:, 0, :, None])[..., 0]
    return np.asarray((1 + variances) * (1 - variances[:, :1]) + covariances**2)


def _with(inverse: Array, sample: Array, sign: int) -> Array:
    """Sherman and Morrison's inverse, after a sample is added or removed."""
    weighted = inverse @ sample[..., None]
    return np.asarray(inverse - sign * weighted * weighted.swapaxes(1, 2) / (1 + sign * sample[:, None] @ weighted))
