"""Simulated answers to preference questions, and likelihoods that are written apart from the package's."""

from itertools import combinations, permutations

import numpy as np
import pandas as pd

NAMES = np.array(["Oak", "Elm", "Ash", "Fir", "Yew", "Bay"])
TRUTH = np.array([1.2, 0.7, 0.2, -0.2, -0.7, -1.2])


def orders(raters=40, seed=0, shown=6):
    """A line a rater, best first, of a random few of the items."""
    random = np.random.default_rng(seed)
    items = np.argsort(random.random((raters, 6)))[:, :shown]
    return np.take_along_axis(items, np.argsort(-TRUTH[items] - random.gumbel(size=items.shape)), 1)


def ranks_of(lines):
    ranks = np.full((len(lines), 6), np.nan)
    np.put_along_axis(ranks, lines, np.arange(1.0, lines.shape[1] + 1), 1)
    return ranks


def best_worst(raters=25, each=4, seed=0):
    random, rows = np.random.default_rng(seed), []
    for rater in range(raters):
        for number in range(each):
            shown = random.permutation(6)[:4]
            best = shown[np.argmax(TRUTH[shown] + random.gumbel(size=4))]
            rest = shown[shown != best]
            worst = rest[np.argmax(-TRUTH[rest] + random.gumbel(size=3))]
            rows.append([f"R{rater:02}", number + 1, *NAMES[[*shown, best, worst]].tolist()])
    return pd.DataFrame(rows, columns=["Respondent", "Set", "Item 1", "Item 2", "Item 3", "Item 4", "Best", "Worst"])


def graded(raters=8, both_orders=True, seed=0, first=0.0, cuts=(-1.8, -0.5, 0.5, 1.8)):
    random, rows = np.random.default_rng(seed), []
    for rater in range(raters):
        for a, b in (permutations if both_orders else combinations)(range(4), 2):
            grade = np.searchsorted(cuts, TRUTH[a] - TRUTH[b] + first + random.logistic()) - len(cuts) / 2
            rows.append([f"R{rater:02}", str(NAMES[a]), str(NAMES[b]), grade])
    return pd.DataFrame(rows, columns=["rater", "item_a", "item_b", "score"])


def abilities(result, column="ability"):
    """In the order of NAMES."""
    ranking = result.ranking.set_index("item")[column]
    return ranking[[name for name in NAMES if name in ranking]].to_numpy()
