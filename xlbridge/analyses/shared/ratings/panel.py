"""Checked ratings: what the methods work on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from xlbridge.core.arrays import Array, first
from xlbridge.core.messages import Setting, say, say_later
from xlbridge.tables.column import Column
from xlbridge.tables.reading import Reading
from xlbridge.tables.scale import MOST_POINTS, Scale

NO_RATING = -1


@dataclass(frozen=True, eq=False)
class Panel:
    """One adjective's ratings. `levels` has a row a sample and a column a rater; the scale's low end is 0.

    Samples with the same number in `groups` have the same design. Where raters had several sittings, each sitting is a
    column, and columns with the same number in `raters` are one rater's.
    """

    samples: list[str]
    levels: Array
    adjective: str = ""
    poles: tuple[str, str] | None = None
    groups: Array | None = None
    raters: Array | None = None

    def flipped(self, scale: Scale) -> Self:
        levels = np.where(self.levels == NO_RATING, self.levels, scale.points - 1 - self.levels)
        return replace(self, levels=levels, poles=self.poles and (self.poles[1], self.poles[0]))


@dataclass(frozen=True)
class Ratings:
    panels: list[Panel]
    scale: Scale
    reading: Reading
    notes: list[str]


def to_levels(numbers: Array, scale: Scale, column: Callable[[int], Column]) -> Array:
    """Ratings as levels. NaN is no rating. `column` gives one of their columns, for an error to name its cell."""
    with np.errstate(invalid="ignore"):
        levels = numbers.astype(np.int8)
    good = levels == numbers
    levels -= np.int8(scale.low)
    good &= levels.view(np.uint8) < scale.points  # what lies below the scale wraps round to above it
    if good.all():
        return levels
    if (at := first((~good & ~np.isnan(numbers)).ravel())) is None:
        return np.where(good, levels, np.int8(NO_RATING))
    row, bad = at // numbers.shape[1], column(at % numbers.shape[1])
    if scale.low < numbers.flat[at] < scale.high:
        raise bad.error(
            row,
            say_later("{cell} holds {value}, which is not a whole point of the scale"),
            say("correct it"),
            say("leave out any means"),
        )
    is_near = abs(numbers.flat[at] - scale.low) <= MOST_POINTS or good.mean() < 0.5
    rescale = [say("give the right scale with {--scale} if it is a rating")] if is_near else []
    problem = say_later(
        "{cell} holds {value}, which is off the scale of {low} to {high}", low=scale.low, high=scale.high
    )
    if wider := _wider_scale(numbers, scale):
        remedy = say(
            "give the scale that the raters saw, such as {setting}, as the ratings run from {low} to {high}",
            setting=Setting("scale", str(wider.setting)),
            low=wider.low,
            high=wider.high,
        )
        raise bad.error(row, problem, remedy)
    raise bad.error(row, problem, say("correct it"), bad.as_missing(row), *rescale)


def _wider_scale(numbers: Array, scale: Scale) -> Scale | None:
    """The span of ratings that use every point of it, and several off the scale. Slips and codes leave gaps."""
    used = np.unique(numbers[~np.isnan(numbers)])
    if (~scale.holds(used)).sum() < 2 or not 3 <= len(used) <= MOST_POINTS or (np.diff(used) != 1).any():
        return None
    return Scale(int(used[0]), int(used[-1]))


def column_levels(columns: Sequence[Column], scale: Scale) -> Array:
    """The levels of some columns, side by side."""
    problem = say_later("{cell} holds {value}, which is not a rating")
    return to_levels(np.array([column.numbers(problem) for column in columns]).T, scale, columns.__getitem__)
