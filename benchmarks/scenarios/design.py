"""What a study's design says of itself, checked by counting, and of chance, checked by the rules' own test."""

from functools import partial
from itertools import combinations

import numpy as np

import xlbridge
from benchmarks.scenarios import Scenario


def _designed(random, samples=None):
    sizes = random.integers(2, 5, random.integers(4, 7))
    lists = {f"attribute {at}": list("wxyz"[:size]) for at, size in enumerate(sizes)}
    unknowns = 1 + int(sizes.sum()) - len(sizes)
    return xlbridge.design_study(lists, samples=samples and max(samples, unknowns), seed=int(random.integers(1000)))


def falsely_orthogonal(seed):
    random = np.random.default_rng(seed)
    result = _designed(random, int(random.choice([12, 16, 18, 20, 24, 32, 36])))
    table = result.samples
    counts = (table.groupby(list(pair)).size().unstack(fill_value=0) for pair in combinations(table.columns[1:], 2))
    is_orthogonal = all(np.ptp(each.to_numpy()) == 0 for each in counts)
    return (result.overview.orthogonal[0]) != is_orthogonal


def beats_chance(short_by, seed):
    """Classes of the sizes in the table `chance` are dealt until the widest rule has the support that is asked for."""
    random = np.random.default_rng(seed)
    while True:
        result = _designed(random)
        _, _, size, needed = result.chance.dropna().sample(1, random_state=seed).values[0]
        table, size, support = result.samples.copy(), int(size), int(needed) - short_by
        other = len(table) - size if size == len(table) // 2 else size
        for _ in range(10 if (members := _covered(table, support, random)) is not None else 0):
            order = [*members, *random.permutation(np.setdiff1d(table.index, members))]
            table.loc[order, "image"] = np.repeat(["high", "low", "neutral"], [size, other, len(table) - size - other])
            rules = xlbridge.decision_rules(table, shuffles=0).rules
            if rules[rules["class"] == "high"].support.max() == support:
                rules = xlbridge.decision_rules(table, seed=seed).rules
                return bool(rules[rules["class"] == "high"].beats_chance.any())


def _covered(table, support, random):
    """The samples of a rule with that support, if there is one of up to three conditions."""
    columns = list(table.columns[1:])
    groups = (table.groupby(list(some)).indices.values() for size in (1, 2, 3) for some in combinations(columns, size))
    found = [rows for group in groups for rows in group if len(rows) == support]
    return found[random.integers(len(found))] if found else None


SCENARIOS = [
    Scenario(
        "The samples are orthogonal, or not",
        "4 to 6 attributes, 12 to 36 samples",
        False,
        falsely_orthogonal,
        0,
        100,
        3,
    ),
    Scenario(
        "So many samples beat chance", "a rule that covers that many", True, partial(beats_chance, 0), 0.9, 100, 2
    ),
    Scenario("Fewer beat chance too", "a rule that covers one fewer", False, partial(beats_chance, 1), 0.2, 100, 0),
]
