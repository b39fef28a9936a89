"""How many comparisons a pilot saves, beside pairs drawn at random: `python -m benchmarks.schedule`.

Both start from the same pilot of random pairs, and are ranked together with it by the plain model.
"""

import numpy as np

from benchmarks.measuring import heading, row
from xlbridge.analyses.rank.public import Comparisons, Model, ModelTerms
from xlbridge.analyses.schedule.maths import informative

EACH, STUDIES, TARGET = 20, 200, 0.25
# The items, the standard deviation of their abilities, the pilot's comparisons, and the new ones.
SETTINGS = [(10, 1, 100, 300), (20, 1, 200, 600), (20, 1.5, 200, 600), (20, 2, 200, 600), (50, 1.5, 250, 1500)]
MULTIPLES = (1, 1.4, 2, 3)


def _at_random(items, count, random):
    a = random.integers(items, size=count)
    return np.column_stack([a, (a + random.integers(1, items, count)) % items])


def _played(pairs, truth, random):
    """The winner of each pair, and the loser."""
    has_first_won = random.logistic(size=len(pairs)) < truth[pairs[:, 0]] - truth[pairs[:, 1]]
    return np.where(has_first_won[:, None], pairs, pairs[:, ::-1])


def _error(games, truth):
    outcomes = np.zeros((3, len(games)))
    outcomes[0] = 1
    rows = Comparisons(*games.T, outcomes, np.zeros(len(games), int), None, len(truth), 1)
    found = Model("plain", ModelTerms()).fit(rows, rough=True).estimates.ability
    return np.mean(((found[:, None] - found) * (truth[:, None] - truth) <= 0)[np.triu_indices(len(truth), 1)])


def wrong_pairs(items, spread, pilot, counts, seed):
    """The share of pairs in the wrong order, after `counts[0]` chosen pairs and after each count of random ones."""
    random = np.random.default_rng(seed)
    truth = random.normal(0, spread, items)
    games, wins = _played(_at_random(items, pilot, random), truth, random), np.zeros((items, items))
    np.add.at(wins, tuple(games.T), 1)
    chosen = np.concatenate(informative.choose(informative.Belief.of(wins), items, counts[0] // EACH, EACH))
    errors = [
        _error(np.vstack([games, _played(pairs, truth, random)]), truth)
        for pairs in (chosen, *(_at_random(items, count, random) for count in counts))
    ]
    return errors[:1] * len(counts), errors[1:]


def main():
    columns = (
        "Items",
        "SD",
        "Pilot",
        "New",
        "Wrong pairs",
        "At random",
        "Random pairs to match",
        "Saved",
        "With the pilot",
    )
    heading("What a pilot saves", columns)
    for items, spread, pilot, new in SETTINGS:
        counts = [round(new * times) for times in MULTIPLES]
        chosen, drawn = np.mean([wrong_pairs(items, spread, pilot, counts, seed) for seed in range(STUDIES)], axis=0)
        line = np.polyfit(np.log(drawn), np.log(np.add(counts, pilot)), 1)
        matching = np.exp(np.polyval(line, np.log(chosen[0]))) - pilot
        saved = 1 - new / matching
        figures = f"{chosen[0]:.1%}", f"{drawn[0]:.1%}", f"{matching:,.0f}"
        savings = (
            f"{saved:.0%}, {'met' if saved >= TARGET else 'MISSED'}",
            f"{1 - (new + pilot) / (matching + pilot):.0%}",
        )
        row(*map(str, (items, spread, pilot, new)), *figures, *savings)


if __name__ == "__main__":
    main()
