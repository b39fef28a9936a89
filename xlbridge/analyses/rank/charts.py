"""The chart of a ranking: the abilities, with their intervals."""

import numpy as np

from xlbridge.core.arrays import Columns, text_column
from xlbridge.core.text import shortened
from xlbridge.report import palette
from xlbridge.report.formats import FIGURE
from xlbridge.report.model import Chart, Field, Series

_HIGHEST, _LOWEST = 20, 10


def abilities(ranking: Columns) -> Chart:
    size = int((ranking["group"] == 1).sum())
    shown, title = np.arange(size), "Abilities, with 95% intervals"
    if size > _HIGHEST + _LOWEST:
        shown = np.concatenate([shown[:_HIGHEST], shown[-_LOWEST:]])
        title = f"The {_HIGHEST} highest and {_LOWEST} lowest of {size:,}, with 95% intervals"
    title += ", in the largest group" * (size < len(ranking["group"]))
    labels = Field(
        "Item", text_column([f"{ranking['rank'][at]}. {shortened(ranking['item'][at], 40)}" for at in shown])
    )
    margin = Field("Margin", (ranking["high"] - ranking["ability"])[shown], FIGURE)
    bars = [Series(Field("Ability", ranking["ability"][shown], FIGURE), palette.HIGH_TINT, None, margin)]
    limits, step = _scale(ranking["low"][shown].min(), ranking["high"][shown].max())
    return Chart("bars", title, labels, bars, "Item", "Ability (0 is average)", "0.0", limits, step)


def _scale(low: float, high: float) -> tuple[tuple[float, float], float]:
    """An axis's limits and step, with a mark at zero. Left to itself, it fits the bars and cuts off their intervals."""
    step = 0.5 if high - low <= 4 else float(np.ceil((high - low) / 10))
    return (float(np.floor(low / step) * step), float(np.ceil(high / step) * step)), step
