"""The samples that can be made, and how much a design of them tells about each attribute's effect."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import prod

import numpy as np

from xlbridge.core.arrays import Array

_MOST_LISTED = 20_000
_DRAWS, _REPAIRS = 4000, 60


@dataclass(frozen=True, eq=False)
class Space:
    """`sizes` has each attribute's number of levels. An `impossible` combination has a level by attribute."""

    sizes: Sequence[int]
    impossible: Sequence[Mapping[int, int]] = ()

    @property
    def unknowns(self) -> int:
        """The mean, and all but one level of each attribute."""
        return 1 + sum(self.sizes) - len(self.sizes)

    @property
    def is_listed(self) -> bool:
        return prod(self.sizes) <= _MOST_LISTED

    @property
    def size(self) -> int:
        """How many samples can be made. Where they are too many to list, the impossible ones count too."""
        return len(self.candidates) if self.is_listed else prod(self.sizes)

    def allows(self, samples: Array) -> Array:
        is_allowed = np.ones(samples.shape[:-1], bool)
        for combination in self.impossible:
            is_allowed &= ~_has(samples, combination)
        return is_allowed

    @cached_property
    def candidates(self) -> Array:
        """All the samples that can be made, or else thousands of them."""
        if self.is_listed:
            samples = np.indices(tuple(self.sizes)).reshape(len(self.sizes), -1).T
            return np.asarray(samples[self.allows(samples)])
        random = np.random.default_rng(0)
        samples = random.integers(self.sizes, size=(_DRAWS, len(self.sizes)))
        for _ in range(_REPAIRS):
            for combination in self.impossible:
                bad = np.flatnonzero(_has(samples, combination))
                redrawn = random.choice(list(combination), len(bad))
                samples[bad, redrawn] = random.integers(np.array(self.sizes)[redrawn])
        return np.asarray(samples[self.allows(samples)])

    @cached_property
    def offsets(self) -> Array:
        """Where each attribute's levels start, among those of all."""
        return np.cumsum([0, *self.sizes[:-1]])

    @cached_property
    def contrasts(self) -> Array:
        """A row for each level of each attribute: Helmert's contrasts, with a mean square of 1."""
        table = np.zeros((sum(self.sizes), self.unknowns))
        table[: self.sizes[0], 0] = 1
        for at, (top, size) in enumerate(zip(self.offsets, self.sizes, strict=True)):
            helmert = np.triu(np.ones((size, size)), 1) - np.diag(np.arange(size))
            left = top - at + 1
            table[top : top + size, left : left + size - 1] = helmert[:, 1:] / helmert[:, 1:].std(axis=0)
        return table

    def indicators(self, samples: Array) -> Array:
        """For each sample, a 1 for each of its levels among those of all attributes."""
        has_level = np.zeros((*samples.shape[:-1], sum(self.sizes)))
        np.put_along_axis(has_level, samples + self.offsets, 1, axis=-1)
        return has_level

    def coded(self, samples: Array) -> Array:
        """The rows of the model matrix."""
        return np.asarray(self.indicators(samples) @ self.contrasts)

    def efficiency(self, design: Array) -> float:
        """D-efficiency: 1 for an orthogonal array and no other, and 0 if some effect cannot be estimated."""
        coded = self.coded(design)
        spectrum = np.linalg.eigvalsh(coded.T @ coded / len(design))
        return float(np.exp(np.log(spectrum).mean())) if spectrum[0] > 1e-9 else 0.0

    def attribute_efficiencies(self, design: Array) -> Array:
        """For each attribute, the variance of its effects in an orthogonal array as a share of that in this design."""
        coded = self.coded(design)
        variances = np.linalg.inv(coded.T @ coded / len(design)).diagonal()[1:]
        freedom = np.array(self.sizes) - 1
        return np.asarray(freedom / np.add.reduceat(variances, np.cumsum(freedom) - freedom))

    @cached_property
    def entangled(self) -> list[int]:
        """The attributes whose effects no design can tell apart, because of what is impossible."""
        if not self.impossible:
            return []
        coded = self.coded(self.candidates)
        spectrum, directions = np.linalg.eigh(coded.T @ coded / len(coded))
        is_involved = (np.abs(directions[1:, spectrum < 1e-9]) > 1e-6).any(axis=1)
        owners = np.repeat(np.arange(len(self.sizes)), np.array(self.sizes) - 1)
        return sorted(set(owners[is_involved].tolist()))


def _has(samples: Array, combination: Mapping[int, int]) -> Array:
    return np.asarray((samples[..., list(combination)] == list(combination.values())).all(axis=-1))
