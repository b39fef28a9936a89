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

_WORK = 8e6  # the search is counted in work, so that the same input gives the same design on any machine
_MOST_DESIGNS, _FEWEST_DESIGNS, _MOST_ROUNDS = 32, 4, 12
_MOST_PASSES = 10
_LEAPS = 12  # whole samples that are tried beside the single changes, since an impossible one may stand in their way
_RIDGE = 1e-4  # so that a design that cannot yet estimate everything has an inverse
_REPEAT = 0.8  # what a repeated sample costs, as a factor of the determinant
_GAIN = 1 + 1e-4


def d_optimal(space: Space, rows: int, starts: Sequence[Array], random: np.random.Generator) -> Array:
    """The best design that is found from `starts`, and from random ones."""
    affordable = _WORK / (rows * sum(space.sizes) * (sum(space.sizes) + rows / 4))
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
    tallies = space.indicators(best).sum(axis=1)  # of equally good designs, that whose levels are most evenly used
    return np.asarray(best[np.lexsort(((tallies**2).sum(axis=1), -merits.round(6)))[0]])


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
    for _ in range(_MOST_PASSES):
        own, places = designs[active], np.arange(len(active))
        # The inverse of the information, with a row and a column for each level.
        inverse = space.contrasts @ np.linalg.inv(_information(space, own)) @ space.contrasts.T
        keys, has_gained = _keys(own), np.zeros(len(active), bool)
        for row in range(designs.shape[1]):
            sample = own[:, row].copy()
            changed = sample[:, None].repeat(len(levels), axis=1)
            changed[:, np.arange(len(levels)), attributes] = levels
            leaps = _drawn(space, (len(own), _LEAPS), random)
            tried = np.concatenate([changed, leaps], axis=1)
            tried_keys, other_keys = _keys(tried), np.delete(keys, row, axis=1)
            twins = (tried_keys[:, :, None] == other_keys[:, None]).sum(axis=2)
            more_twins = twins - (keys[:, row, None] == other_keys).sum(axis=1, keepdims=True)
            gains = _gains(space, inverse, sample, leaps) * _REPEAT**more_twins * space.allows(tried)
            chosen = gains.round(9).argmax(axis=1)
            moved = places[gains.max(axis=1) > _GAIN]
            if len(moved):
                own[moved, row], keys[moved, row] = tried[moved, chosen[moved]], tried_keys[moved, chosen[moved]]
                added = _with(inverse[moved], space.indicators(own[moved, row]), 1)
                inverse[moved] = _with(added, space.indicators(sample[moved]), -1)
                has_gained[moved] = True
        designs[active] = own
        active = active[has_gained]
        if not len(active):
            break


def _gains(space: Space, inverse: Array, sample: Array, leaps: Array) -> Array:
    """Fedorov's factor by which the determinant grows if the sample takes each level, or gives way to each leap."""
    own, others = space.indicators(sample), space.indicators(leaps)
    weights = (inverse @ own[..., None])[..., 0]
    variance = (weights * own).sum(axis=1, keepdims=True)
    # For each level, the one that it would replace.
    old = np.repeat(sample + space.offsets, space.sizes, axis=1)
    designs, new = np.arange(len(sample))[:, None], np.arange(old.shape[1])
    shift = weights - weights[designs, old]
    distance = inverse[designs, new, new] + inverse[designs, old, old] - 2 * inverse[designs, new, old]
    variances = np.hstack([variance + 2 * shift + distance, (others @ inverse * others).sum(axis=2)])
    covariances = np.hstack([variance + shift, (others @ weights[..., None])[..., 0]])
    return np.asarray((1 + variances) * (1 - variance) + covariances**2)


def _with(inverse: Array, sample: Array, sign: int) -> Array:
    """Sherman and Morrison's inverse, after a sample is added or removed."""
    weighted = inverse @ sample[..., None]
    scaled = weighted / (sign + sample[:, None] @ weighted)
    return np.asarray(inverse - scaled * weighted.swapaxes(1, 2))
