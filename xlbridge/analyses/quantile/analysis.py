"""`xlbridge.quantile_tree` and `xlbridge.quantile_regression`: check the options and the table."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from xlbridge.analyses.quantile import declaration as declared
from xlbridge.analyses.quantile.inputs import reader
from xlbridge.analyses.quantile.inputs.frames import categorical_columns, check_order, joined, under_headers
from xlbridge.analyses.quantile.result import QuantileChoices as Choices
from xlbridge.analyses.quantile.result import QuantileResult
from xlbridge.core.options import JOBS, SEED
from xlbridge.formats.source import open_source


def quantile_tree(
    data: Any,
    response: Any = None,
    *,
    predictors: str | Sequence[str] | None = None,
    tau: float | str | Sequence[float] = declared.TAU.default,
    model: str = declared.MODEL.default,
    se_rule: float | str = declared.SE_RULE.default,
    resamples: int = declared.RESAMPLES.default,
    predict: Any = None,
    categories: str | Sequence[str] | None = None,
    seed: int = SEED.default,
    jobs: int | None = None,
    sheet: str | None = None,
    range: str | None = None,
    encoding: str | None = None,
    column: str | dict[str, str] | None = None,
) -> QuantileResult:
    """Select the few variables that matter at each quantile, and fit a piecewise-linear model of them.

    The method is that of Chang (2016), "Variable selection with quantile regression tree".

    `data` and `predict` are each a DataFrame, rows of cells or the path of a file, and `response` is a header.
    Or `data` holds the predictors alone and `response` their values; an array's columns are then x1, x2 and so on.
    The other keywords are the options of `xlbridge quantile`.

    Raises `InputError` for bad input.
    """
    choices = Choices(
        declared.TAU.check(tau),
        declared.MODEL.check(model),
        float(declared.SE_RULE.check(se_rule)),
        declared.RESAMPLES.check(resamples),
        SEED.check(seed),
        JOBS.check_if_given(jobs),
    )
    if np.ndim(response):
        check_order(data, response)
        data, response = joined(data, response)
        predict = under_headers(predict, list(data.columns[:-1]))
    source = open_source(data, sheet, range, encoding, column)
    if response is None:
        raise reader.no_response(source, predict)
    response = declared.RESPONSE.check(response)
    coded = [*(declared.CATEGORIES.check_if_given(categories) or ()), *categorical_columns(data, response)]
    wanted = declared.PREDICTORS.check_if_given(predictors)

    found, new_rows = reader.read(source, response, wanted, coded, predict, choices.model)
    return QuantileResult(found, choices, new_rows)


def quantile_regression(data: Any, response: Any = None, **options: Any) -> QuantileResult:
    """Linear quantile regression on all predictors, to the exact optimum, with R's `nid` standard errors.

    It is `quantile_tree` with `model="linear"`, and takes the same keywords.
    """
    options.setdefault("model", "linear")
    return quantile_tree(data, response, **options)
