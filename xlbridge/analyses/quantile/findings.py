"""A quantile model in words."""

from typing import TYPE_CHECKING

import numpy as np

from xlbridge.analyses.quantile.inputs.observations import COLLINEAR
from xlbridge.analyses.quantile.inputs.variables import term_name
from xlbridge.analyses.quantile.maths.models import all_terms
from xlbridge.core.arrays import Z95
from xlbridge.core.text import counted, listed, one_line, quoted
from xlbridge.report.formats import shown

if TYPE_CHECKING:
    from xlbridge.analyses.quantile.result import QuantileResult

_MOST_QUANTILES_TOLD = 5
_FEW_BEYOND = 5


def ordinal(tau: float) -> str:
    number = f"{tau * 100:.10g}"
    is_plain = "." in number or number[-2:-1] == "1"
    return number + ("th" if is_plain else {"1": "st", "2": "nd", "3": "rd"}.get(number[-1], "th"))


def percentile(*taus: float) -> str:
    """'90th percentile', or '25th and 50th percentiles'."""
    return f"{listed(list(map(ordinal, taus)))} percentile{'s' * (len(taus) > 1)}"


def overall(result: "QuantileResult") -> str:
    return _of_trees(result) if result.is_tree else _of_linear_models(result)


def notes(result: "QuantileResult") -> list[str]:
    said, data, rows = [], result.data, len(result.data.response)
    if not result.is_tree and (lost := set(all_terms(data.predictors)) - set(result.linear_fitter.terms)):
        said.append(COLLINEAR.format(listed([quoted(term_name(data.variables, term)) for term in sorted(lost)], 20)))
    if thin := [tau for tau in result.choices.taus if min(tau, 1 - tau) * rows < _FEW_BEYOND - 1e-9]:
        said.append(
            f"Of {counted(rows, 'row')}, fewer than {_FEW_BEYOND} lie beyond the {percentile(*thin)}, "
            "so the result there rests on a few extreme values."
        )
    return said


def of_splits(result: "QuantileResult") -> str:
    if not any(result.selected):
        return overall(result)
    variables = result.data.variables
    firsts = [[variables[tree.split.variable].name] if tree.split else [] for tree in result.selectors]
    return f"The rows are split first by {_each(result, firsts)}."


def of_leaves(result: "QuantileResult") -> str:
    leaves = sum(len(model.tree.leaves()) for model in result.models)
    return (
        f"The prediction comes from {counted(leaves, 'linear model')}. The standard errors take the selection and the "
        "splits as given, so they understate the uncertainty."
    )


def of_predictions(result: "QuantileResult", units: str) -> str:
    ordered, name = result.predicted.ordered, one_line(result.data.response_name)
    rows = counted(ordered.shape[1], "new row" if result.new_rows else "row")
    middle = len(ordered) // 2
    low, high = (shown(float(end), units) for end in (ordered[middle].min(), ordered[middle].max()))
    span = f"is {low}" if low == high else f"runs from {low} to {high}"
    return f"For the {rows}, the predicted {percentile(result.choices.taus[middle])} of {name} {span}."


def _of_trees(result: "QuantileResult") -> str:
    variables, response = result.data.variables, one_line(result.data.response_name)
    if not any(result.selected):
        return f"No variable is selected for {response}: none predicts it better than its plain percentile does."
    by_frequency = [
        [variables[at].name for at in sorted(selected, key=lambda at: -np.nan_to_num(frequencies[at]))]
        for selected, frequencies in zip(result.selected, result.frequencies, strict=True)
    ]
    sentences = [
        f"Of {counted(len(variables), 'variable')}, what matters for {response} is {_each(result, by_frequency)}."
    ]
    shaky = {
        variables[at].name: None
        for selected, frequencies in zip(result.selected, result.frequencies, strict=True)
        for at in selected
        if frequencies[at] < 0.5
    }
    if shaky:
        sentences.append(
            f"The choice of {listed(list(shaky))} is unsure: at some percentile, most reruns do not repeat it."
        )
    return " ".join([*sentences, *_against(result, "tree", "linear", "a linear model of all variables")])


def _of_linear_models(result: "QuantileResult") -> str:
    found, response = result.columns("coefficients"), one_line(result.data.response_name)
    is_slope = np.diff(found["tau"], prepend=0) == 0
    if np.isnan(found["se"]).all():
        first = f"The models of {response} are fitted, but ties or too few rows leave their standard errors unknown."
    else:
        is_clear = is_slope & (np.abs(found["estimate"]) > Z95 * found["se"])
        names = [found["term"][is_clear & (found["tau"] == tau)].tolist() for tau in result.choices.taus]
        first = f"Beyond chance, {response} moves with {_each(result, names)}."
    return " ".join([first, *_against(result, "linear", "constant", "the plain percentile")])


def _each(result: "QuantileResult", names: list[list[str]]) -> str:
    """'A and B at the 25th and 50th percentiles; C at the 90th percentile'."""
    taus: dict[frozenset[str], list[float]] = {}
    words: dict[frozenset[str], str] = {}
    for tau, own in zip(result.choices.taus, names, strict=True):
        taus.setdefault(frozenset(own), []).append(tau)
        words.setdefault(frozenset(own), listed(own, 7) or "no variable")
    if len(taus) == 1 and len(names) > _MOST_QUANTILES_TOLD:
        return f"{words.popitem()[1]} at every percentile"
    if len(taus) > _MOST_QUANTILES_TOLD:
        return listed(list(dict.fromkeys(name for own in names for name in own)), 10) + " at one percentile or more"
    return "; ".join(f"{words[key]} at the {percentile(*own)}" for key, own in taus.items())


def _against(result: "QuantileResult", model: str, rival: str, rival_words: str) -> list[str]:
    """Better or worse only where the held-out losses, row by row, differ by more than chance."""
    if not {model, rival} <= result.held_out.keys():
        return []
    verdicts: dict[str, list[float]] = {}
    gains = result.held_out[rival].losses - result.held_out[model].losses
    for tau, gain in zip(result.choices.taus, gains, strict=True):
        is_clear = abs(gain.mean()) > Z95 * gain.std() / np.sqrt(len(gain))
        verdict = "about as well" if not is_clear else "better" if gain.mean() > 0 else "worse"
        verdicts.setdefault(verdict, []).append(tau)
    subject = "the trees predict" if model == "tree" else "the model predicts"
    if len(verdicts) == 1:
        (verdict,) = verdicts
        return [f"On unseen rows, {subject} {verdict} {'as' if 'well' in verdict else 'than'} {rival_words}."]
    told = ", and ".join(f"{verdict} at the {percentile(*taus)}" for verdict, taus in verdicts.items())
    return [f"Beside {rival_words}, {subject} unseen rows {told}."]
