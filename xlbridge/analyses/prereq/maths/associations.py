"""The paper's search for related components: regress each on the others, by an elastic net and by a random forest."""

import warnings
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy.special import stdtr
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import ElasticNetCV
from sklearn.tree import DecisionTreeRegressor

from xlbridge.core import executor
from xlbridge.core.arrays import Array
from xlbridge.core.messages import say

FOLDS = 5
TREES = 100
# Of a large class, each tree is grown on and judged by only so many students, which bounds its time and memory.
_MOST_IN_BAG, _MOST_OUT_OF_BAG = 4000, 1000
_WORTH_PROCESSES = 20_000  # scores; with fewer, the work is done before the processes have started


@dataclass(frozen=True, eq=False)
class Associations:
    """Each is [predictor, target]. The p-value is 1 where the net dropped the predictor."""

    p_values: Array
    importances: Array


def measure(means: Array, seed: int, jobs: int | None) -> Associations:
    """`means` is [student, component]. A student with no answer in a component takes its mean as a predictor."""
    size = means.shape[1]
    shuffling, *seeds = np.random.SeedSequence(seed).spawn(size + 1)
    means = np.random.default_rng(shuffling).permutation(means)  # the folds are runs of rows
    tasks = list(enumerate(seeds))
    jobs = jobs if means.size > _WORTH_PROCESSES else 1
    fits = executor.run_all(partial(_regress, means), tasks, say("Regressing each component on the others"), jobs)
    found = Associations(np.ones((size, size)), np.full((size, size), -np.inf))
    for target, (p_values, importances) in enumerate(fits):
        others = np.arange(size) != target
        found.p_values[others, target], found.importances[others, target] = p_values, importances
    return found


def _regress(means: Array, task: tuple[int, np.random.SeedSequence]) -> tuple[Array, Array]:
    """The p-value and the importance of each other component, for one target."""
    target, seed = task
    rows = ~np.isnan(means[:, target])
    filled = np.where(np.isnan(means), np.nanmean(means, axis=0), means)
    x, y = np.delete(filled[rows], target, axis=1), means[rows, target]
    if len(y) < FOLDS:
        return np.ones(x.shape[1]), np.zeros(x.shape[1])
    with (
        config_context(assume_finite=True, skip_parameter_validation=True),
        warnings.catch_warnings(action="ignore", category=ConvergenceWarning),
    ):
        return net_p_values(x, y), forest_importances(x, y, np.random.default_rng(seed))


def net_p_values(x: Array, y: Array) -> Array:
    """The p-values of a least-squares refit on the columns that a cross-validated elastic net keeps."""
    kept = np.flatnonzero(ElasticNetCV(l1_ratio=0.5, cv=FOLDS).fit(x, y).coef_)
    p_values, centred = np.ones(x.shape[1]), x[:, kept] - x[:, kept].mean(axis=0)
    if len(kept) and (freedom := len(y) - 1 - np.linalg.matrix_rank(centred)) > 0:
        inverse = np.linalg.pinv(centred)
        slopes = inverse @ y
        variance = ((y - y.mean() - centred @ slopes) ** 2).sum() / freedom
        errors = np.sqrt((inverse**2).sum(axis=1) * variance)
        p_values[kept] = 2 * stdtr(freedom, -np.abs(slopes) / np.maximum(errors, 1e-12))
    return p_values


def forest_importances(x: Array, y: Array, random: np.random.Generator) -> Array:
    """The mean rise in a tree's squared error on its out-of-bag rows when a column is shuffled (Breiman 2001)."""
    x, size, rise = x.astype(np.float32), len(x), np.zeros(x.shape[1])
    # RandomForestRegressor grows these same trees, but spends a quarter of its time on cloning and seeding them.
    seeding = np.random.RandomState(random.integers(2**32))
    grower = DecisionTreeRegressor(max_features=1 / 3, min_samples_leaf=5, random_state=seeding)
    for _ in range(TREES):
        draws = np.bincount(random.integers(size, size=min(size, _MOST_IN_BAG)), minlength=size)
        grower.fit(x, y, sample_weight=draws, check_input=False)
        out = random.permutation(np.flatnonzero(draws == 0))[:_MOST_OUT_OF_BAG]
        if len(out) > 1:
            rise += shuffling_losses(grower.tree_, x[out], y[out]) / TREES
    return rise


def shuffling_losses(tree: Any, x: Array, y: Array) -> Array:
    """What each column's error rises by when each row takes the value of the row before. The rows are in random order.

    A prediction can change only if the row's path tests that column, so only such rows go down the tree again.
    """
    paths, shuffled = tree.decision_path(x), np.roll(x, 1, axis=0)
    rows, columns = np.repeat(np.arange(len(x)), np.diff(paths.indptr)), tree.feature[paths.indices]
    rows, nodes, columns = rows[columns >= 0], paths.indices[columns >= 0], columns[columns >= 0]
    turns = np.zeros(x.shape, bool)
    threshold = tree.threshold[nodes]
    is_turned = (x[rows, columns] <= threshold) != (shuffled[rows, columns] <= threshold)
    turns[rows[is_turned], columns[is_turned]] = True
    rows, columns = np.nonzero(turns)
    changed = x[rows]
    changed[np.arange(len(rows)), columns] = shuffled[rows, columns]
    before, after = (tree.predict(x).ravel() - y) ** 2, (tree.predict(changed).ravel() - y[rows]) ** 2
    return np.bincount(columns, after - before[rows], x.shape[1]) / len(x)
