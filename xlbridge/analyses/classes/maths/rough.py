"""The two rough-set methods. Both fold the ratings to three levels: below, at and above the scale's middle."""

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from xlbridge.analyses.classes.maths.exact import HIGH, LOW, NEUTRAL, NO_CLASS, roomy
from xlbridge.core.arrays import Array


def folded(counts: Array) -> Array:
    """The counts of the three levels. A scale with an even number of points has nothing at its middle."""
    return np.stack(np.broadcast_arrays(*_three_levels(counts)))


def pooled(counts: Array, groups: Array | None) -> Array:
    """For each sample, the counts of all the samples in its group together."""
    if groups is None:
        return counts
    totals = np.zeros_like(counts)
    for total, count in zip(totals, counts, strict=True):
        np.add.at(total, groups, count)
    return np.asarray(totals[:, groups])


def variable_precision(counts: Array, betas: Sequence[Fraction], groups: Array | None = None) -> Array:
    """Ziarko's β-lower approximation: a sample takes the level that holds a share of at least 1 − β.

    Samples with the same number in `groups` are one equivalence class.
    """
    levels = pooled(folded(counts), groups)
    raters = levels.sum(axis=0)
    return _decide(counts, levels, raters - levels.max(axis=0), raters, betas)


def variable_precision_one(counts: Sequence[int], betas: Sequence[Fraction]) -> list[int]:
    """One sample's class at each β. Plain integers are many times faster here than arrays of one."""
    levels = _three_levels(counts)
    raters = sum(levels)
    return _within(_mode(*levels), raters - max(levels), raters, betas) if raters else [NO_CLASS] * len(betas)


def probabilistic(counts: Array, gains: Sequence[Fraction]) -> Array:
    """A sample takes its most common level if that level's gain, 1 − p/q, is at least the given one.

    p is the level's share of all ratings, and q its share in the sample.
    """
    levels = folded(counts)
    return _decide(counts, levels, *_prior_over_share(levels), [1 - gain for gain in gains])


def gains(counts: Array) -> Array:
    """The gain of each sample's most common level, or NaN where it has none."""
    levels = folded(counts)
    top, bottom = _prior_over_share(levels)
    return np.asarray(1 - top.astype(float) / np.where(_mode(*levels) > 0, bottom, np.nan).astype(float))


def _prior_over_share(levels: Array) -> tuple[Array, Array]:
    """p/q of each sample's most common level, as a numerator and a denominator."""
    overall = levels.sum(axis=1)
    largest = int(overall.sum(axis=0).max()) ** 2
    overall, sizes = roomy(overall, largest), roomy(levels, largest)
    prior = np.take_along_axis(overall, levels.argmax(axis=0), axis=0)
    return prior * sizes.sum(axis=0), sizes.max(axis=0) * overall.sum(axis=0, keepdims=True)


def _three_levels(counts: Any) -> tuple[Any, Any, Any]:
    """Here and below, a count is an array, for many samples, or a plain int."""
    half = len(counts) // 2
    return sum(counts[:half]), sum(counts[half:-half]), sum(counts[-half:])


def _mode(low: Any, middle: Any, high: Any) -> Any:
    """The most common level, or class 0 in a tie."""
    is_low, is_high = (low > middle) & (low > high), (high > middle) & (high > low)
    return LOW * is_low + NEUTRAL * ((middle > low) & (middle > high)) + HIGH * is_high


def _within(mode: Any, top: Any, bottom: Any, limits: Sequence[Fraction]) -> list[Any]:
    """For each limit: `mode` where top/bottom is within it, and class 0 elsewhere."""
    return [mode * (top * below <= bottom * above) for above, below in map(Fraction.as_integer_ratio, limits)]


def _decide(counts: Array, levels: Array, top: Array, bottom: Array, limits: Sequence[Fraction]) -> Array:
    mode = _mode(*levels).astype(np.int8)
    largest = int(max(top.max(), bottom.max(), 1)) * max(limit.denominator for limit in limits)
    top, bottom = roomy(top, largest), roomy(bottom, largest)
    classes = np.stack(_within(mode, top, bottom, limits))
    return np.where(counts.any(axis=0), classes, np.int8(NO_CLASS))
