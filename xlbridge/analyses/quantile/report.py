"""The result sheets of quantile models."""

import numpy as np

from xlbridge.analyses.quantile import charts, findings
from xlbridge.analyses.quantile.conditions import typeset
from xlbridge.analyses.quantile.findings import ordinal, percentile
from xlbridge.analyses.quantile.inputs.variables import term_name
from xlbridge.analyses.quantile.maths.models import all_terms
from xlbridge.analyses.quantile.maths.stages import FOLDS
from xlbridge.analyses.quantile.result import QuantileResult
from xlbridge.analyses.quantile.tables import INTERCEPT
from xlbridge.core.arrays import Array, text_column
from xlbridge.core.text import counted, listed, one_line
from xlbridge.report import formats
from xlbridge.report.formats import CODE, SHARE, in_own_units
from xlbridge.report.frame import Topic, result_sheets, section
from xlbridge.report.model import Block, Facts, Field, Report, Table, Text

_PERCENTILE = {
    "Percentile": "At the 90th percentile (the quantile τ = 0.9), the model gives the value that 90% of such cases "
    "stay at or below. The 50th is the median."
}
_SELECTED = {
    "Selected": "The tree splits on the variable. That shows prediction, not cause, and of several closely related "
    "variables a tree may take any one."
}
_FREQUENCY = {
    "Frequency": "How often the variable is selected again when the analysis is rerun, each time without a different "
    "part of the rows. Trust a selection only if its frequency is high."
}
_LEAF = {
    "Leaf": "A group of rows that has a model of its own. The plain percentile is that of its rows, with no model."
}
_HELD_OUT = {
    "Error": "The mean check loss: a miss counts τ times if the value lies above the prediction, and 1 − τ times if "
    "below. Lower is better. Linear is one model of all the variables, and Constant uses none.",
    "Coverage": "The share of the rows that are at or below their prediction. It should be near the percentile.",
}
_IN_ORDER = "Each percentile has its own model, and two may cross. The row's values are then sorted."


def build(result: QuantileResult) -> Report:
    of_trees = [_trees(result), _coefficients(result)] if result.is_tree else []
    topics = [_quantile(result), *of_trees, _formulas(result)]
    if len(result.cases.predictors):
        topics.append(_predictions(result))
    analysis = "Quantile trees" if result.is_tree else "Quantile regression"
    return result_sheets(analysis, result.data.response_name, topics, _settings(result), result.notes)


def glance(result: QuantileResult) -> Table:
    return Table(_selection(result) if result.is_tree else _regression(result))


def _settings(result: QuantileResult) -> dict[str, str | None]:
    choices, taus = result.choices, listed([f"{tau:g}" for tau in result.choices.taus], 99)
    pruning = f"Two-stage quantile tree, pruned by {FOLDS}-fold cross-validation with the {choices.se_rule:g}-SE rule"
    return {
        "Method": pruning if result.is_tree else "Linear quantile regression, with sandwich (nid) standard errors",
        "Data": f"{counted(len(result.data.response), 'row')}, at τ = {taus}",
        "Resamples": f"{choices.resamples or 'None'}, with seed {choices.seed}",
        "Source": result.source,
        "New rows": result.settings["predict"],
    }


def _quantile(result: QuantileResult) -> Topic:
    if result.is_tree:
        body = [*section("The variables that matter", _selection(result)), *_leaf_models(result)]
        terms = _SELECTED | (_FREQUENCY if result.held_out else {}) | _LEAF | _model_terms(result)
    else:
        body, terms = section("The model of each percentile", _regression(result)), _model_terms(result) | formats.CLEAR
    if result.held_out:
        body += section("How well it predicts rows that it has not seen", _comparison(result))
    return Topic("Quantile", "", result.finding, body, _PERCENTILE | terms | (_HELD_OUT if result.held_out else {}))


def _selection(result: QuantileResult) -> list[Field]:
    names = text_column([variable.name for variable in result.data.variables])
    is_selected = np.array([np.isin(np.arange(len(names)), selected) for selected in result.selected])
    order = np.lexsort((-np.nan_to_num(result.frequencies).sum(axis=0), ~is_selected.any(axis=0)))
    fields = [Field("Variable", names[order])]
    for tau, chosen, frequencies in zip(result.choices.taus, is_selected, result.frequencies, strict=True):
        fields.append(formats.flag("Selected", chosen[order], percentile(tau)))
        if result.choices.resamples:
            fields.append(Field("Frequency", frequencies[order], SHARE, percentile(tau), formats.ZERO_TO_ONE))
    return fields


def _by_term(result: QuantileResult, column: str) -> tuple[list[str], dict[tuple[float, int], Array]]:
    """The terms in use, and for each quantile and leaf the column's value for each of them."""
    found = result.columns("coefficients")
    used = set(found["term"])
    every = (term_name(result.data.variables, term) for term in all_terms(result.data.predictors))
    terms = [INTERCEPT, *(term for term in every if term in used)]
    places = {term: at for at, term in enumerate(terms)}
    lines: dict[tuple[float, int], Array] = {}
    for tau, node, term, value in zip(*(found[name].tolist() for name in ("tau", "node", "term", column)), strict=True):
        lines.setdefault((tau, node), np.full(len(terms), np.nan))[places[term]] = value
    return terms, lines


