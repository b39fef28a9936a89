"""The paper's models 3.2 and 3.3: a lasso on abilities, covariate effects and their interactions with raters.

The objective is glmnet's, without an intercept: the mean negative log-likelihood, plus the penalty times each
coefficient's size in units of its column's root mean square. The home advantage and nu are not penalised.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from xlbridge.analyses.rank.maths import algebra, likelihood
from xlbridge.analyses.rank.maths.comparisons import Comparisons
from xlbridge.analyses.rank.maths.design import DesignMatrix
from xlbridge.analyses.rank.maths.model import Estimates, Fit, ModelTerms
from xlbridge.core.arrays import Array

# How far the optimality conditions may be missed, as a share of the penalty.
TOLERANCE = 1e-5
PATH_TOLERANCE = 2e-2
_PATH = np.geomspace(1, 1e-4, 25)[1:]
_MOST_STEPS = 20_000
_LONGEST_MOVE = 1.0  # where the outcomes are nearly certain, the curvature gives no warning


def fit(
    comparisons: Comparisons,
    terms: ModelTerms,
    groups: Array,
    seed: int,
    penalty: float | None = None,
    tolerance: float = TOLERANCE,
) -> Fit:
    """Without a `penalty`, the one with the least cross-validated deviance."""
    rows = comparisons.merged if terms.raters else comparisons.pooled
    has_beta = int(terms.items is not None)
    w = np.hstack([np.ones((rows.n_raters, has_beta)), *([terms.raters.centred] if terms.raters else [])])
    features = terms.features(rows.n_items) if w.size else np.zeros((rows.n_items, 0))
    design = DesignMatrix(rows, features, w)
    units = _units(design)
    whole = _Problems(design, units, [rows], terms.davidson)
    if penalty is None:
        penalty, whole.points = _cross_validate(whole, rows.folds(seed))
    converged = whole.solve(penalty, tolerance)

    own, effects = design.split(whole.points[0] * units)
    beta, delta = effects[:has_beta].ravel(), effects[has_beta:].T
    ability = own[: rows.n_items] + features[:, : len(beta)] @ beta
    log_nu = float(np.log(whole.nus[0])) if terms.davidson else -np.inf
    estimates = Estimates(algebra.centred(ability, groups), beta, delta, float(own[rows.n_items :].sum()), log_nu)
    slopes = terms.raters.centred @ delta.T if terms.raters else None
    return Fit(estimates, groups, features=features, slopes=slopes, penalty=penalty, converged=converged)


def _units(design: DesignMatrix) -> Array:
    """One over the root mean square of each column of the design, or zero for an empty column."""
    rows = design.rows
    by_rater = sparse.csr_array((rows.count, (rows.rater, np.arange(len(rows)))), (len(design.w), len(rows)))
    own = sum(np.bincount(places, rows.count * signs**2, design.n_own) for places, signs in design.entries)
    squares = np.append(own, (design.w**2).T @ (by_rater @ design.differences**2))
    return np.asarray(np.sqrt(rows.count.sum() / np.where(squares > 0, squares, np.inf)))


class _Problems:
    """The lasso on several parts of the data, solved as one, so that each numpy call does the work of all.

    `points` has a row of scaled coefficients a part. It and `nus` are where the next `solve` starts.
    """

    def __init__(self, design: DesignMatrix, units: Array, parts: Sequence[Comparisons], davidson: bool) -> None:
        self.design, self.units, self.parts = design, units, parts
        self.points = np.zeros((len(parts), design.size))
        self.nus = [likelihood.first_nu(part) if davidson else 0.0 for part in parts]
        self._incidence = sparse.block_diag([replace(design, rows=part).incidence for part in parts], "csr")
        self._transposed = self._incidence.T
        self._ends = np.cumsum(list(map(len, parts)))[:-1]
        self._count = np.concatenate([part.count / (2 * part.count.sum()) for part in parts])
        self._lead = np.concatenate([part.lead / (2 * part.count.sum()) for part in parts])
        self._penalised = np.ones(design.size)
        self._penalised[design.rows.n_items : design.n_own] = 0
        self._step = 1.0

    def etas(self, points: Array) -> list[Array]:
        return np.split(self._eta(points), self._ends)

    def _eta(self, points: Array) -> Array:
        return np.asarray(self._incidence @ self.design.utilities(points * self.units).ravel())

    def gradient(self, points: Array) -> Array:
        if self.nus[0]:
            expected = np.concatenate(list(map(likelihood.expected_lead, self.etas(points), self.nus)))
        else:
            expected = likelihood.expected_lead(self._eta(points), 0)
        expected *= self._count
        expected -= self._lead
        tables = self._transposed @ expected
        return np.asarray(self.design.gathered(tables.reshape(len(points), -1, self.design.n_own)) * self.units)

    def solve(self, penalty: float, tolerance: float) -> bool:
        """Whether the optimality conditions were met. Under Davidson's model, nu and the rest take turns."""
        for _ in range(100):
            converged, before = self._descend(penalty, tolerance), self.nus
            if not before[0]:
                return converged
            self.nus = [
                likelihood.better_nu(part, nu, likelihood.expected_ties(part, eta, nu))
                for part, eta, nu in zip(self.parts, self.etas(self.points), before, strict=True)
            ]
            if np.allclose(self.nus, before, rtol=tolerance, atol=0):
                return converged
        return False

    def _descend(self, penalty: float, tolerance: float) -> bool:
        """Accelerated proximal gradient (FISTA) with restarts. The step follows the curvature seen on the way."""
        limits, point = penalty * self._penalised, self.points
        ahead, slope, run = point, self.gradient(point), 0
        for _ in range(_MOST_STEPS):
            target = ahead - self._step * slope
            new = target - np.clip(target, -self._step * limits, self._step * limits)
            if np.abs(new - ahead).max() < tolerance * penalty * self._step:
                self.points = new
                return True
            run = 0 if np.vdot(new - ahead, new - point) < 0 else run + 1
            further = new + run / (run + 3) * (new - point)
            new_slope = self.gradient(further)
            move, turn = further - ahead, new_slope - slope
            if self._step * np.vdot(turn, move) > 2 * np.vdot(move, move) or np.abs(move).max() > _LONGEST_MOVE:
                self._step, run = self._step / 2, -1  # try again from here, without momentum
                continue
            self._step *= 0.7 if self._step * np.vdot(turn, turn) > 1.2 * np.vdot(turn, move) > 0 else 1.02
            point, ahead, slope = new, further, new_slope
        self.points = point
        return False


