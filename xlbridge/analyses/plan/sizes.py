"""The size of a study in words."""

from xlbridge.core.messages import say, say_counted


def described(raters: int, each: int) -> str:
    return say(
        "{raters} with {comparisons} each ({total:,} in all)",
        raters=say_counted("{n:,} rater", "{n:,} raters", raters),
        comparisons=say_counted("{n:,} comparison", "{n:,} comparisons", each),
        total=raters * each,
    )
