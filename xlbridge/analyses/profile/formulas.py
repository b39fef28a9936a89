"""The cell formulas of profiles. Each gives a table with its header."""

from typing import Any

from xlbridge.analyses.profile.analysis import sd_profile
from xlbridge.analyses.profile.factors import Factors, too_few
from xlbridge.core.arrays import Array, Rows, plain_values
from xlbridge.core.messages import say
from xlbridge.formats.ranges import Range


def profile_means(ratings: Range, **options: Any) -> Rows:
    means = sd_profile(ratings, **options).profiles
    return _labelled(["sample", *(name or "mean" for name in means.adjectives)], means.samples, means.mean)


def profile_loadings(ratings: Range, **options: Any) -> Rows:
    factors = _factors(ratings, options)
    header, *rows = _labelled(["adjective", *_headers(factors)], factors.adjectives, factors.solution.loadings)
    communalities = factors.solution.communalities.tolist()
    return [[*header, "communality"], *([*row, own] for row, own in zip(rows, communalities, strict=True))]


def profile_scores(ratings: Range, **options: Any) -> Rows:
    factors = _factors(ratings, options)
    return _labelled(["sample", *_headers(factors)], factors.samples, factors.solution.scores)


def _factors(ratings: Range, options: dict[str, Any]) -> Factors:
    factors = sd_profile(ratings, **options).factoring
    if factors is None:
        raise ratings.origin.error(too_few(), say("give the whole table, with its headers"))
    if not factors.count:
        raise ratings.origin.error(say("no factor stands out from chance"), say("ask for some with {--factors}"))
    return factors


def _headers(factors: Factors) -> list[str]:
    return [f"factor {number}" for number in range(1, factors.count + 1)]


def _labelled(header: list[str], labels: list[str], figures: Array) -> Rows:
    return [header, *([label, *row] for label, row in zip(labels, plain_values(figures), strict=True))]
