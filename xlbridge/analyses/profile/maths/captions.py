"""Where the names on a map stand, so that they cover each other and the points as little as may be."""

import numpy as np

from xlbridge.core.arrays import Array

_SIDES = "rltb"
_GAP = 1.2
_ROUNDS = 3


def free_sides(x: Array, y: Array, lengths: Array, width: float) -> str:
    """Right, left, top or bottom for each name, by its first letter.

    `x`, `lengths` and the map's `width` are in digits, and `y` in lines of text.
    """
    reach = lengths / 2 + _GAP
    across, up = np.array([x + reach, x - reach, x, x]), np.array([y, y, y + 1, y - 1])
    chosen, names = np.zeros(len(x), int), np.arange(len(x))
    for _ in range(_ROUNDS):
        for at in names:
            own_x, own_y, half = across[:, at, None], up[:, at, None], lengths[at] / 2
            on_names = _overlap(own_x - across[chosen, names], own_y - up[chosen, names], half + lengths / 2 + 0.5, 1)
            on_points = _overlap(own_x - x, own_y - y, half + _GAP, 0.8)
            outside = (np.abs(own_x[:, 0] - width / 2) + half - width / 2).clip(min=0)
            chosen[at] = np.argmin(np.delete(on_names + 2 * on_points, at, axis=1).sum(axis=1) + outside)
    return "".join(_SIDES[side] for side in chosen)


def _overlap(across: Array, up: Array, width: Array | float, height: float) -> Array:
    return np.asarray((width - np.abs(across)).clip(min=0) * (height - np.abs(up)).clip(min=0))
