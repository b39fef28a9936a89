"""What a schedule says of itself, checked by counting, and of a pilot, checked against pairs drawn at random."""

from collections import Counter
from itertools import combinations

import numpy as np
from scipy.sparse import coo_array, csgraph

import xlbridge
from benchmarks.scenarios import Scenario
from benchmarks.schedule import wrong_pairs


def is_uneven_or_apart(seed):
    random = np.random.default_rng(seed)
    size, raters = int(random.integers(2, 30)), int(random.integers(1, 25))
    each = int(random.integers(-(-(size - 1) // raters), 45))
    table = xlbridge.schedule_pairs(list(range(size)), n_raters=raters, per_rater=each, seed=seed).schedule
    a, b = table.item_a.astype(int).to_numpy(), table.item_b.astype(int).to_numpy()
    shown = Counter(zip(a.tolist(), b.tolist(), strict=True))
    orders = np.array([(shown[one, other], shown[other, one]) for one, other in combinations(range(size), 2)])
    first, second = np.bincount(a, minlength=size), np.bincount(b, minlength=size)
    gaps = np.ptp(orders.sum(axis=1)), np.ptp(orders, axis=1).max(), np.ptp(first + second), abs(first - second).max()
    return max(gaps) > 1 or csgraph.connected_components(coo_array((np.ones(len(a)), (a, b)), (size, size)))[0] > 1


def teaches_more(seed):
    """Over ten studies, since one alone is mostly luck."""
    chosen, drawn = np.mean([wrong_pairs(20, 1.5, 150, [400], (seed, study)) for study in range(10)], axis=0)[:, 0]
    return chosen < drawn


SCENARIOS = [
    Scenario(
        "Linked and even, though it is not", "2 to 29 items, 1 to 24 raters", False, is_uneven_or_apart, 0, 200, 8
    ),
    Scenario("These pairs teach more than random ones", "20 items, means of 10", True, teaches_more, 0.8, 30, 1),
]
