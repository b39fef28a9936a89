import csv
import itertools
from fractions import Fraction

import numpy as np
import pytest

from tests.classes import oracle
from xlbridge import InputError, decision_classes
from xlbridge.analyses.classes.example import simulate
from xlbridge.analyses.classes.maths import patterns, rough

METHODS = ("frequency", "vprs", "bayesian")


def panels(*counts):
    """Ratings with the given counts, padded with NaN."""
    rows = [np.repeat(np.arange(1, len(each) + 1), each) for each in counts]
    table = np.full((len(rows), max(map(len, rows))), np.nan)
    for at, row in enumerate(rows):
        table[at, : len(row)] = row
    return table


def classes(ratings, **options):
    return decision_classes(ratings, resamples=0, **options).classes["class"].tolist()


def sweep(result):
    return result.sweep.drop(columns="sample").to_numpy()


def random_ratings(seed, points):
    random = np.random.default_rng(seed)
    shares = random.dirichlet(np.full(points, 0.6), 40)
    ratings = np.array([random.choice(points, 13, p=each) + 1.0 for each in shares])
    ratings[:, 1:][random.random((40, 12)) < 0.15] = np.nan
    return ratings


def test_every_panel_of_20_raters_matches_the_reference_at_every_alpha(reference):
    with open(reference / "classes" / "frequency_20_raters.csv") as file:
        rows = list(csv.DictReader(file))
    result = decision_classes(panels(*([int(row[f"f{k}"]) for k in range(1, 6)] for row in rows)))
    assert len(rows) == 10_626
    assert sweep(result).tolist() == [list(map(int, row["classes"].split("|"))) for row in rows]
    for best, row in zip(result.correlations["best"].fillna(""), rows, strict=True):
        assert best[1:] in row["best_patterns"].split("|")


@pytest.mark.parametrize(("points", "raters"), [(3, 12), (4, 7), (5, 6), (6, 4), (7, 3), (9, 2), (11, 2)])
def test_every_small_panel_matches_exact_fractions(points, raters):
    ratings = np.array(list(itertools.combinations_with_replacement(range(1, points + 1), raters)))
    result = decision_classes(ratings, scale=points)
    counts = result.frequencies.drop(columns="sample").to_numpy().tolist()
    assert sweep(result).tolist() == [oracle.frequency(each, result.sweep.columns[1:]) for each in counts]


@pytest.mark.parametrize("points", range(3, 12))
def test_a_million_raters_do_not_overflow(points):
    counts = np.random.default_rng(points).multinomial(10**6, np.random.default_rng(0).dirichlet([0.7] * points, 12))
    alphas = [Fraction("-0.3"), Fraction(0), Fraction("0.123456789012345")]
    weights = patterns.Weights.of(patterns.PAPER, points)
    expected = [oracle.frequency(each, alphas) for each in counts.tolist()]
    assert patterns.classify(counts.T, alphas, weights).T.tolist() == expected
    assert [patterns.classify_one(each, alphas, weights) for each in counts.tolist()] == expected
    huge, limit = counts * 10**4, Fraction("0.312345678901234")
    assert rough.variable_precision(huge.T, [limit])[0].tolist() == [oracle.vprs(each, limit) for each in huge.tolist()]
    assert [rough.variable_precision_one(each, [limit]) for each in huge.tolist()] == [
        [oracle.vprs(each, limit)] for each in huge.tolist()
    ]
    assert rough.probabilistic(huge.T, [limit])[0].tolist() == oracle.bayesian(huge.tolist(), limit)


def test_a_correlation_of_exactly_zero_stays_exact_when_the_panel_grows():
    small = (0, 1, 6, 9, 4)
    tied = next(c for c in itertools.product(range(8), repeat=5) if oracle.frequency(c, ["0", "1e-12"]) == [0, 3])
    for counts in (small, tied):
        large = decision_classes(panels([count * 20_000 for count in counts]))
        assert sweep(large).tolist() == sweep(decision_classes(panels(counts))).tolist()


def test_correlations_are_pearsons():
    result = decision_classes(random_ratings(1, 5))
    counts = result.frequencies.drop(columns="sample").to_numpy()
    expected = np.corrcoef(counts, np.array(oracle.PATTERNS, float))[:40, 40:]
    np.testing.assert_allclose(result.correlations[list(patterns.NAMES)], expected, atol=1e-12)


def test_equal_counts_are_neutral_with_no_correlations():
    result = decision_classes(panels([4] * 5))
    assert result.classes["class"].tolist() == [2]
    assert result.correlations.drop(columns="sample").isna().all(axis=None)


