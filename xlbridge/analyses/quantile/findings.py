"""A quantile model in words."""

import numpy as np

from xlbridge.analyses.quantile.input.variables import term_name
from xlbridge.analyses.quantile.maths.models import all_terms
from xlbridge.analyses.quantile.result import QuantileResult
from xlbridge.core.arrays import Z95
from xlbridge.core.messages import say, say_counted, sentences
from xlbridge.core.text import listed, one_line, quoted, with_semicolons
from xlbridge.report.formats import shown

_MOST_QUANTILES_TOLD = 5
_FEW_BEYOND = 5
_WORSE, _ALIKE, _BETTER = range(3)


def ordinal(tau: float) -> str:
    number = f"{tau * 100:.10g}"
    last = "" if "." in number or number[-2:-1] == "1" else number[-1]
    if last == "1":
        return say("{number}st", number=number)
    if last == "2":
        return say("{number}nd", number=number)
    if last == "3":
        return say("{number}rd", number=number)
    return say("{number}th", number=number)


def percentile(*taus: float) -> str:
    """'90th percentile', or '25th and 50th percentiles'."""
    return say_counted(
        "{ordinals} percentile", "{ordinals} percentiles", len(taus), ordinals=listed(list(map(ordinal, taus)))
    )


def overall(result: QuantileResult) -> str:
    return _of_trees(result) if result.is_tree else _of_linear_models(result)


def notes(result: QuantileResult) -> list[str]:
    said, data, rows = list(result.input_notes), result.data, len(result.data.response)
    if not result.is_tree and (lost := set(all_terms(data.predictors)) - set(result.linear_fitter.terms)):
        names = listed([quoted(term_name(data.variables, term)) for term in sorted(lost)], 20)
        said.append(say("Left out as collinear, since earlier columns give them exactly: {columns}.", columns=names))
    if thin := [tau for tau in result.choices.taus if min(tau, 1 - tau) * rows < _FEW_BEYOND - 1e-9]:
        said.append(
            say(
                "Of {rows}, fewer than {few} lie beyond the {percentiles}, so the result there rests on a few extreme "
                "values.",
                rows=counted_rows(rows),
                few=_FEW_BEYOND,
                percentiles=percentile(*thin),
            )
        )
    return said + result.case_notes


def counted_rows(n: int) -> str:
    return say_counted("{n:,} row", "{n:,} rows", n)


def of_splits(result: QuantileResult) -> str:
    if not any(result.selected):
        return overall(result)
    variables = result.data.variables
    firsts = [[variables[tree.split.variable].name] if tree.split else [] for tree in result.selectors]
    return say("The rows are split first by {variables}.", variables=_each(result, firsts))


def of_leaves(result: QuantileResult) -> str:
    leaves = sum(len(model.tree.leaves()) for model in result.models)
    models = say_counted(
        "The prediction comes from {n:,} linear model.", "The prediction comes from {n:,} linear models.", leaves
    )
    caution = say("The standard errors take the selection and the splits as given, so they understate the uncertainty.")
    return sentences([models, caution])


def of_predictions(result: QuantileResult, units: str) -> str:
    ordered, name = result.predicted.ordered, one_line(result.data.response_name)
    size, middle = ordered.shape[1], len(ordered) // 2
    rows = say_counted("{n:,} new row", "{n:,} new rows", size) if result.new_rows else counted_rows(size)
    low, high = (shown(float(end), units) for end in (ordered[middle].min(), ordered[middle].max()))
    which = percentile(result.choices.taus[middle])
    if low == high:
        return say(
            "For the {rows}, the predicted {percentile} of {response} is {value}.",
            rows=rows,
            percentile=which,
            response=name,
            value=low,
        )
    return say(
        "For the {rows}, the predicted {percentile} of {response} runs from {low} to {high}.",
        rows=rows,
        percentile=which,
        response=name,
        low=low,
        high=high,
    )


def _of_trees(result: QuantileResult) -> str:
    variables, response = result.data.variables, one_line(result.data.response_name)
    if not any(result.selected):
        return say(
            "No variable is selected for {response}: none predicts it better than its plain percentile does.",
            response=response,
        )
    by_frequency = [
        [variables[at].name for at in sorted(selected, key=lambda at: -np.nan_to_num(frequencies[at]))]
        for selected, frequencies in zip(result.selected, result.frequencies, strict=True)
    ]
    said = [
        say_counted(
            "Of {n:,} variable, what matters for {response} is {variables}.",
            "Of {n:,} variables, what matters for {response} is {variables}.",
            len(variables),
            response=response,
            variables=_each(result, by_frequency),
        )
    ]
    shaky = {
        variables[at].name: None
        for selected, frequencies in zip(result.selected, result.frequencies, strict=True)
        for at in selected
        if frequencies[at] < 0.5
    }
    if shaky:
        said.append(
            say(
                "The choice of {variables} is unsure: at some percentile, most reruns do not repeat it.",
                variables=listed(list(shaky)),
            )
        )
    return sentences([*said, _trees_against_linear(result)])


