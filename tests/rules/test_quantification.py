"""Quantification I against statsmodels' least squares."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

from xlbridge.analyses.rules.maths.quantification import quantify


def study(seed, samples=40, values=(2, 3, 4, 3)):
    random = np.random.default_rng(seed)
    codes = np.array([random.permutation(np.r_[:size, random.integers(size, size=samples - size)]) for size in values])
    return codes, random.normal(3, 0.5, samples) + 0.4 * codes[0] - 0.3 * (codes[1] == 1)


def least_squares(codes, ratings):
    frame = pd.DataFrame({f"a{at}": line for at, line in enumerate(codes)})
    return smf.ols("y ~ " + " + ".join(f"C({name})" for name in frame), frame.assign(y=ratings)).fit()


@pytest.mark.parametrize("seed", range(8))
def test_it_equals_least_squares(seed):
    codes, ratings = study(seed)
    fit, model = quantify(codes, ratings), least_squares(codes, ratings)
    parts = []
    for at, line in enumerate(codes):
        effects = np.r_[0, model.params.filter(like=f"C(a{at})")]
        parts.append(effects[line])
        assert fit.scores[at] == pytest.approx(effects - effects[line].mean(), abs=1e-10)
        assert fit.ranges[at] == pytest.approx(np.ptp(effects))
    inverse = np.linalg.inv(np.corrcoef([ratings, *parts]))  # Hayashi's own route to the partial correlations
    assert fit.partial_correlations == pytest.approx(-inverse[0, 1:] / np.sqrt(inverse[0, 0] * np.diag(inverse)[1:]))
    assert (fit.r_squared, fit.adjusted_r_squared) == pytest.approx((model.rsquared, model.rsquared_adj))
    assert fit.constant + sum(own[line] for own, line in zip(fit.scores, codes, strict=True)) == pytest.approx(
        model.fittedvalues.to_numpy()
    )
    assert fit.p_values == pytest.approx(sm.stats.anova_lm(model, typ=2)["PR(>F)"].to_numpy()[:-1])


def test_confounded_attributes_get_no_scores_and_the_others_keep_theirs():
    codes, ratings = study(0)
    fit, plain = quantify(np.vstack([codes, codes[2] // 2]), ratings), quantify(codes, ratings)
    assert fit.confounded.tolist() == [False, False, True, False, True]
    assert np.isnan(fit.scores[2]).all() and np.isnan(fit.partial_correlations[[2, 4]]).all()
    assert fit.r_squared == pytest.approx(plain.r_squared)
    for at in (0, 1, 3):
        assert fit.scores[at] == pytest.approx(plain.scores[at])
        assert fit.partial_correlations[at] == pytest.approx(plain.partial_correlations[at])
        assert fit.p_values[at] == pytest.approx(plain.p_values[at])


def test_more_unknowns_than_samples():
    fit = quantify(*study(0, samples=5))
    assert fit.confounded.all() and fit.freedom == 0 and np.isnan(fit.adjusted_r_squared)


def test_a_perfect_fit_an_idle_attribute_and_a_constant_one():
    codes = np.array([[0, 0, 1, 1], [0, 1, 0, 1], [0, 0, 0, 0]])
    fit = quantify(codes, np.array([2.1, 2.1, 4.3, 4.3]))
    assert fit.ranges.tolist() == [pytest.approx(2.2), 0, 0]
    assert fit.r_squared == fit.partial_correlations[0] == 1 and not fit.confounded.any()
    assert np.isnan(fit.p_values[1:]).all()


def test_ratings_or_attributes_that_never_vary():
    fit = quantify(np.array([[0, 0, 1]]), np.full(3, 0.1))
    assert np.isnan(fit.r_squared) and fit.ranges.tolist() == [0]
    assert quantify(np.zeros((2, 3), int), np.arange(3.0)).r_squared == 0
