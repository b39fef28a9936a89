"""Whether one adjective tells the samples apart: an analysis of variance with samples and raters as its two ways."""

from typing import NamedTuple

import numpy as np

from xlbridge.core.arrays import Array

_NOTHING = 1e-10
_FEW_GAPS = 0.05


class Anova(NamedTuple):
    """The F `ratio` of the samples, its degrees of freedom, and the `reliability` of the samples' means.

    `sphericity` is Greenhouse and Geisser's factor for both degrees of freedom. It is small where raters' tastes
    for some samples go together.
    """

    ratio: float = np.nan
    upper: float = np.nan
    lower: float = np.nan
    sphericity: float = np.nan
    reliability: float = np.nan


def analyse(levels: Array, given: Array, is_paired: bool = True) -> Anova:
    """`levels` has a row a sample and a column a rater, and counts only where it is `given`.

    Unless it `is_paired`, the ratings in a column are not one person's.

    The reliability is Shrout and Fleiss's ICC(3,k), which is Cronbach's α with the raters as items. Where many ratings
    are lacking, each sample has other raters, and so their leniency counts as noise too.
    """
    if not given.all():
        kept = np.ix_(given.any(axis=1), given.any(axis=0))
        levels, given = levels[kept], given[kept]
    samples, size = len(levels), int(given.sum())
    if samples < 2 or size == samples:
        return Anova()
    weights = given.astype(float)
    levels = (levels - levels[given].mean()) * weights
    total = float((levels**2).sum())
    between = float((levels.sum(axis=1) ** 2 / weights.sum(axis=1)).sum())
    if total < _NOTHING:
        return Anova()
    residuals, rank = _additive(levels, weights)
    within = (total - between) / (size - samples)
    upper, lower = rank - given.shape[1], size - rank
    if upper < 1 or lower < 1 or not is_paired:  # nobody compares samples, so all that varies within a sample is noise
        ratio = _ratio(between / (samples - 1), within)
        return Anova(ratio, samples - 1, size - samples, 1, _reliability(ratio))
    left = float((residuals**2).sum())
    beyond_raters = max(total - float((levels.sum(axis=0) ** 2 / weights.sum(axis=0)).sum()) - left, 0)
    noise, gaps = left / lower, 1 - weights.mean()
    leniency = max(within - noise, 0) * gaps if gaps > _FEW_GAPS else 0
    reliability = _reliability(_ratio(between / (samples - 1), noise + leniency))
    ratio = _ratio(beyond_raters / upper, noise)
    return Anova(ratio, upper, lower, _sphericity(residuals, upper), reliability)


def _ratio(signal: float, noise: float) -> float:
    if noise < _NOTHING:
        return np.inf if signal > _NOTHING else np.nan
    return signal / noise


def _reliability(ratio: float) -> float:
    return 1 - 1 / ratio if ratio > _NOTHING else np.nan


def _additive(levels: Array, weights: Array) -> tuple[Array, int]:
    """The residuals of least squares with a term for each row and each column, and how many terms it can tell apart."""
    if len(levels) > levels.shape[1]:
        residuals, rank = _additive(levels.T, weights.T)
        return residuals.T, rank
    shares = weights / weights.sum(axis=0)
    centred = levels - shares * levels.sum(axis=0)
    if weights.all():
        return centred - centred.mean(axis=1, keepdims=True), sum(levels.shape) - 1
    normal = np.diag(weights.sum(axis=1)) - shares @ weights.T
    values, vectors = np.linalg.eigh(normal)
    kept = vectors[:, values > 1e-8]
    effects = kept @ (kept.T @ centred.sum(axis=1) / values[values > 1e-8])
    return centred - weights * (effects[:, None] - effects @ shares), levels.shape[1] + kept.shape[1]


def _sphericity(residuals: Array, upper: float) -> float:
    gram = residuals @ residuals.T if len(residuals) < residuals.shape[1] else residuals.T @ residuals
    if np.trace(gram) < _NOTHING:
        return 1
    return min(float(np.trace(gram) ** 2 / (gram**2).sum()) / upper, 1)
