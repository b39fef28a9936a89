"""A study says, and charts, only what would hold with other samples and other raters."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import LeaveOneOut, cross_val_predict

from benchmarks.panels import design, names, rated, table
from tests.kansei.test_study import DESIGN, MIXED
from xlbridge import kansei_study
from xlbridge.analyses.kansei.maths import contrasts
from xlbridge.analyses.kansei.maths.ridge import Ridge
from xlbridge.analyses.rules.maths.quantification import quantify
from xlbridge.report.model import Chart, Text


def brute_force(dummies, ratings):
    predicted = np.zeros(len(ratings))
    for fitted, (left_out,) in LeaveOneOut().split(dummies):
        centre, mean = dummies[fitted].mean(axis=0), ratings[fitted].mean()
        weights = np.linalg.lstsq(dummies[fitted] - centre, ratings[fitted] - mean, rcond=1e-9)[0]
        predicted[left_out] = mean + (dummies[left_out] - centre) @ weights
    return 1 - ((ratings - predicted) ** 2).sum() / ((ratings - ratings.mean()) ** 2).sum()


def study(ratings, cars, **options):
    return kansei_study(table(ratings), {"sample": names(len(ratings))} | cars, scale=5, resamples=0, **options)


def blocks(result, kind):
    return [block for block in result.report().sheets[0].blocks if isinstance(block, kind)]


@pytest.mark.parametrize("samples", [6, 9, 12, 40])
@pytest.mark.parametrize("oddity", ["none", "a value of one sample", "confounded"])
def test_left_out_r_squared_equals_brute_force(samples, oddity):
    random = np.random.default_rng(samples)
    codes = np.array([random.permutation(np.arange(samples) % size) for size in (2, 3, 4, 3)])
    if oddity == "a value of one sample":
        codes[0, 0] = 2
    elif oddity == "confounded":
        codes[0] = codes[2] // 2
    ratings = random.normal(3, 0.5, samples) + 0.4 * codes[1]
    dummies = np.concatenate([line == np.arange(line.max() + 1)[:, None] for line in codes]).T.astype(float)
    assert Ridge.least_squares(dummies, ratings).cv_r_squared == pytest.approx(brute_force(dummies, ratings))


def test_the_tables_have_scikit_learns_left_out_r_squared():
    result, means = kansei_study(MIXED, DESIGN), MIXED.set_index("sample").mean(axis=1)
    dummies = pd.get_dummies(DESIGN.set_index("sample"), drop_first=True)
    errors = means - cross_val_predict(LinearRegression(), dummies, means, cv=LeaveOneOut())
    expected = pytest.approx(1 - (errors**2).mean() / means.var(ddof=0))
    assert result.fit["cv_r_squared"][0] == expected and result.summary["cv_r_squared"][0] == expected


def test_with_one_attribute_and_no_rater_noise_the_variance_is_welchs():
    values = np.repeat([0, 1], [5, 12])
    means = np.random.default_rng(0).normal(values, 2 - values)
    fit = quantify(values[None], means)
    errors = contrasts.errors_of(fit.residuals, fit.leverages, None)
    raters = contrasts.Raters(np.zeros((17, 20)), fit.basis, 19)
    found = contrasts.p_values(fit.inverse @ fit.basis.T, values, means, errors, raters)
    ratio = stats.ttest_ind(means[:5], means[5:], equal_var=False).statistic
    freedom = (1 / 5 + 1 / 12) ** 2 / (1 / 5**2 / 4 + 1 / 12**2 / 11)
    assert found == pytest.approx([2 * stats.t.sf(abs(ratio), freedom)])


def test_a_good_fit_to_noise_is_neither_advised_nor_charted():
    random = np.random.default_rng(1)
    result = study(rated(random, random.uniform(1.5, 4.5, 15)), design(random, 15))
    assert result.fit["r_squared"][0] > 0.6 and result.fit["cv_r_squared"][0] < 0
    said = " ".join(block.text for block in blocks(result, Text))
    assert result.finding.startswith("No rule beats chance") and not blocks(result, Chart)
    assert "No attribute has a clear effect" in said and "explain" not in said


def test_without_a_rule_the_clear_effects_lead_and_only_they_are_charted():
    random = np.random.default_rng(0)
    cars = design(random)
    result = study(rated(random, 2.7 + 0.4 * (cars["Badge"] == "large") + 0.3 * (cars["Bonnet"] == "long"), 60), cars)
    assert result.finding.startswith("The mean rating depends on Badge and Bonnet: other things equal, large rates")
    (chart,) = blocks(result, Chart)
    assert {value.split()[0] for value in chart.categories.values[: chart.most]} == {"Badge", "Bonnet"}


def test_a_narrow_majority_of_tastes_is_no_advice():
    random = np.random.default_rng(0)
    cars = design(random)
    tastes = np.outer(cars["Bonnet"] == "long", [2] * 7 + [-2] * 3)
    result = study(
        rated(random, np.full(36, 3), 10, 0.3, tastes=tastes), cars, undecided="neutral", method="vprs", beta=0.35
    )
    widest = result.rules.iloc[0]
    assert widest["rule"] == "Bonnet = long" and widest["p_chance"] < 0.01 < 0.05 < widest["p_adjusted"]
    assert result.quantification.query("attribute == 'Bonnet'")["p_value"].max() < 1e-6
    assert not result.quantification["clear"].any() and result.finding.startswith("No rule beats chance")


def test_one_raters_judgement_still_gives_rules():
    cars = design(np.random.default_rng(0))
    result = study(np.where(cars["Grille"] == "wide", 5, 1)[:, None], cars)
    assert result.finding.startswith("To move towards 5, use Grille = wide")
    assert set(result.quantification.query("clear")["attribute"]) == {"Grille"}
