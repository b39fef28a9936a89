"""Orthogonal arrays, D-optimal designs and orders, each against counting or brute force."""

from collections import Counter
from itertools import combinations, combinations_with_replacement, pairwise, product

import numpy as np
import pytest

from xlbridge.analyses.design.maths import choice, orthogonal, searched
from xlbridge.analyses.design.maths.orders import presentation_orders
from xlbridge.analyses.design.maths.space import Space

# The fullest arrays, as tables list them: the rows, and how many columns have each number of levels.
LISTED = [
    (4, {2: 3}), (8, {2: 7}), (8, {4: 1, 2: 4}), (9, {3: 4}), (12, {2: 11}), (12, {3: 1, 2: 4}), (12, {6: 1, 2: 2}),
    (16, {2: 15}), (16, {4: 5}), (16, {4: 2, 2: 9}), (16, {4: 3, 2: 6}), (16, {8: 1, 2: 8}), (18, {2: 1, 3: 7}),
    (18, {6: 1, 3: 6}), (20, {2: 19}), (20, {5: 1, 2: 8}), (20, {10: 1, 2: 2}), (24, {2: 23}), (24, {4: 1, 2: 20}),
    (24, {3: 1, 2: 16}), (24, {6: 1, 2: 14}), (24, {4: 1, 3: 1, 2: 13}), (24, {6: 1, 4: 1, 2: 11}), (25, {5: 6}),
    (27, {3: 13}), (27, {9: 1, 3: 9}), (28, {2: 27}), (28, {7: 1, 2: 12}), (32, {2: 31}), (32, {2: 1, 4: 9}),
    (32, {8: 1, 4: 8}), (32, {4: 4, 2: 19}), (36, {2: 35}), (36, {2: 11, 3: 12}), (36, {2: 4, 3: 13}),
    (36, {4: 1, 3: 13}), (36, {6: 3, 3: 7}), (36, {6: 1, 3: 12, 2: 2}), (40, {5: 1, 4: 1, 2: 25}), (45, {5: 1, 3: 4}),
    (48, {4: 12, 3: 1}), (49, {7: 8}), (50, {2: 1, 5: 11}), (54, {2: 1, 3: 25}), (64, {4: 21}), (64, {8: 9}),
    (81, {3: 40}), (81, {9: 10}), (100, {10: 3}),
]  # fmt: skip


def is_balanced(design, sizes):
    for a, b in combinations(range(len(sizes)), 2):
        counts = Counter(zip(design[:, a].tolist(), design[:, b].tolist(), strict=True))
        if set(counts) != set(product(range(sizes[a]), range(sizes[b]))) or len(set(counts.values())) > 1:
            return False
    return True


def dummies(design, sizes):
    design = np.asarray(design)
    columns = [design[..., at] == level for at, size in enumerate(sizes) for level in range(1, size)]
    return np.stack([np.ones(design.shape[:-1]), *columns], axis=-1)


def efficiency(design, sizes):
    """The determinant for each sample, beside that of the full factorial, which no coding changes."""
    own, full = dummies(design, sizes), dummies(list(product(*map(range, sizes))), sizes)
    ratio = np.linalg.det(own.swapaxes(-1, -2) @ own / own.shape[-2]) / np.linalg.det(full.T @ full / len(full))
    return np.maximum(ratio, 0) ** (1 / full.shape[1])


def chosen(sizes, rows, impossible=(), seed=0):
    return choice.choose(Space(sizes, impossible), rows, np.random.default_rng(seed))


