"""Quantiles as the sheets name them."""

from xlbridge.core.messages import say, say_counted
from xlbridge.core.text import listed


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
