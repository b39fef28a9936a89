"""The result sheets of quantile models."""

import numpy as np

from xlbridge.analyses.quantile import charts, findings
from xlbridge.analyses.quantile.conditions import typeset
from xlbridge.analyses.quantile.findings import counted_rows, ordinal, percentile
from xlbridge.analyses.quantile.input.variables import term_name
from xlbridge.analyses.quantile.maths.models import all_terms
from xlbridge.analyses.quantile.maths.stages import FOLDS
from xlbridge.analyses.quantile.result import QuantileResult
from xlbridge.analyses.quantile.tables import INTERCEPT
from xlbridge.core.arrays import Array, text_column
from xlbridge.core.messages import say, sentences
from xlbridge.core.text import listed, one_line
from xlbridge.report import formats
from xlbridge.report.formats import CODE, SHARE, in_own_units
from xlbridge.report.frame import Topic, result_sheets, section
from xlbridge.report.model import Block, Facts, Field, Report, Table, Text
from xlbridge.report.text import lines


def build(result: QuantileResult) -> Report:
    of_trees = [_trees(result)] if result.is_tree else []
    topics = [_quantile(result), *of_trees, _coefficients(result), _formulas(result)]
    if len(result.cases.predictors):
        topics.append(_predictions(result))
    analysis = say("Quantile trees") if result.is_tree else say("Quantile regression")
    return result_sheets(analysis, result.data.response_name, topics, _settings(result), result.notes)


def glance(result: QuantileResult) -> list[str]:
    return lines(Table(_selection(result) if result.is_tree else _regression(result)))


def _settings(result: QuantileResult) -> dict[str, str | None]:
    choices, taus = result.choices, listed([f"{tau:g}" for tau in result.choices.taus], 99)
    if result.is_tree:
        method = say(
            "Two-stage quantile tree, pruned by {folds}-fold cross-validation with the {errors:g}-SE rule",
            folds=FOLDS,
            errors=choices.se_rule,
        )
    else:
        method = say(
            "Linear quantile regression, with sandwich (nid) standard errors, and intervals checked by sign tests"
        )
    if choices.resamples:
        resamples = say("{n:,}, with seed {seed}", n=result.fold_count, seed=choices.seed)
    else:
        resamples = say("None, with seed {seed}", seed=choices.seed)
    return {
        say("Method"): method,
        say("Data"): say("{rows}, at τ = {taus}", rows=counted_rows(len(result.data.response)), taus=taus),
        say("Resamples"): resamples,
        say("Rows grouped by"): result.data.cluster_name,
        **result.how_read,
        say("New rows"): result.settings["predict"],
    }


def _quantile(result: QuantileResult) -> Topic:
    if result.is_tree:
        body = [*section(say("The variables that matter"), _selection(result)), *_leaf_models(result)]
        terms = (
            _selected_terms() | (_frequency_terms() if result.held_out else {}) | _leaf_terms() | _model_terms(result)
        )
    else:
        body, terms = (
            section(say("The model of each percentile"), _regression(result)),
            _model_terms(result) | _interval_terms() | _clear_terms(),
        )
    if result.held_out:
        body += section(say("How well it predicts rows that it has not seen"), _comparison(result))
    return Topic(
        say("Quantile"),
        "",
        result.finding,
        body,
        _percentile_terms() | terms | (_held_out_terms() if result.held_out else {}),
    )


def _selection(result: QuantileResult) -> list[Field]:
    names = text_column([variable.name for variable in result.data.variables])
    is_selected = np.array([np.isin(np.arange(len(names)), selected) for selected in result.selected])
    is_stable = np.array([np.isin(np.arange(len(names)), stable) for stable in result.supported])
    frequencies, importances = (np.nan_to_num(each).sum(axis=0) for each in (result.frequencies, result.importances))
    order = np.lexsort((-frequencies, -importances, ~is_selected.any(axis=0), ~is_stable.any(axis=0)))
    fields = [Field(say("Variable"), names[order])]
    yes: str = say("yes")
    for at, tau in enumerate(result.choices.taus):
        if not result.choices.resamples:
            fields.append(formats.flag(say("Selected"), is_selected[at, order], percentile(tau)))
            continue
        marks = text_column([None, say("unsure"), yes])[is_selected[at].astype(int) + is_stable[at]]
        fields += [
            Field(say("Selected"), marks[order], group=percentile(tau), colours={yes: formats.HIGH}),
            Field(say("Frequency"), result.frequencies[at, order], SHARE, percentile(tau), formats.ZERO_TO_ONE),
            Field(say("Importance"), result.importances[at, order], SHARE, percentile(tau)),
        ]
    return fields