def _leaf_models(result: QuantileResult) -> list[Block]:
    """The paper's table, with a column for each leaf."""
    terms, estimates = _by_term(result, "estimate")
    nodes, units = result.columns("nodes"), in_own_units(result.columns("coefficients")["estimate"])
    fields, places = [Field("Term", text_column([*terms, "Plain percentile"]))], []
    for at in np.flatnonzero((nodes["stage"] == "linear") & nodes["leaf"]):
        tau, node = float(nodes["tau"][at]), int(nodes["node"][at])
        values = np.append(estimates[tau, node], nodes["quantile"][at])
        fields.append(Field(_leaf(node), values, units, percentile(tau)))
        if node > 1:
            rows = counted(nodes["n"][at], "row")
            places.append(Text(f"{percentile(tau)}, leaf {node}: {typeset(nodes['condition'][at])} ({rows})", "aside"))
    return [*section("The model of each percentile", fields), *places]


def _leaf(node: int) -> str:
    return "All rows" if node == 1 else f"Leaf {node}"


def _regression(result: QuantileResult) -> list[Field]:
    (terms, estimates), (_, errors) = _by_term(result, "estimate"), _by_term(result, "se")
    fields = [Field("Term", text_column(terms))]
    for tau in result.choices.taus:
        fields += formats.effects(estimates[tau, 1], errors[tau, 1], percentile(tau))
    return fields


def _comparison(result: QuantileResult) -> list[Field]:
    fit = result.columns("fit")
    fields = [Field("Percentile", text_column(list(map(ordinal, result.choices.taus))))]
    for column, group, units in (("cv_loss", "Error", in_own_units(fit["cv_loss"])), ("coverage", "Coverage", SHARE)):
        fields += [
            Field(name.capitalize(), fit[column][fit["model"] == name], units, group) for name in result.held_out
        ]
    return fields


def _model_terms(result: QuantileResult) -> dict[str, str]:
    in_models = {term.variable for model in result.models for leaf in model.tree.leaves() for term in leaf.model.terms}
    baselines = [
        f"{one_line(variable.name)} = {one_line(variable.levels[0])}"
        for at, variable in enumerate(result.data.variables)
        if variable.levels and at in in_models
    ]
    brackets = f" A term in square brackets is the difference from {'; '.join(baselines)}." * bool(baselines)
    return {"Model": f"To predict, start from the intercept and add each term's figure times its value.{brackets}"}


def _trees(result: QuantileResult) -> Topic:
    terms = {
        "Each box": "Follow the conditions from left to right. A box gives the percentile of "
        f"{one_line(result.data.response_name)} among the n rows that meet them.",
        "Two trees": "The first selects the variables. The second uses only those, with a linear model in each leaf.",
    }
    return Topic("Quantile trees", "each tree", findings.of_splits(result), charts.trees(result), terms | _PERCENTILE)


def _coefficients(result: QuantileResult) -> Topic:
    found = result.columns("coefficients")
    fields = [
        Field("Percentile", text_column(list(map(ordinal, found["tau"])))),
        Field("Rows", text_column(list(map(_leaf, found["node"])))),
        Field("Term", found["term"]),
        *formats.effects(found["estimate"], found["se"])[:2],
    ]
    terms = _model_terms(result) | {
        "SE": "The standard error. It is empty where ties or too few rows leave it unknown."
    }
    return Topic("Quantile coefficients", "each leaf's model", findings.of_leaves(result), [Table(fields, 3)], terms)


def _formulas(result: QuantileResult) -> Topic:
    found, origin = result.columns("formulas"), result.data.origin
    crosses = result.columns("predictions")["reordered"].any()
    body: list[Block] = []
    for tau in result.choices.taus:
        pairs = []
        for at in np.flatnonzero((found["tau"] == tau) & ((found["scope"] != "prediction") | crosses)):
            name = {"tree": "Whole tree", "prediction": "In order"}.get(found["scope"][at]) or _leaf(found["node"][at])
            pairs += [(f"{name} is for", typeset(found["condition"][at]))] * name.startswith("Leaf")
            pairs.append((name, found["formula"][at] or "This is too long for one formula."))
        body += [Text(percentile(tau), "heading"), Facts(pairs)]
    place = f"the sheet {origin.sheet}" if origin.sheet else "the data's sheet"
    finding = (
        f"These formulas predict {one_line(result.data.response_name)} with no add-in. Copy one from the formula bar, "
        f"starting at its = sign. Paste it beside the data, in row {result.data.first_row} of {place}, "
        "and fill it down."
    )
    dates = " Dates must be stored as dates, not as text." * any(each.is_date for each in result.data.variables)
    terms = {
        "Formulas": f"They are for English Excel, and allow for empty cells only in columns that have some.{dates}"
    }
    return Topic("Quantile formulas", "formulas", finding, body, terms | ({"In order": _IN_ORDER} if crosses else {}))


def _predictions(result: QuantileResult) -> Topic:
    cases, ordered = result.cases, result.predicted.ordered
    crosses, units = (ordered != result.predicted.own).any(axis=0), in_own_units(ordered, 0.25)
    labels = [Field("Row", np.arange(1, ordered.shape[1] + 1), CODE)]
    labels += [Field(cases.names.name or "Name", text_column(cases.names.cells.texts()))] if cases.names else []
    fields = [
        *labels,
        *([] if cases.observed is None else [Field("Observed", cases.observed, units)]),
        *(
            Field(percentile(tau), line, units, "Predicted")
            for tau, line in zip(result.choices.taus, ordered, strict=True)
        ),
        *([formats.flag("Put in order", crosses)] if crosses.any() else []),
    ]
    terms = _PERCENTILE | ({"Put in order": _IN_ORDER} if crosses.any() else {})
    finding = findings.of_predictions(result, units)
    return Topic("Quantile predictions", "predictions", finding, [Table(fields, frozen=len(labels))], terms)
