"""The lasso against its optimality conditions and scikit-learn, on the dense design."""

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from tests.rank.oracle import by_item, effects, study
from xlbridge import InputError, rank_items


def dense(planted):
    design = np.hstack(planted.design())
    return design, np.sqrt((design**2).mean(axis=0)), planted.comparisons.wins_a.to_numpy()


@pytest.mark.parametrize("seed", range(4))
def test_it_meets_the_optimality_conditions(seed):
    planted = study(seed, items=15, p=4, q=3, rows=500, home=0.4)
    result, home = rank_items(**planted.tables, model="lasso", home=True), planted.comparisons.home_a.to_numpy()
    design, size, won = dense(planted)
    own = by_item(result, "intrinsic")
    own = own - np.median(own)  # of all the levels that fit alike, the penalty picks this
    point = np.r_[own, effects(result, "item"), effects(result, "interaction")]
    residual = won - 1 / (1 + np.exp(-design @ point - effects(result, "home") * home))
    pull, is_zero = design.T @ residual / len(won) / size / result.settings["penalty"], np.abs(point) < 1e-9
    assert is_zero.any() and np.abs(pull[is_zero]).max() < 1 + 1e-4
    assert pull[~is_zero] == pytest.approx(np.sign(point[~is_zero]), abs=1e-4)
    assert residual @ home == pytest.approx(0, abs=1e-3)


@pytest.mark.filterwarnings("ignore::FutureWarning", "ignore::UserWarning")
@pytest.mark.parametrize("penalty", [0.03, 0.004])
def test_it_agrees_with_scikit_learn(penalty):
    planted = study(items=15, p=4, q=3, rows=500)
    result = rank_items(**planted.tables, model="lasso", penalty=penalty)
    design, size, won = dense(planted)
    library = LogisticRegression(
        C=1 / (penalty * len(won)), l1_ratio=1, solver="liblinear", fit_intercept=False, tol=1e-9, max_iter=10_000
    )
    point = library.fit(design / size, won).coef_[0] / size
    ability = point[:15] + planted.items.iloc[:, 1:].to_numpy() @ point[15:19]
    assert by_item(result) == pytest.approx(ability - ability.mean(), abs=1e-4)
    assert result.coefficients.estimate.tolist() == pytest.approx(point[15:], abs=1e-4)


def test_the_chosen_penalty_predicts_better_than_a_far_one():
    tables = study(items=20, p=5, q=5, rows=400, taste=0.2).tables
    chosen = rank_items(**tables, model="lasso")
    for factor in (0.05, 8):
        other = rank_items(**tables, model="lasso", penalty=chosen.settings["penalty"] * factor)
        assert chosen.fit.cv_log_loss[0] < other.fit.cv_log_loss[0]


def test_folds_hold_each_comparison_out_once_even_within_a_row_of_counts():
    rows = rank_items([["item_a", "item_b", "wins_a", "wins_b"], ["P", "Q", 600, 400.5]]).study.comparisons
    folds = rows.folds(seed=0)
    assert sum(test.outcomes for _, test in folds).ravel().tolist() == [600, 400.5, 0]
    assert all(150 < test.count[0] < 250 and test.count + training.count == 1000.5 for training, test in folds)


def test_a_penalty_needs_the_lasso():
    with pytest.raises(InputError, match="--penalty belongs to the lasso"):
        rank_items(study().comparisons, penalty=0.1)
