"""The paper's pipeline against hmmlearn, statsmodels, scikit-learn and counts by hand."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from hmmlearn.hmm import CategoricalHMM
from sklearn.linear_model import ElasticNetCV
from sklearn.tree import DecisionTreeRegressor

import xlbridge
from tests.prereq.classes import TREE, as_log, found, planted, simulated
from xlbridge.analyses.prereq.maths import associations, markov

EXPERT = [["before", "after"], *map(list, sorted(planted(TREE)))]


@pytest.fixture(scope="module")
def swept():
    book, qmatrix = simulated(students=300)
    return xlbridge.prerequisites(book, qmatrix=qmatrix, method="paper", expert=EXPERT, sweep=True)


@pytest.mark.parametrize("counts", [[[9, 1], [6, 8]], [[3, 7], [2, 12]], [[10, 0], [4, 6]]], ids=str)
def test_the_batched_hidden_markov_fit_is_hmmlearns(counts):
    sequences = np.repeat([[0, 0], [0, 1], [1, 0], [1, 1]], np.ravel(counts), axis=0)
    model = CategoricalHMM(2, n_iter=markov.STEPS, tol=-np.inf, init_params="")
    model.startprob_, model.transmat_, model.emissionprob_ = markov.START, markov.TRANSITIONS, markov.EMISSIONS
    model.fit(sequences.reshape(-1, 1), [2] * len(sequences))
    assert markov.hidden_transitions(markov.pair_counts(sequences))[0, 1] == pytest.approx(model.transmat_, abs=1e-10)


def test_the_baseline_counts_only_students_who_answered_both():
    scores = np.array([[0, 0]] * 3 + [[0.4, 0.5]] + [[1, 0]] * 4 + [[1, 1]] * 2 + [[np.nan, 1]] * 9)
    transitions = markov.observed_transitions(markov.pair_counts(scores))
    assert [each[0, 1] for each in markov.chances(transitions)] == pytest.approx([3 / 4, 2 / 3])
    assert markov.directions(transitions, 0.3).tolist() == [[False, True], [False, False]]
    assert not markov.directions(transitions, 0.7).any()


def regression(seed):
    random = np.random.default_rng(seed)
    x = random.random((300, 6)).astype(np.float32).astype(float)
    return x, x[:, 0] + 0.3 * x[:, 1] + random.normal(0, 0.2, 300)


@pytest.mark.parametrize("seed", range(3))
def test_the_p_values_are_statsmodels(seed):
    x, y = regression(seed)
    kept = ElasticNetCV(l1_ratio=0.5, cv=5).fit(x, y).coef_ != 0
    expected = np.ones(6)
    expected[kept] = sm.OLS(y, sm.add_constant(x[:, kept])).fit().pvalues[1:]
    assert associations.net_p_values(x, y) == pytest.approx(expected, rel=1e-8)


def test_the_losses_are_those_of_predicting_every_shuffled_copy():
    (x, y), (out, truth) = regression(0), regression(1)
    tree = DecisionTreeRegressor(min_samples_leaf=3, random_state=0).fit(x, y)
    copies = [np.where(np.arange(6) == column, np.roll(out, 1, axis=0), out) for column in range(7)]
    errors = np.array([((tree.predict(copy) - truth) ** 2).mean() for copy in copies])
    assert associations.shuffling_losses(tree.tree_, out.astype("f"), truth) == pytest.approx(errors[:6] - errors[6])


def test_the_importances_are_out_of_bag():
    """On the rows that grew it, a forest finds even noise important."""
    importances = associations.forest_importances(*regression(0), np.random.default_rng(0))
    assert importances[0] > importances[1] > 0.003 > np.abs(importances[2:]).max()


def test_edges_are_ordered_by_label_and_then_importance(swept):
    keys = [(["BOTH", "LASSO", "RF"].index(edge.method), -edge.strength) for edge in swept.edges.itertuples()]
    assert keys == sorted(keys) and len({label for label, _ in keys}) > 1
    assert planted(TREE) <= found(swept) and not {pair[::-1] for pair in found(swept)} & found(swept)
    assert (swept.edges[["unlearned", "learned"]] >= 0.3).all(axis=None)
    assert ((swept.edges.p_value < 0.05) == (swept.edges.method != "RF")).all()


def test_the_sweep_has_the_papers_settings_and_agrees_with_a_single_run(swept):
    sweep = swept.sweep.set_index(["first", "p_value", "top"])
    assert sweep.index.is_unique and len(sweep) == 18
    assert sweep.precision["LASSO", 0.05, "10%"] == swept.evaluation.precision[0] == swept.edges.mapped.mean()
    book, qmatrix = simulated(students=300)
    other = xlbridge.prerequisites(book, qmatrix=qmatrix, method="paper", expert=EXPERT, p_value=0.001, top=0.2)
    assert sweep.f1["RF", 0.001, "20%"] == other.evaluation.f1[0]
    assert swept.alpha_sweep.edges.is_monotonic_decreasing


def test_the_answer_does_not_depend_on_jobs_or_the_order_of_rows(swept):
    log = as_log(*simulated(students=300)).sample(frac=1, random_state=0)
    again = xlbridge.prerequisites(log, method="paper", expert=EXPERT, jobs=1)
    pd.testing.assert_frame_equal(again.edges, swept.edges, check_exact=True)


def test_twin_columns_and_tiny_classes():
    book = pd.DataFrame(np.random.default_rng(0).integers(2, size=(12, 2)), columns=["A", "B"])
    twins = xlbridge.prerequisites(book.assign(C=book.A), method="markov")
    assert not found(twins) & {("A", "C"), ("C", "A")}
    with pytest.raises(xlbridge.InputError, match="at least 10 students, not 6"):
        xlbridge.prerequisites(book[:6], method="paper")
