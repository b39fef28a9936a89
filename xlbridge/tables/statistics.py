"""Whether a row or column that is named like a statistic holds it. `others` has a row for each other line."""

import re
from collections.abc import Callable, Sequence

import numpy as np

from xlbridge.core.arrays import Array
from xlbridge.tables.aliases import STATISTICS, fold, role_of

# No sample, case or category is called any of these.
SURELY = re.compile(
    r"(overall|group|class|item) (average|mean|total|sum|median)s?( score)?|(total|sum|median) score|averages"
    r"|% correct|(全|グループ)平均[点値]?|正答率|(전체|모둠) ?평균|정답률"
    r"|(gesamt|gruppen)durchschnitt|moyenne (globale|du groupe)|promedio (general|del grupo)",
    re.IGNORECASE,
)
# These are often someone's name or initials, or a plain word, so they count only if they hold what they promise.
_PLAIN_WORDS = {"max": "max", "highest": "max", "min": "min", "lowest": "min", "sd": "sd", "n": "count"}
_PLAIN_WORDS |= {"count": "count"} | dict.fromkeys(("sum", "total", "totals", "계"), "sum")
_PRODUCT_NAMES = ("max", "min", "average", "mean", "mode", "range")
_MOST_CHANCE = 0.05
_LINES_SEEN = 200


def _count(values: Array) -> Array:
    return np.asarray(np.isfinite(values).sum(axis=0))


def _means(values: Sequence[Array] | Array) -> Array:
    return np.asarray(np.ma.masked_invalid(values).mean(axis=0).filled(np.nan))


def _medians(values: Array) -> Array:
    is_empty = _count(values) == 0  # numpy would warn of these
    return np.where(is_empty, np.nan, np.nanmedian(np.where(is_empty, 0, values), axis=0))


def _variances(values: Array) -> Array:
    return np.array([np.ma.masked_invalid(values).var(axis=0, ddof=ddof).filled(np.nan) for ddof in (0, 1)])


def _modes(values: Array) -> Array:
    seen = values[:_LINES_SEEN]
    times = np.array([(values == line).sum(axis=0) for line in seen])
    return np.where(times == times.max(axis=0), seen, np.nan)


# Each gives one line, or several where more than one answer is right.
_FORMULAS: dict[str, Callable[[Array], Array]] = {
    "count": _count,
    "sum": lambda values: np.nansum(values, axis=0),
    "mean": _means,
    "median": _medians,
    "mode": _modes,
    "max": np.fmax.reduce,
    "min": np.fmin.reduce,
    "range": lambda values: np.fmax.reduce(values) - np.fmin.reduce(values),
    "variance": _variances,
    "sd": lambda values: np.sqrt(_variances(values)),
}


def may_be_summary(name: str) -> bool:
    if len(name) >= 30 or name[-1:].isdigit():
        return False
    return role_of(name) == "summary" or fold(name) in _PLAIN_WORDS or bool(SURELY.fullmatch(name))


def sums_up(name: str, line: Array, others: Array) -> bool | None:
    """Whether a line that `may_be_summary` is one. None if its numbers do not settle that."""
    if not keeps_its_word(name, line, others):
        return False
    if not _is_like_the_others(line, others):
        return True
    if not _statistic(name):
        return True if SURELY.fullmatch(name) else None
    share = share_held(name, line, others)
    if share > 0.5 and (line % 1 > 0).any():
        return True
    if share < 1:
        return None if share >= 0.75 else False
    return None if fold(name) in _PRODUCT_NAMES and _may_be_chance(line, others) else True


def keeps_its_word(name: str, line: Array, others: Array) -> bool:
    """False for a plain word, such as Max, that lacks its statistic. A number under a column of words counts them."""
    statistic, given = _PLAIN_WORDS.get(fold(name)), ~np.isnan(line)
    if statistic is None or (len(others) > 1 and not _count(others)[given].all()):
        return True
    promised = np.atleast_2d(_FORMULAS[statistic](others))
    return bool(np.isclose(line, promised, rtol=1e-6, atol=0.06).any(axis=0)[given].all())


def share_held(name: str, line: Array, others: Array) -> float:
    """The share of a line's numbers that are the statistic which it is named after, as people round."""
    statistic, given = _statistic(name), ~np.isnan(line)
    if not statistic or not given.any():
        return 0.0
    return float(_are_near(line, np.atleast_2d(_FORMULAS[statistic](others)))[:, given].any(axis=0).mean())


def is_mean(line: Array, others: Sequence[Array] | Array) -> bool:
    """Whether a line has fractions, and is the mean of the `others` to as many decimals as it has."""
    given = ~np.isnan(line)
    line, means = line[given], _means(others)[given]
    decimals = next((places for places in range(6) if (line.round(places) == line).all()), 6)
    return decimals > 0 and np.allclose(line, means, rtol=0, atol=0.51 / 10**decimals)


def is_sum(line: Array, sums: Array) -> bool:
    given = ~np.isnan(line)
    return bool(given.any()) and np.allclose(line[given], sums[given], rtol=1e-6, atol=1e-12)


def is_sum_or_mean(line: Array, others: Array) -> bool:
    """Whether a line is exactly that of the `others`, and could not be so by chance."""
    if is_sum(line, np.nansum(others, axis=0)):
        return bool(((others != 0) & ~np.isnan(others + line)).sum(axis=0).max() > 2)
    return bool(len(others) > 2 and _count(line) > 1 and is_mean(line, others))


def _statistic(name: str) -> str | None:
    return _PLAIN_WORDS.get(fold(name)) or role_of(name, STATISTICS)


def _are_near(line: Array, lines: Array) -> Array:
    return np.asarray(np.isclose(line, lines, rtol=0.02, atol=np.where(line % 1, 0.06, 0.5)))


def _may_be_chance(line: Array, others: Array) -> bool:
    """Whether any case might have these numbers. One number throughout is common wherever raters agree."""
    given = ~np.isnan(line)
    is_unanimous = given.sum() > 1 and np.ptp(line[given]) == 0
    chances = (_are_near(line, others).sum(axis=0) + 0.5) / (len(others) + 1)  # never 0, however few the others
    return bool(is_unanimous or chances[given].prod() > _MOST_CHANCE)


def _is_like_the_others(line: Array, others: Array) -> bool:
    """Whether a line is whole where they are whole, and is not above them all."""
    is_compared = ~np.isnan(line) & (_count(others) > 1)
    line, others = line[is_compared], others[:, is_compared]
    has_own_fractions = ((line % 1 > 0) & ~(others % 1 > 0).any(axis=0)).any()
    return bool((line <= others).any() and not has_own_fractions)