def _by_term(result: QuantileResult, column: str) -> tuple[list[str], dict[tuple[float, int], Array]]:
    """The terms in use, and for each quantile and leaf the column's value for each of them."""
    found = result.columns("coefficients")
    used = set(found["term"])
    every = (term_name(result.data.variables, term) for term in all_terms(result.data.predictors))
    terms = [INTERCEPT, *(term for term in every if term in used)]
    places = {term: at for at, term in enumerate(terms)}
    by_leaf: dict[tuple[float, int], Array] = {}
    for tau, node, term, value in zip(*(found[name].tolist() for name in ("tau", "node", "term", column)), strict=True):
        by_leaf.setdefault((tau, node), np.full(len(terms), np.nan))[places[term]] = value
    return terms, by_leaf


def _leaf_models(result: QuantileResult) -> list[Block]:
    """The paper's table, with a column for each leaf."""
    terms, estimates = _by_term(result, "estimate")
    nodes, units = result.columns("nodes"), in_own_units(result.columns("coefficients")["estimate"])
    fields, places = [Field(say("Term"), text_column([*terms, say("Plain percentile")]))], []
    for at in np.flatnonzero((nodes["stage"] == "linear") & nodes["leaf"]):
        tau, node = float(nodes["tau"][at]), int(nodes["node"][at])
        values = np.append(estimates[tau, node], nodes["quantile"][at])
        fields.append(Field(_leaf(node), values, units, percentile(tau)))
        if node > 1:
            place = say(
                "{percentile}, leaf {number}: {condition} ({rows})",
                percentile=percentile(tau),
                number=node,
                condition=typeset(nodes["condition"][at]),
                rows=counted_rows(nodes["n"][at]),
            )
            places.append(Text(place, "aside"))
    return [*section(say("The model of each percentile"), fields), *places]


def _leaf(node: int) -> str:
    return say("All rows") if node == 1 else say("Leaf {number}", number=node)


def _regression(result: QuantileResult) -> list[Field]:
    terms, estimates = _by_term(result, "estimate")
    lows, highs = _by_term(result, "low")[1], _by_term(result, "high")[1]
    fields = [Field(say("Term"), text_column(terms))]
    for tau, (is_clear, _) in zip(result.choices.taus, result.clear_effects, strict=True):
        estimate, low, high = estimates[tau, 1], lows[tau, 1], highs[tau, 1]
        units, group = in_own_units(np.fmax(np.abs(estimate), (high - low) / 4)), percentile(tau)
        fields += [
            Field(say("Estimate"), estimate, units, group),
            Field(say("Low"), low, units, group),
            Field(say("High"), high, units, group),
            formats.flag(say("Clear"), np.append(False, is_clear), group),
        ]
    return fields


def _comparison(result: QuantileResult) -> list[Field]:
    fit = result.columns("fit")
    fields = [Field(say("Percentile"), text_column(list(map(ordinal, result.choices.taus))))]
    headers = {"tree": say("Tree"), "linear": say("Linear"), "constant": say("Constant")}
    for column, group, units in (
        ("cv_loss", say("Error"), in_own_units(fit["cv_loss"])),
        ("coverage", say("Coverage"), SHARE),
    ):
        fields += [Field(headers[name], fit[column][fit["model"] == name], units, group) for name in result.held_out]
    return fields


def _model_terms(result: QuantileResult) -> dict[str, str]:
    in_models = {term.variable for model in result.models for leaf in model.tree.leaves() for term in leaf.model.terms}
    baselines = [
        f"{one_line(variable.name)} = {one_line(variable.levels[0])}"
        for at, variable in enumerate(result.data.variables)
        if variable.levels and at in in_models
    ]
    said = [say("To predict, start from the intercept and add each term's figure times its value.")]
    if baselines:
        said.append(
            say("A term in square brackets is the difference from {baselines}.", baselines=say("; ").join(baselines))
        )
    return {say("Model"): sentences(said)}


def _trees(result: QuantileResult) -> Topic:
    terms: dict[str, str] = {
        say("Each box"): say(
            "Follow the conditions from left to right. A box gives the percentile of {response} among the n rows "
            "that meet them.",
            response=one_line(result.data.response_name),
        ),
        say("Two trees"): say(
            "The first selects the variables. The second uses only those, with a linear model in each leaf."
        ),
    }
    return Topic(
        say("Quantile trees"),
        say("each tree"),
        findings.of_splits(result),
        charts.trees(result),
        terms | _percentile_terms(),
    )


def _coefficients(result: QuantileResult) -> Topic:
    found = result.columns("coefficients")
    estimate, error, _ = formats.effects(found["estimate"], found["se"])
    fields = [
        Field(say("Percentile"), text_column(list(map(ordinal, found["tau"])))),
        Field(say("Rows"), text_column(list(map(_leaf, found["node"])))),
        Field(say("Term"), found["term"]),
        estimate,
        error,
        Field(say("Low"), found["low"], estimate.format),
        Field(say("High"), found["high"], estimate.format),
    ]
    terms = (
        _model_terms(result)
        | _interval_terms()
        | {say("SE"): say("The standard error. It is empty where ties or too few rows leave it unknown.")}
    )
    return Topic(
        say("Quantile coefficients"),
        say("each model's intervals"),
        findings.of_leaves(result),
        [Table(fields, 3)],
        terms,
    )


