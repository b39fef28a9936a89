"""Predictors and a response that a Python program passes apart, as one table."""

from typing import Any

import numpy as np

from xlbridge.core.errors import InputError
from xlbridge.core.messages import say, say_counted
from xlbridge.formats.frames import as_pandas, number_array


def labelled(predictors: Any) -> Any:
    """Predictors as a DataFrame whose columns have names."""
    import pandas as pd

    frame = pd.DataFrame(as_pandas(predictors)).reset_index(drop=True)
    is_numbered = frame.columns.equals(pd.RangeIndex(frame.shape[1]))
    return frame.set_axis([f"x{at + 1}" if is_numbered else str(name) for at, name in enumerate(frame)], axis=1)


def joined(predictors: Any, response: Any) -> tuple[Any, str]:
    """One DataFrame of the predictors and the response, and the response's header."""
    try:
        return _with_column(labelled(predictors), response, "y")
    except ValueError:
        raise InputError(
            say("the response must be a header, or have one value for each row of the predictors")
        ) from None


def with_weights(frame: Any, weights: Any) -> tuple[Any, str]:
    try:
        return _with_column(frame, weights, "weights")
    except ValueError:
        raise InputError(say("{--weights} must be a header, or have one value for each row")) from None


def _with_column(frame: Any, values: Any, usual_name: str) -> tuple[Any, str]:
    name = str(getattr(values, "name", None) or usual_name)
    while name in frame:
        name += "'"
    frame[name] = np.asarray(as_pandas(values)).reshape(len(frame))
    return frame, name


def check_order(predictors: Any, values: Any, what: str) -> None:
    """Rows are paired by position, which is in doubt where two pandas indexes have the same labels in another order."""
    if not (hasattr(predictors, "loc") and hasattr(values, "loc")):
        return
    own, other = predictors.index, values.index
    if not own.equals(other) and len(own) == len(other) and own.isin(other).all():
        raise InputError(
            say("{what} has the predictors' index in another order", what=what),
            say("reindex it"),
            say("pass its values alone"),
        )


def under_headers(new_rows: Any, names: list[str]) -> Any:
    """New rows that are bare numbers have the predictors' columns, in their order."""
    values = new_rows if isinstance(new_rows, np.ndarray) else number_array(new_rows)
    if values is None:
        return new_rows
    frame = labelled(values if len(names) == 1 else np.atleast_2d(values))
    if frame.shape[1] != len(names):
        raise InputError(
            say_counted(
                "the rows to predict must have headers, or the {n:,} column of the predictors",
                "the rows to predict must have headers, or the {n:,} columns of the predictors",
                len(names),
            )
        )
    return frame.set_axis(names, axis=1)
