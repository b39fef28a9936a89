"""Hayashi's quantification theory type I: least squares of a rating on categorical attributes."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xlbridge.core.arrays import Array

_TINY = 1e-9


@dataclass(frozen=True, eq=False)
class Quantification:
    """`scores` has an array for each attribute, centred so that it averages 0 over the samples.

    Everything about a `confounded` attribute is NaN. `freedom` is the residual's degrees of freedom.
    `f_ratios` tests each attribute given all the others. `basis` has orthonormal columns that span the centred design,
    and `inverse` turns a projection on them into the weights of each attribute's values after its first.
    """

    scores: list[Array]
    partial_correlations: Array
    f_ratios: Array
    confounded: Array
    constant: float
    r_squared: float
    adjusted_r_squared: float
    freedom: int
    basis: Array
    inverse: Array
    residuals: Array

    @property
    def leverages(self) -> Array:
        return np.asarray(1 / len(self.basis) + (self.basis**2).sum(axis=1))

    @property
    def ranges(self) -> Array:
        return np.array([np.ptp(scores) for scores in self.scores])

    @cached_property
    def p_values(self) -> Array:
        from scipy.special import fdtrc

        return np.asarray(fdtrc([len(scores) - 1 for scores in self.scores], self.freedom, self.f_ratios))


def quantify(codes: Array, ratings: Array) -> Quantification:
    """`codes` has a row an attribute and a column a sample; each attribute's values count from 0 without gaps."""
    values = codes.max(axis=1) + 1
    owner = np.repeat(np.arange(len(codes)), values - 1)
    dummies = np.concatenate([line == np.arange(1, size)[:, None] for line, size in zip(codes, values, strict=True)]).T
    design, centred = dummies - dummies.mean(axis=0), ratings - ratings.mean()
    if np.ptp(ratings) <= 1e-12 * np.abs(ratings).max():
        centred = np.zeros(len(ratings))

    left, strengths, right = np.linalg.svd(design, full_matrices=False)
    rank = int((strengths > _TINY * strengths.max(initial=1)).sum())
    left, inverse = left[:, :rank], right[:rank].T / strengths[:rank]
    weights = inverse @ (left.T @ centred)
    # A weight is identified only if its own direction lies wholly in the span of the samples.
    confounded = np.isin(np.arange(len(codes)), owner[(right[:rank] ** 2).sum(axis=0) < 1 - _TINY])

    total = float(centred @ centred)
    error = float(((centred - design @ weights) ** 2).sum())
    error *= error > _TINY**2 * total
    freedom = len(ratings) - 1 - rank
    scores = [np.append(0, weights[owner == at]) for at in range(len(codes))]
    scores = [own - own[line].mean() for own, line in zip(scores, codes, strict=True)]
    scores = [np.where(np.abs(own) > 1e-12 * total**0.5, own, 0) for own in scores]  # so that no effect is exactly 0
    gains = np.full(len(codes), np.nan)
    for at in np.flatnonzero(~confounded & (values > 1) & (freedom > 0)):
        own, spread = scores[at][1:] - scores[at][0], inverse[owner == at]
        gains[at] = own @ np.linalg.solve(spread @ spread.T, own) / (values[at] - 1)
    unique = _unique_squares(np.array([own[line] for own, line in zip(scores, codes, strict=True)]), confounded)
    r_squared = 1 - error / total if total else np.nan
    with np.errstate(invalid="ignore", divide="ignore"):
        return Quantification(
            [np.full_like(own, np.nan) if lost else own for own, lost in zip(scores, confounded, strict=True)],
            np.where(np.isnan(gains), np.nan, np.sqrt(unique / (unique + error))),
            gains * freedom / error,
            confounded,
            float(ratings.mean()),
            r_squared,
            1 - (1 - r_squared) * (len(ratings) - 1) / freedom if freedom else np.nan,
            freedom,
            left,
            inverse,
            centred - design @ weights,
        )


def left_out_r_squared(codes: Array, ratings: Array, fit: Quantification) -> float:
    """R² where each sample is predicted by a fit to all the others: 1 − PRESS / the total sum of squares.

    Where the others leave a sample's prediction open, as when it alone has some value, the fit is the one with the
    smallest weights. That is the limit of ridge regression, whose left-out errors have a closed form too.
    """
    if np.isnan(fit.r_squared):
        return np.nan
    centred, room = ratings - ratings.mean(), 1 - fit.leverages
    errors = fit.residuals / room.clip(min=_TINY)
    if (is_open := room < _TINY).any():
        dummies = np.concatenate([line == np.arange(line.max() + 1)[:, None] for line in codes]).T
        left, strengths, _ = np.linalg.svd(dummies - dummies.mean(axis=0), full_matrices=False)
        scaled = left[:, : fit.basis.shape[1]] / strengths[: fit.basis.shape[1]]
        errors[is_open] = scaled[is_open] @ (scaled.T @ centred) / (scaled[is_open] ** 2).sum(axis=1)
    return float(1 - errors @ errors / (centred @ centred))


def _unique_squares(parts: Array, confounded: Array) -> Array:
    """The sum of squares of each attribute's part of the fit that the other parts do not explain.

    The confounded attributes stand as one part, since only their sum is known.
    """
    parts = np.vstack([parts * ~confounded[:, None], parts[confounded].sum(axis=0)])
    norms = np.linalg.norm(parts, axis=1)
    used = norms > _TINY * norms.max()
    directions = parts[used] / norms[used, None]
    unique = np.zeros(len(parts))
    unique[used] = norms[used] ** 2 / np.diag(np.linalg.inv(directions @ directions.T))
    return unique[:-1]