def test_unanimous_panels():
    assert classes(np.arange(1, 8)[:, None].repeat(9, axis=1), scale=7) == [1, 1, 1, 2, 3, 3, 3]
    assert classes([[4] * 20]) == [3]
    assert classes([[4] * 20], alpha=0.1) == [0]


def test_a_split_panel_is_undecided_and_polarised_and_a_lukewarm_one_is_not():
    table = decision_classes(panels([10, 0, 0, 0, 10], [0, 3, 14, 3, 0], [4] * 5, [18, 0, 0, 0, 2])).classes
    assert table["class"].tolist()[:3] == [0, 2, 2]
    assert table["polarised"].tolist() == [True, False, False, False]


def test_the_papers_beta_example():
    ratings = [[1, 1, 1, 2, 2], [2, 2, 2, 3, 3], [3, 3, 3, 3, 2], [1, 1, 1, 1, 2]]
    assert classes(ratings, method="vprs", beta=0.3) == [0, 0, 3, 1]
    assert classes(ratings, method="vprs", beta=0.4) == [1, 2, 3, 1]
    assert decision_classes(ratings, method="vprs").classes["threshold"].tolist() == [0.4, 0.4, 0.2, 0.2]


def test_beta_is_the_decimal_that_was_typed():
    assert classes(panels([7, 3, 0], [93, 7, 0]), method="vprs", beta=0.3) == [1, 1]
    assert classes(panels([93, 7, 0]), method="vprs", beta="0,07") == [1]
    assert classes(panels([7, 3, 0]), method="vprs", beta="0.29999999999999999999") == [0]


@pytest.mark.parametrize("points", [3, 4, 5, 7, 10])
def test_the_rough_set_sweeps_match_exact_fractions(points):
    ratings = random_ratings(points, points)
    vprs, bayesian = (decision_classes(ratings, method=method, scale=points) for method in METHODS[1:])
    counts = vprs.frequencies.drop(columns="sample").to_numpy().tolist()
    grid = list(vprs.sweep.columns[1:])
    assert grid == ["0.01", "0.05", "0.10", "0.15", "0.20", "0.25", "0.30", "0.35", "0.40", "0.45", "0.49"]
    assert sweep(vprs).tolist() == [[oracle.vprs(each, beta) for beta in grid] for each in counts]
    assert sweep(bayesian).T.tolist() == [oracle.bayesian(counts, gain) for gain in grid]


def test_the_probabilistic_method_finds_what_stands_out_and_needs_two_samples():
    assert classes(panels([0, 1, 9], [0, 1, 9], [0, 2, 8], [1, 5, 4]), method="bayesian") == [0, 0, 0, 2]
    with pytest.raises(InputError, match="at least two"):
        classes([[1, 2, 2]], method="bayesian")


def test_samples_with_the_same_design_pool_their_ratings():
    ratings = [["sample", "a", "b", "c"], ["A", 1, 1, 1], ["B", 1, 1, 2], ["C", 1, 1, 2]]
    design = [["sample", "shape", "size"], ["C", "round", 2], ["B", "round", 1], ["A", "round", "1.0"]]
    assert classes(ratings, method="vprs") == [1, 0, 0]
    table = decision_classes(ratings, method="vprs", design=design).classes
    assert table["class"].tolist() == [1, 1, 0]
    assert table["pooled_n"].tolist() == [6, 6, 3]
    assert table["stability"][0] == table["stability"][1]
    wider = [*ratings, ["D", 3, 3, 3]]
    coded = [["sample", "shape", "Class"], *([name, "round", 1 + (name > "B")] for name in "ABCD")]
    assert decision_classes(wider, method="vprs", design=coded).classes["design"].tolist() == [1, 1, 2, 2]
    with pytest.raises(InputError, match="no row for 'A'"):
        classes(ratings, method="vprs", design=design[:3])


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("points", [3, 4, 5, 7, 11])
class TestProperties:
    def test_reversing_the_scale_swaps_classes_1_and_3(self, method, points):
        ratings = random_ratings(points, points)
        one, other = (decision_classes(each, method=method, scale=points) for each in (ratings, points + 1 - ratings))
        assert (np.array([0, 3, 2, 1])[sweep(one)] == sweep(other)).all()
        assert (np.array([0, 3, 2, 1])[one.comparison["mean_thirds"]] == other.comparison["mean_thirds"]).all()

    def test_the_raters_order_changes_nothing(self, method, points):
        ratings = random_ratings(points + 20, points)
        shuffled = np.random.default_rng(0).permutation(ratings, axis=1)
        one, other = (decision_classes(each, method=method, scale=points, resamples=50) for each in (ratings, shuffled))
        assert one.to_dict() | {"notes": len(one.notes)} == other.to_dict() | {"notes": len(other.notes)}  # names move

    def test_a_class_once_given_stays_as_the_sweep_loosens(self, method, points):
        result = decision_classes(random_ratings(points + 40, points), method=method, scale=points, resamples=0)
        order = slice(None, None, -1 if method == "bayesian" else 1)
        swept, values = sweep(result)[:, order], result.sweep.columns[1:].astype(float)[order]
        assert ((swept[:, :-1] == 0) | (swept[:, :-1] == swept[:, 1:])).all()
        strictest = [values[row > 0][0] if row.any() else np.nan for row in swept]
        np.testing.assert_array_equal(result.classes["threshold"], strictest)

    def test_shifting_the_scale_changes_no_class(self, method, points):
        ratings = random_ratings(points + 60, points)
        assert classes(ratings - 4, method=method, scale=(-3, points - 4)) == classes(
            ratings, method=method, scale=points
        )


