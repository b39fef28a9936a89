"""Models with no prerequisites, in which something unseen makes components go together. Both are fitted by EM.

`Talents` gives each family of components a smooth talent, which follows general ability in part (a second-order item
response model). `Groups` has one ability and some unseen groups of students, to whom each component is differently
hard (a mixture item response model).
"""

from collections.abc import Sequence

import numpy as np

from xlbridge.analyses.prereq.maths.curves import ABILITY, BASIS
from xlbridge.analyses.prereq.maths.responses import Responses
from xlbridge.core.arrays import Array

PRIOR = np.exp(-(ABILITY**2) / 2) / np.exp(-(ABILITY**2) / 2).sum()
_TIES = np.linspace(0, 0.98, 50)
# [tie, ability, talent]: the chance of each talent at each ability, for each correlation between the two.
_SPREADS = np.exp(-((ABILITY - _TIES[:, None, None] * ABILITY[:, None]) ** 2) / (2 - 2 * _TIES[:, None, None] ** 2))
_SPREADS = (_SPREADS / _SPREADS.sum(axis=2, keepdims=True)).clip(1e-12).astype(np.float32)
_USUAL_TIE = 30


class Hidden:
    """`blocks` are independent, given a student's general state. `parts` is [block, state, student], in logs."""

    parts: Array

    def __init__(self, blocks: Sequence[Responses], prior: Array) -> None:
        self.blocks, self.prior = blocks, prior

    def improve(self) -> float:
        """Take one step. Returns the log-likelihood before it."""
        raise NotImplementedError

    def extra_parameters(self, chosen: Array) -> int:
        """What these blocks have beyond a slope and an ease for each curve."""
        raise NotImplementedError

    def _posterior(self) -> tuple[Array, float]:
        joint = self.parts.sum(axis=0) + np.log(self.prior)[:, None]
        totals = log_totals(joint)
        return np.exp((joint - totals).clip(-40)), float(totals.sum(dtype=float))


class Talents(Hidden):
    def __init__(self, blocks: Sequence[Responses]) -> None:
        super().__init__(blocks, PRIOR)
        self.spreads = _SPREADS[[_USUAL_TIE] * len(blocks)]

    def improve(self) -> float:
        logs = np.stack([block.log_likelihood() for block in self.blocks])
        peaks = logs.max(axis=1, keepdims=True)
        by_talent = np.exp((logs - peaks).clip(-30))
        by_ability = self.spreads @ by_talent
        self.parts = np.log(by_ability) + peaks
        ability, reached = self._posterior()
        weights = ability / by_ability
        for block, posterior in zip(self.blocks, by_talent * (self.spreads.mT @ weights), strict=True):
            block.refit(posterior)
        counts = self.spreads * (weights @ by_talent.mT)
        self.spreads = _SPREADS[np.tensordot(counts, np.log(_SPREADS), ((1, 2), (1, 2))).argmax(axis=1)]
        return reached

    def extra_parameters(self, chosen: Array) -> int:
        return int(chosen.sum())


class Groups(Hidden):
    """`shares` are the groups' shares of the students, to start from."""

    def __init__(self, blocks: Sequence[Responses], shares: Array) -> None:
        super().__init__(blocks, np.outer(shares, PRIOR).ravel())
        self._count = len(shares)

    @staticmethod
    def basis(count: int) -> Array:
        """Two groups differ by one shift. Of more, each has its own, and half of it counts."""
        shifts = np.array([[-1, 1]]) if count == 2 else np.eye(count)
        return np.vstack([np.tile(BASIS, count), shifts.repeat(len(ABILITY), axis=1) / 2])

    def improve(self) -> float:
        self.parts = np.stack([block.log_likelihood() for block in self.blocks])
        posterior, reached = self._posterior()
        for block in self.blocks:
            block.refit(posterior)
        sizes = posterior.reshape(self._count, -1).sum(axis=1) + 1
        self.prior = np.outer(sizes / sizes.sum(), PRIOR).ravel()
        return reached

    def extra_parameters(self, chosen: Array) -> int:
        return (self._count - 1) * sum(len(self.blocks[at].curves) for at in np.flatnonzero(chosen).tolist())


def log_totals(joint: Array) -> Array:
    """The log of the sum over the states, for logs given as [state, student]."""
    peak = joint.max(axis=0)
    totals: Array = np.log(np.exp((joint - peak).clip(-40)).sum(axis=0)) + peak
    return totals


def conditional(parts: Array, prior: Array, chosen: Array) -> float:
    """The log-likelihood of the answers in the chosen parts, given those in the others."""
    others = parts[~chosen].sum(axis=0, dtype=float) + np.log(prior)[:, None]
    return float((log_totals(others + parts[chosen].sum(axis=0, dtype=float)) - log_totals(others)).sum())