def _further_along(before: Array, last: Array) -> Array:
    """A guess at the path's next solution. The path is nearly straight in the penalty, until a coefficient is zero."""
    guess = last + (last - before) * _PATH[0]
    return np.where(guess * last > 0, guess, 0)


def _cross_validate(whole: _Problems, folds: list[tuple[Comparisons, Comparisons]]) -> tuple[float, Array]:
    """The best penalty, and a point near its solution. The path stops two steps after its best."""
    highest = float(np.abs(whole.gradient(whole.points)).max()) or 1.0
    if not folds:
        return highest / 2, whole.points
    training, tests = zip(*folds, strict=True)
    problems = _Problems(whole.design, whole.units, training, bool(whole.nus[0]))
    held_out = _Problems(whole.design, whole.units, tests, False)
    scores: list[float] = []
    solutions = [problems.points]
    for penalty in highest * _PATH:
        if len(solutions) > 2:
            problems.points = _further_along(*solutions[-2:])
        problems.solve(penalty, PATH_TOLERANCE)
        solutions.append(problems.points)
        scores.append(sum(map(likelihood.log_likelihood, tests, held_out.etas(problems.points), problems.nus)))
        if len(scores) - np.argmax(scores) > 2:
            break
    best = int(np.argmax(scores))
    return float(highest * _PATH[best]), solutions[best + 1].mean(axis=0, keepdims=True)
