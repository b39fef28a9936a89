"""The tables of a quantile model."""

import numpy as np

from xlbridge.analyses.quantile import conditions, pasting
from xlbridge.analyses.quantile.input.variables import term_name
from xlbridge.analyses.quantile.maths.loss import check_loss, sample_quantile
from xlbridge.analyses.quantile.result import QuantileResult
from xlbridge.core.arrays import Columns, from_rows, with_gaps

INTERCEPT = "(Intercept)"


def selection_table(result: QuantileResult) -> Columns:
    rows = [
        (tau, variable.name, at in selected, frequencies[at])
        for tau, selected, frequencies in zip(result.choices.taus, result.selected, result.frequencies, strict=True)
        for at, variable in enumerate(result.data.variables)
    ]
    rows.sort(key=lambda row: (not row[2], row[0], -np.nan_to_num(row[3])))
    return from_rows(rows, tau=float, variable=str, selected=bool, frequency=float)


def nodes_table(result: QuantileResult) -> Columns:
    rows, variables = [], result.data.variables
    for model in result.models:
        for stage, tree in (("constant", model.selector), ("linear", model.tree)):
            paths = conditions.paths(tree, variables) if tree else {}
            for node, own in tree.route(result.data.predictors, np.arange(tree.size)) if tree else ():
                quantile = sample_quantile(result.data.response[own], model.tau)
                split = variables[node.split.variable].name if node.split else None
                rows.append((model.tau, stage, node.number, paths[node.number], len(own), quantile, not split, split))
    return from_rows(rows, tau=float, stage=str, node=int, condition=str, n=int, quantile=float, leaf=bool, split=str)


def tests_table(result: QuantileResult) -> Columns:
    rows, names = [], [variable.name for variable in result.data.variables]
    for tau, tree in zip(result.choices.taus, result.selectors, strict=False):
        for number, tests in ((node.number, node.tests) for node in tree.walk() if node.tests):
            pair = (names[tests.partner[0]], tests.partner[1]) if tests.partner else (None, np.nan)
            for at in tests.ranking:
                found = tests.statistics[at], tests.degrees[at], tests.p_values[at]
                rows.append((tau, number, names[tests.variables[at]], *found, *pair))
                pair = None, np.nan
    kinds = {"chi_squared": float, "df": int, "p_value": float, "partner": str, "pair_p_value": float}
    return from_rows(rows, tau=float, node=int, variable=str, **kinds)


def estimates_table(result: QuantileResult) -> Columns:
    rows = [
        (model.tau, leaf.number, name, value)
        for model in result.models
        for leaf in model.tree.leaves()
        for name, value in zip(
            [INTERCEPT, *(term_name(result.data.variables, term) for term in leaf.model.terms)],
            [leaf.model.intercept, *leaf.model.slopes],
            strict=True,
        )
    ]
    return from_rows(rows, tau=float, node=int, term=str, estimate=float)


def coefficients_table(result: QuantileResult) -> Columns:
    errors = [
        model.fitters[leaf.number].standard_errors(model.tau) for model in result.models for leaf in model.tree.leaves()
    ]
    return result.columns("estimates") | {"se": np.concatenate(errors)}


def fit_table(result: QuantileResult) -> Columns:
    rows, response = [], result.data.response
    for at, model in enumerate(result.models):
        objectives = {result.choices.model: model.objective}
        if result.is_tree and "linear" in result.held_out:
            objectives["linear"] = result.linear_fitter.fit(model.tau)[1]
        objectives["constant"] = check_loss(response - sample_quantile(response, model.tau), model.tau).sum()
        for name, objective in objectives.items():
            scores = [np.nan] * 3
            if held := result.held_out.get(name):
                losses = held.losses[at]
                scores = [losses.mean(), losses.std() / np.sqrt(len(losses)), held.is_covered[at].mean()]
            rows.append((model.tau, name, objective, *scores))
    return from_rows(rows, tau=float, model=str, objective=float, cv_loss=float, cv_se=float, coverage=float)


def predictions_table(result: QuantileResult) -> Columns:
    own, ordered = result.predicted.own, result.predicted.ordered
    return {
        "row": np.repeat(np.arange(1, own.shape[1] + 1), len(own)),
        "tau": np.tile(result.choices.taus, own.shape[1]),
        "prediction": ordered.T.ravel(),
        "node": result.predicted.leaves.T.ravel(),
        "reordered": (own != ordered).T.ravel(),
    }


def formulas_table(result: QuantileResult) -> Columns:
    rows = pasting.formulas(
        result.models, result.data.variables, result.data.cases.predictors.has_gaps, result.data.first_row
    )
    found = from_rows(rows, tau=float, scope=str, node=int, condition=str, formula=str)
    return found | {"node": with_gaps(found["node"], found["node"] == 0)}
