"""How a rival model turns a hidden state, such as a talent, into answers.

A `basis` is [parameter, state], and a curve gives the log-odds `curve @ basis`: its slope, its ease, and perhaps its
shifts in groups of students, which start from `shifts[component]`. Every item here needs one component.
"""

from typing import Protocol

import numpy as np
from scipy import sparse

from xlbridge.analyses.prereq.maths.answers import Answers
from xlbridge.analyses.prereq.maths.curves import sigmoid
from xlbridge.analyses.prereq.maths.mastery import Mastery
from xlbridge.core.arrays import Array

# Each has an entry for the slope, the ease and a shift.
_USUAL = np.array([1.0, 0.5, 0.0])
_PRECISION = np.array([1 / 2**2, 1 / 4**2, 1 / 4**2])
# A talent or a group that decided mastery outright would be a gate by another name, so its part is bounded.
_HIGHEST = np.array([4.0, 12.0, 5.0])
_LOWEST = np.array([0.0, -12.0, -5.0])


class Responses(Protocol):
    """The answers in one block of components."""

    curves: Array

    def log_likelihood(self) -> Array:
        """[state, student]."""

    def refit(self, posterior: Array) -> None:
        """One step towards the best curves, given each student's state."""


class Smooth:
    """Each item follows the state along a logistic curve of its own, above the chance `floor` of a guess."""

    def __init__(self, answers: Answers, members: Array, basis: Array, shifts: Array, floor: float) -> None:
        is_ours = answers.needs[:, members].sum(axis=1) > 0
        kept, shape = is_ours[answers.item], (int(is_ours.sum()), answers.students)
        places = (is_ours.cumsum() - 1)[answers.item[kept]], answers.student[kept]
        self._right, self._given = (
            sparse.csr_array((values.astype(np.float32), places), shape)
            for values in (answers.score[kept], np.ones(kept.sum()))
        )
        if kept.sum() * 10 > shape[0] * shape[1]:
            self._right, self._given = self._right.toarray(), self._given.toarray()
        self._basis, self._floor = basis, floor
        share = ((self._right.sum(axis=1) + 1) / (self._given.sum(axis=1) + 2) - floor) / (1 - floor)
        self.curves = _start(share, shifts[answers.needs[is_ours].argmax(axis=1)])

    def log_likelihood(self) -> Array:
        chance = self._floor + (1 - self._floor) * _chances(self.curves, self._basis)
        odds, wrong = np.log([chance / (1 - chance), 1 - chance]).astype(np.float32)
        total: Array = odds.T @ self._right + wrong.T @ self._given
        return total

    def refit(self, posterior: Array) -> None:
        self.curves = _step(self.curves, self._basis, self._right @ posterior.T, self._given @ posterior.T, self._floor)


class Stepped:
    """The state makes mastery likelier, and the items follow mastery just as they do in `model`."""

    def __init__(self, model: Mastery, members: Array, basis: Array, shifts: Array) -> None:
        self._ratios = np.stack([1 + (model.ratio(j) - 1) * model.exposure(j) for j in members])
        self._constant = sum(model.baseline(j) for j in members)
        self._basis = basis
        self.curves = _start(model.mastered()[members].mean(axis=1), shifts[members])
        self.curves *= 2

    def log_likelihood(self) -> Array:
        self._chance = _chances(self.curves, self._basis).astype(np.float32)[..., None]
        self._likelihood = 1 - self._chance + self._chance * self._ratios
        total: Array = np.log(self._likelihood).sum(axis=0) + self._constant
        return total

    def refit(self, posterior: Array) -> None:
        hits = (self._chance * ((posterior / self._likelihood) @ self._ratios.mT))[..., 0]
        self.curves = _step(self.curves, self._basis, hits, posterior.sum(axis=1), 0)


def _start(share: Array, shifts: Array) -> Array:
    share = share.clip(0.03, 0.97)
    return np.column_stack([np.full(len(share), 1.2), 1.3 * np.log(share / (1 - share)), shifts])


def _chances(curves: Array, basis: Array) -> Array:
    return sigmoid((curves @ basis).clip(-9, 9))


def _step(curves: Array, basis: Array, hits: Array, tries: Array, floor: float) -> Array:
    """Fisher scoring for a logistic regression of `hits` in `tries`, both [curve, state], under a weak prior."""
    size, ready = len(basis), _chances(curves, basis)
    chance, kind = floor + (1 - floor) * ready, np.arange(size).clip(max=2)
    lowest, highest, precision = _LOWEST[kind], _HIGHEST[kind], _PRECISION[kind]
    gradient = (hits - tries * chance) * ready / chance @ basis.T - (curves - _USUAL[kind]) * precision
    weight = tries * (1 - chance) * ready**2 / chance
    is_held = ((curves >= highest) & (gradient > 0)) | ((curves <= lowest) & (gradient < 0))
    information = weight[:, None] * basis @ basis.T + (precision + 1e9 * is_held)[..., None] * np.eye(size)
    move = np.linalg.solve(information, gradient[..., None])[..., 0]
    moved: Array = (curves + move / np.abs(move).max(axis=1, keepdims=True).clip(1)).clip(lowest, highest)
    return moved
