"""Samples with the same design, and whether each of them is evidence of its own."""

from collections.abc import Sequence
from math import prod

from xlbridge.analyses.rules.maths.approximations import Blocks
from xlbridge.core.arrays import Array

_BEYOND_CHANCE = 0.674  # standard errors, for a test at 25%: to take twins as independent is the costly mistake


def are_a_selection(designs: int, values: Sequence[int]) -> bool:
    """Whether so many designs are at most half of those that attributes with these numbers of values allow.

    Advice then speaks mostly of designs that nobody has seen, and more samples of the same ones add nothing to it.
    """
    return 2 * designs <= prod(values)


def agree(blocks: Blocks) -> bool:
    """Whether two samples with the same design share a class more often than any two samples do."""
    twins = _pairs(blocks.sizes)
    if not twins:
        return False
    share = _pairs(blocks.counts.sum(axis=1)) / _pairs(blocks.sizes.sum(keepdims=True))
    return bool(_pairs(blocks.counts) - twins * share > _BEYOND_CHANCE * (twins * share * (1 - share)) ** 0.5)


def _pairs(sizes: Array) -> int:
    return int((sizes * (sizes - 1)).sum()) // 2
