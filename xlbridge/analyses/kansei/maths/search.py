"""The best few of all combinations, where a combination's score is the sum of its choices' scores."""

from collections.abc import Sequence

import numpy as np

from xlbridge.core.arrays import Array

MOST_BEGINNINGS = 20_000


def best_sums(scores: Sequence[Array], most: int, banned: Sequence[Array] = ()) -> Array:
    """A row for each of the best combinations, best first, with its choice from each array of `scores`.

    `banned` has a table for each of those arrays, with a row a choice and a column a ban. A combination breaks a ban
    if that column is true for all its choices.

    The best combinations begin with the best beginnings, among those that may yet break the same bans. So only `most`
    of each such kind are kept at each step.
    """
    banned = banned or [np.ones((len(own), 0), bool) for own in scores]
    totals, chosen = np.zeros(1), np.zeros((1, 0), np.intp)
    may_break = np.ones((1, banned[0].shape[1]), bool)
    for step, own in enumerate(scores):
        sums = (totals[:, None] + own).ravel()
        order = np.argsort(-sums.round(10), kind="stable")
        beginnings, choices = np.divmod(order, len(own))
        may_break = may_break[beginnings] & banned[step][choices]
        is_settled = np.ones(may_break.shape[1], bool)
        for later in banned[step + 1 :]:
            is_settled &= later.all(axis=0)
        allowed = np.flatnonzero(~may_break[:, is_settled].any(axis=1))
        kept = allowed[_places_among_alike(may_break[allowed]) < most][:MOST_BEGINNINGS]
        totals, may_break = sums[order[kept]], may_break[kept]
        chosen = np.column_stack([chosen[beginnings[kept]], choices[kept]])
    return chosen


def _places_among_alike(rows: Array) -> Array:
    """For each row, how many equal ones come before it."""
    if not rows.size:
        return np.arange(len(rows))
    _, kinds = np.unique(np.packbits(rows, axis=1), axis=0, return_inverse=True)
    order = np.argsort(kinds, kind="stable")
    places = np.empty(len(rows), np.intp)
    places[order] = np.arange(len(rows)) - np.searchsorted(kinds[order], kinds[order])
    return places
