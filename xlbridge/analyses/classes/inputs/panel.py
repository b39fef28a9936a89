"""Checked ratings: what the methods work on."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from xlbridge.analyses.classes.inputs.scale import Scale
from xlbridge.core.arrays import Array
from xlbridge.core.errors import InputError

NO_RATING = -1


@dataclass(frozen=True, eq=False)
class Panel:
    """One adjective's ratings. `levels` has a row a sample and a column a rater; the scale's low end is 0.

    Samples with the same number in `groups` have the same design.
    """

    samples: list[str]
    levels: Array
    adjective: str = ""
    poles: tuple[str, str] | None = None
    groups: Array | None = None

    def flipped(self, scale: Scale) -> Self:
        levels = np.where(self.levels == NO_RATING, self.levels, scale.points - 1 - self.levels)
        return replace(self, levels=levels, poles=self.poles and (self.poles[1], self.poles[0]))


def _as_levels(numbers: Array, scale: Scale) -> tuple[Array, Array]:
    """The levels, and whether each came from a point of the scale."""
    with np.errstate(invalid="ignore"):
        levels = numbers.astype(np.int8)
    good = levels == numbers
    levels -= np.int8(scale.low)
    good &= levels.view(np.uint8) < scale.points  # what lies below the scale wraps round to above it
    return levels, good


def is_rating(numbers: Array, scale: Scale) -> Array:
    return _as_levels(numbers, scale)[1]


def is_off_scale(scale: Scale, numbers: Array) -> bool:
    """Whether most of a line is numbers that are no ratings."""
    return bool((~is_rating(numbers, scale) & ~np.isnan(numbers)).sum() * 2 > len(numbers))


def to_levels(numbers: Array, scale: Scale, error: Callable[[int, str], InputError]) -> Array:
    """Ratings as levels. NaN is no rating. `error` describes the first bad one, from its flat index."""
    levels, good = _as_levels(numbers, scale)
    if good.all():
        return levels
    for at in np.flatnonzero(~good & ~np.isnan(numbers))[:1]:
        if scale.low < numbers.flat[at] < scale.high:
            raise error(int(at), "is not a whole point of the scale; correct it, or leave out any means")
        raise error(int(at), f"is off the scale of {scale}; correct it, or give the right scale with --scale")
    return np.where(good, levels, np.int8(NO_RATING))