@pytest.mark.parametrize("method", METHODS)
def test_stability_is_the_share_of_all_possible_resamples(method):
    ratings = np.array([[1, 1, 2, 3, 1], [3, 3, 2, 2, 3], [2, 2, 1, 3, 3]])

    def decide(table):
        counts = [[row.count(point) for point in (1, 2, 3)] for row in table.tolist()]
        if method == "bayesian":
            return oracle.bayesian(counts, "0.2")
        return [oracle.vprs(each, "0.3") if method == "vprs" else oracle.frequency(each, ["0.5"])[0] for each in counts]

    draws, times = np.unique(np.sort(list(itertools.product(range(5), repeat=5))), axis=0, return_counts=True)
    exact = np.average([np.equal(decide(ratings[:, draw]), decide(ratings)) for draw in draws], axis=0, weights=times)
    found = decision_classes(ratings, method=method, scale=3, resamples=20_000).classes["stability"]
    np.testing.assert_allclose(found, exact, atol=0.015)


def test_the_seed_fixes_the_stability_and_no_resamples_leaves_it_empty():
    first, again, other = (decision_classes(random_ratings(0, 5), seed=seed).classes["stability"] for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)
    assert decision_classes(random_ratings(0, 5), resamples=0).classes["stability"].isna().all()


def test_undecided_samples_can_be_neutral_or_dropped():
    ratings = panels([10, 0, 0, 0, 10], [0, 0, 0, 5, 15])
    assert classes(ratings, undecided="neutral") == [2, 3]
    dropped = decision_classes(ratings, undecided="drop")
    assert dropped.classes["sample"].tolist() == dropped.sweep["sample"].tolist() == ["2"]
    assert dropped.notes == ["Undecided, and dropped: '1'."]


def test_the_comparison_marks_where_the_methods_part():
    ratings = panels(
        [9, 1, 0, 0, 0], [0, 1, 8, 1, 0], [5, 0, 0, 0, 5], [0, 0, 0, 1, 9], [0, 0, 0, 2, 8], [0, 0, 0, 0, 10]
    )
    table = decision_classes(ratings, method="all").comparison
    assert table["frequency"].tolist() == table["vprs"].tolist() == [1, 2, 0, 3, 3, 3]
    assert table["mean_thirds"].tolist() == [1, 2, 2, 3, 2, 3]
    assert table["disagree"].tolist() == [False, False, True, False, True, False]
    assert table["conflict"].tolist() == [False, False, False, False, True, False]


def test_callers_may_bring_their_own_patterns():
    ratings = panels([0, 0, 7, 9, 4])
    assert classes(ratings, patterns=oracle.PATTERNS) == classes(ratings) != [2]
    assert classes(ratings, patterns={"P6": [0, 0, 7, 9, 4]}) == [2]
    with pytest.raises(InputError, match="patterns cannot be used"):
        classes(ratings, patterns={"P6": [1, 1, 1, 1, 1]})


def test_the_examples_planted_truth_is_found():
    _, truth, ratings = simulate()
    table = decision_classes(ratings).classes
    assert set(table["class"][truth > 4]) == {3}
    assert set(table["class"][truth < 2]) == {1}
    assert table["polarised"].tolist() == np.isnan(truth).tolist()