def _formulas(result: QuantileResult) -> Topic:
    found, origin = result.columns("formulas"), result.data.origin
    crosses = result.columns("predictions")["reordered"].any()
    body: list[Block] = []
    for tau in result.choices.taus:
        pairs: list[tuple[str, str]] = []
        for at in np.flatnonzero((found["tau"] == tau) & ((found["scope"] != "prediction") | crosses)):
            scope, node = found["scope"][at], found["node"][at]
            name = {"tree": say("Whole tree"), "prediction": say("In order")}.get(scope) or _leaf(node)
            if scope == "leaf" and node > 1:
                pairs.append((say("Leaf {number} is for", number=node), typeset(found["condition"][at])))
            pairs.append((name, found["formula"][at] or say("This is too long for one formula.")))
        body += [Text(percentile(tau), "heading"), Facts(pairs)]
    finding = say(
        "These formulas predict {response} with no add-in. Copy one from the formula bar, starting at its = sign. "
        "Paste it beside the data, in row {row} of {sheet}, and fill it down.",
        response=one_line(result.data.response_name),
        row=result.data.first_row,
        sheet=say("the sheet {name}", name=origin.sheet) if origin.sheet else say("the data's sheet"),
    )
    limits = [say("They are for English Excel, and allow for empty cells only in columns that have some.")]
    if any(each.is_date for each in result.data.variables):
        limits.append(say("Dates must be stored as dates, not as text."))
    terms: dict[str, str] = {say("Formulas"): sentences(limits)}
    if crosses:
        terms[say("In order")] = _on_crossing()
    return Topic(say("Quantile formulas"), say("formulas"), finding, body, terms)


def _on_crossing() -> str:
    return say("Each percentile has its own model, and two may cross. The row's values are then sorted.")


def _predictions(result: QuantileResult) -> Topic:
    cases, ordered = result.cases, result.predicted.ordered
    crosses, units = (ordered != result.predicted.own).any(axis=0), in_own_units(ordered, 0.25)
    labels = [Field(say("Row"), np.arange(1, ordered.shape[1] + 1), CODE)]
    labels += [Field(cases.names.name or say("Name"), text_column(cases.names.cells.texts()))] if cases.names else []
    fields = [
        *labels,
        *([] if cases.observed is None else [Field(say("Observed"), cases.observed, units)]),
        *(
            Field(percentile(tau), line, units, say("Predicted"))
            for tau, line in zip(result.choices.taus, ordered, strict=True)
        ),
        *([formats.flag(say("Put in order"), crosses)] if crosses.any() else []),
        *([formats.flag(say("Outside"), result.is_outside)] if result.is_outside.any() else []),
    ]
    terms = _percentile_terms() | ({say("Put in order"): _on_crossing()} if crosses.any() else {})
    if result.is_outside.any():
        terms[say("Outside")] = say("The row has a number beyond those that were fitted, or a new category.")
    finding = findings.of_predictions(result, units)
    return Topic(say("Quantile predictions"), say("predictions"), finding, [Table(fields, frozen=len(labels))], terms)


def _percentile_terms() -> dict[str, str]:
    return {
        say("Percentile"): say(
            "At the 90th percentile (the quantile τ = 0.9), the model gives the value that 90% of such cases "
            "stay at or below. The 50th is the median."
        )
    }


def _selected_terms() -> dict[str, str]:
    return {
        say("Selected"): say(
            "The tree splits on the variable. That shows prediction, not cause, and of several closely related "
            "variables a tree may take any one."
        )
    }


def _frequency_terms() -> dict[str, str]:
    return {
        say("Frequency"): say(
            "How often the variable is selected again when the analysis is rerun, each time without a different "
            "part of the rows. A selection is unsure if under half the reruns repeat it, or if its importance may "
            "be chance."
        ),
        say("Importance"): say(
            "How much the error on unseen rows grows when the variable is shuffled, as a share of the error with "
            "no model."
        ),
    }


def _interval_terms() -> dict[str, str]:
    return {say("Low, high"): say("The 95% interval. It is wide where few rows bear on the term.")}


def _clear_terms() -> dict[str, str]:
    return {
        say("Clear"): say(
            "The effect is beyond chance even though many terms and percentiles were tried. That asks more than "
            "an interval that leaves out zero."
        )
    }


def _leaf_terms() -> dict[str, str]:
    return {
        say("Leaf"): say(
            "A group of rows that has a model of its own. The plain percentile is that of its rows, with no model."
        )
    }


def _held_out_terms() -> dict[str, str]:
    return {
        say("Error"): say(
            "The mean check loss: a miss counts τ times if the value lies above the prediction, and 1 − τ times if "
            "below. Lower is better. Linear is one model of all the variables, and Constant uses none."
        ),
        say("Coverage"): say(
            "The share of the rows that are at or below their prediction. It should be near the percentile."
        ),
    }
