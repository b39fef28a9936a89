"""Condense a class's rules into a score for each condition, and for each frequent pair of conditions.

For each sample of the class, take the covering index of the widest rule that holds the condition and covers the
sample, or 0 if there is none. The score is the mean of these. A sum over rules would not do: a decisive value is one
short rule, while an idle one turns up in hundreds of narrow ones.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations
from typing import TypeVar

from xlbridge.analyses.rules.maths.minimal import ClassRules

Feature = TypeVar("Feature")

FREQUENT = 0.25


@dataclass(frozen=True)
class Score:
    """`reach` is the share of the class that the rules with this feature cover between them."""

    score: float
    reach: float


def value_scores(rules: ClassRules, class_size: int) -> dict[int, Score]:
    return _scores(rules, rules.conditions, class_size)


def pair_scores(rules: ClassRules, class_size: int) -> dict[tuple[int, int], Score]:
    """A pair is frequent if its rules cover a quarter of the class, and at least two samples."""
    scores = _scores(rules, (combinations(conditions, 2) for conditions in rules.conditions), class_size)
    return {pair: each for pair, each in scores.items() if each.reach >= max(FREQUENT, 2 / class_size)}


def _scores(rules: ClassRules, features: Iterable[Iterable[Feature]], class_size: int) -> dict[Feature, Score]:
    """The rules come widest first, so the first to cover a sample is the one that counts. Best first."""
    covered: dict[Feature, int] = defaultdict(int)
    totals: dict[Feature, int] = defaultdict(int)
    for held, cover, support in zip(features, rules.cover_sets, rules.support.tolist(), strict=True):
        for feature in held:
            if new := cover & ~covered[feature]:
                covered[feature] |= new
                totals[feature] += new.bit_count() * support
    return {
        feature: Score(totals[feature] / class_size**2, covered[feature].bit_count() / class_size)
        for feature in sorted(totals, key=totals.__getitem__, reverse=True)
    }
