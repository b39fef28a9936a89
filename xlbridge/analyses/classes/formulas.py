"""The cell formulas of decision classes. Each gives a row for each sample, and no header."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

import numpy as np

from xlbridge.analyses.classes.maths import patterns, rough
from xlbridge.analyses.classes.maths.distribution import level_counts
from xlbridge.analyses.classes.maths.exact import NO_CLASS
from xlbridge.analyses.classes.methods import BAYESIAN, FREQUENCY, VPRS
from xlbridge.analyses.shared.ratings.panel import column_levels
from xlbridge.core.arrays import Array, Rows, plain_values
from xlbridge.core.messages import say
from xlbridge.formats.ranges import Range
from xlbridge.tables.column import Column
from xlbridge.tables.detect.worded import as_ratings
from xlbridge.tables.scale import Scale

_NUMBERS_AND_BLANKS = {float, int, type(None)}


def decision_class(ratings: Range, alpha: Fraction, scale: Scale) -> Rows:
    return _by_patterns(ratings, [alpha], scale)


def decision_class_sweep(ratings: Range, scale: Scale) -> Rows:
    return _by_patterns(ratings, FREQUENCY.sweep_values, scale)


def pattern_correlations(ratings: Range, scale: Scale) -> Rows:
    counts, weights = _counts(ratings, scale), _weights(scale.points)
    if len(counts) == 1:
        return [patterns.correlations_one(counts[0], weights)]
    return plain_values(patterns.correlations(_array(counts), weights).T)


def vprs_class(ratings: Range, beta: Fraction, scale: Scale) -> Rows:
    return _by_majority(ratings, [beta], scale)


def vprs_sweep(ratings: Range, scale: Scale) -> Rows:
    return _by_majority(ratings, VPRS.sweep_values, scale)


def bayes_class(ratings: Range, gain: Fraction, scale: Scale) -> Rows:
    return _by_gain(ratings, [gain], scale)


def bayes_sweep(ratings: Range, scale: Scale) -> Rows:
    return _by_gain(ratings, BAYESIAN.sweep_values, scale)


def _by_patterns(ratings: Range, alphas: Sequence[Fraction], scale: Scale) -> Rows:
    counts, weights = _counts(ratings, scale), _weights(scale.points)
    if len(counts) == 1:
        return _rows([patterns.classify_one(counts[0], alphas, weights)])
    return _rows(patterns.classify(_array(counts), alphas, weights).T.tolist())


def _by_majority(ratings: Range, betas: Sequence[Fraction], scale: Scale) -> Rows:
    counts = _counts(ratings, scale)
    if len(counts) == 1:
        return _rows([rough.variable_precision_one(counts[0], betas)])
    return _rows(rough.variable_precision(_array(counts), betas).T.tolist())


def _by_gain(ratings: Range, gains: Sequence[Fraction], scale: Scale) -> Rows:
    counts = _counts(ratings, scale)
    if sum(map(any, counts)) < 2:
        raise ratings.origin.error(
            say("the probabilistic method compares samples, so it needs at least two"),
            say("give the whole table, not one row of it"),
        )
    return _rows(rough.probabilistic(_array(counts), gains).T.tolist())


@lru_cache
def _weights(points: int) -> patterns.Weights:
    return patterns.Weights.of(patterns.PAPER, points)


@lru_cache
def _points(low: int, high: int) -> list[float]:
    """Cells hold floats, which compare with floats much faster than with integers."""
    return list(map(float, range(low, high + 1)))


def _counts(ratings: Range, scale: Scale) -> list[list[int]]:
    """Each sample's counts."""
    if len(ratings.rows) == 1:  # a formula filled down a sheet comes here a thousand times, so spare it numpy
        row = ratings.rows[0]
        counts = list(map(row.count, _points(scale.low, scale.high)))
        blanks = len(row) - sum(counts)
        if (not blanks or blanks == row.count(None)) and _NUMBERS_AND_BLANKS.issuperset(map(type, row)):
            return [counts]
    grid = ratings.grid()
    columns = [
        as_ratings(Column("", "", int(place), grid.cells[:, at], grid.rows, grid.origin), scale)
        for at, place in enumerate(grid.columns)
    ]
    levels = column_levels(columns, scale)
    return list(level_counts(levels.T if len(columns) == 1 else levels, scale.points).T.tolist())


def _array(counts: list[list[int]]) -> Array:
    return np.array(counts, np.int64).T


def _rows(classes: Rows) -> Rows:
    return [[None] * len(row) if row[0] == NO_CLASS else row for row in classes]