@pytest.mark.parametrize(("rows", "columns"), LISTED, ids=str)
def test_the_listed_arrays_are_built_whole_and_in_part(rows, columns):
    random = np.random.default_rng(rows)
    sizes = random.permutation([size for size, count in columns.items() for _ in range(count)]).tolist()
    for some in (sizes, sizes[: max(len(sizes) // 2, 2)]):
        design = orthogonal.orthogonal_array(rows, some, random)
        assert design.shape == (rows, len(some)) and is_balanced(design, some)


def test_the_searched_arrays_are_orthogonal():
    for rows, texts in searched.ARRAYS.items():
        for design in map(searched.columns, texts):
            assert len(design) == rows and is_balanced(design, design.max(axis=0) + 1)


@pytest.mark.parametrize(("rows", "sizes"), [(12, [3, 2, 2, 2, 2, 2]), (18, [3] * 8), (36, [6] * 4), (10, [2, 2])])
def test_no_array_is_claimed_where_none_exists(rows, sizes):
    assert not orthogonal.is_known(rows, sizes)


@pytest.mark.parametrize(("rows", "sizes", "strength"), [(8, [2] * 4, 3), (16, [2] * 5, 4), (27, [3] * 4, 3)])
def test_few_attributes_get_the_columns_that_mix_least(rows, sizes, strength):
    design = chosen(sizes, rows)
    for columns in combinations(range(len(sizes)), strength):
        assert len(np.unique(design[:, columns], axis=0)) == sizes[0] ** strength


@pytest.mark.parametrize(
    ("sizes", "rows", "impossible"),
    [([2, 2, 2], 5, []), ([2, 2, 3], 7, []), ([3, 3], 6, []), ([2, 2, 2, 2], 6, []), ([3, 3, 2], 7, [{0: 0, 1: 0}])],
)
def test_a_small_design_is_the_best_of_all(sizes, rows, impossible):
    allowed = [
        each
        for each in product(*map(range, sizes))
        if not any(all(each[at] == level for at, level in banned.items()) for banned in impossible)
    ]
    every = combinations if impossible else combinations_with_replacement
    design = chosen(sizes, rows, impossible)
    assert set(map(tuple, design.tolist())) <= set(allowed)
    assert efficiency(design, sizes) == pytest.approx(efficiency(list(every(allowed, rows)), sizes).max())


@pytest.mark.parametrize(("rows", "determinant"), [(7, 576), (10, 73_728), (11, 327_680), (13, 14_929_920)])
def test_two_level_designs_reach_hadamards_maximal_determinants(rows, determinant):
    signs = 2 * dummies(chosen([2] * (rows - 1), rows), [2] * (rows - 1)) - 1
    assert abs(np.linalg.det(signs)) == pytest.approx(determinant)


@pytest.mark.parametrize("seed", range(6))
def test_the_efficiency_is_true_and_nothing_impossible_is_chosen(seed):
    random = np.random.default_rng(seed)
    sizes = random.integers(2, 5, 5).tolist()
    space = Space(sizes, [{0: 0, 1: 1}, {2: 1, 3: 0, 4: 1}])
    design = choice.choose(space, space.unknowns + seed, random)
    assert not any(row[:2] == [0, 1] or row[2:] == [1, 0, 1] for row in design.tolist())
    assert space.efficiency(design) == pytest.approx(efficiency(design, sizes)) and space.efficiency(design) > 0.7


def test_an_array_is_relabelled_around_a_combination_of_three():
    design = chosen([3] * 4, 9, [{0: 0, 1: 0, 2: 0}, {1: 2, 2: 1, 3: 0}])
    assert is_balanced(design, [3] * 4)
    assert not any(row[:3] == [0, 0, 0] or row[1:] == [2, 1, 0] for row in design.tolist())


@pytest.mark.parametrize("samples", [4, 5, 8, 9, 18])
def test_the_orders_are_balanced_for_any_number_of_raters(samples):
    for raters in range(1, 4 * samples + 1):
        order = presentation_orders(samples, raters, np.random.default_rng(raters))
        assert (np.sort(order) == np.arange(samples)).all() and len(order) == raters
        assert np.ptp([np.bincount(place, minlength=samples) for place in order.T]) == (raters % samples > 0)
        if raters % (samples * (1 + samples % 2)) == 0:
            follows = Counter(pair for row in order.tolist() for pair in pairwise(row))
            assert len(follows) == samples * (samples - 1) and len(set(follows.values())) == 1