def _of_linear_models(result: QuantileResult) -> str:
    found, response = result.columns("coefficients"), one_line(result.data.response_name)
    is_slope = np.diff(found["tau"], prepend=0) == 0
    if np.isnan(found["se"]).all():
        first = say(
            "The models of {response} are fitted, but ties or too few rows leave their standard errors unknown.",
            response=response,
        )
    else:
        is_clear = is_slope & (np.abs(found["estimate"]) > Z95 * found["se"])
        names = [found["term"][is_clear & (found["tau"] == tau)].tolist() for tau in result.choices.taus]
        first = say(
            "Beyond chance, {response} moves with {variables}.", response=response, variables=_each(result, names)
        )
    return sentences([first, _linear_against_constant(result)])


def _each(result: QuantileResult, names: list[list[str]]) -> str:
    """'A and B at the 25th and 50th percentiles; C at the 90th percentile'."""
    taus: dict[frozenset[str], list[float]] = {}
    words: dict[frozenset[str], str] = {}
    for tau, own in zip(result.choices.taus, names, strict=True):
        taus.setdefault(frozenset(own), []).append(tau)
        words.setdefault(frozenset(own), listed(own, 7) or say("no variable"))
    if len(taus) == 1 and len(names) > _MOST_QUANTILES_TOLD:
        return say("{variables} at every percentile", variables=words.popitem()[1])
    if len(taus) > _MOST_QUANTILES_TOLD:
        every = list(dict.fromkeys(name for own in names for name in own))
        return say("{variables} at one percentile or more", variables=listed(every, 10))
    return with_semicolons(
        [
            say("{variables} at the {percentiles}", variables=words[key], percentiles=percentile(*own))
            for key, own in taus.items()
        ]
    )


def _trees_against_linear(result: QuantileResult) -> str:
    verdicts = _verdicts(result, "tree", "linear")
    if len(verdicts) > 1:
        return say(
            "Beside a linear model of all variables, the trees predict unseen rows {how_well}.",
            how_well=_by_percentile(verdicts),
        )
    if _BETTER in verdicts:
        return say("On unseen rows, the trees predict better than a linear model of all variables.")
    if _WORSE in verdicts:
        return say("On unseen rows, the trees predict worse than a linear model of all variables.")
    if _ALIKE in verdicts:
        return say("On unseen rows, the trees predict about as well as a linear model of all variables.")
    return ""


def _linear_against_constant(result: QuantileResult) -> str:
    verdicts = _verdicts(result, "linear", "constant")
    if len(verdicts) > 1:
        return say(
            "Beside the plain percentile, the model predicts unseen rows {how_well}.", how_well=_by_percentile(verdicts)
        )
    if _BETTER in verdicts:
        return say("On unseen rows, the model predicts better than the plain percentile.")
    if _WORSE in verdicts:
        return say("On unseen rows, the model predicts worse than the plain percentile.")
    if _ALIKE in verdicts:
        return say("On unseen rows, the model predicts about as well as the plain percentile.")
    return ""


def _verdicts(result: QuantileResult, model: str, rival: str) -> dict[int, list[float]]:
    """The quantiles with each verdict. Better or worse needs held-out losses that differ by more than chance."""
    if not {model, rival} <= result.held_out.keys():
        return {}
    verdicts: dict[int, list[float]] = {}
    gains = result.held_out[rival].losses - result.held_out[model].losses
    for tau, gain in zip(result.choices.taus, gains, strict=True):
        is_clear = abs(gain.mean()) > Z95 * gain.std() / np.sqrt(len(gain))
        verdict = _ALIKE if not is_clear else _BETTER if gain.mean() > 0 else _WORSE
        verdicts.setdefault(verdict, []).append(tau)
    return verdicts


def _by_percentile(verdicts: dict[int, list[float]]) -> str:
    """'better at the 10th percentile, and worse at the 90th percentile'."""
    told = ""
    for verdict, taus in verdicts.items():
        if verdict == _BETTER:
            clause = say("better at the {percentiles}", percentiles=percentile(*taus))
        elif verdict == _WORSE:
            clause = say("worse at the {percentiles}", percentiles=percentile(*taus))
        else:
            clause = say("about as well at the {percentiles}", percentiles=percentile(*taus))
        told = say("{clause}, and {other}", clause=told, other=clause) if told else clause
    return told
