"""Simulated classes with a known truth, and the layouts that their answers come in."""

import numpy as np
import pandas as pd

from xlbridge.analyses.prereq.example import simulate

TREE = {"A": (), "B": ("A",), "C": ("A",), "D": ("B",), "E": (), "F": ("C", "E")}


def own_items(topics, each=4):
    return [(topic,) for topic in topics for _ in range(each)]


def planted(parents):
    return {(before, after) for after, needed in parents.items() for before in needed}


def tables(scores, items):
    """A gradebook and its Q-matrix, as pairs."""
    book = pd.DataFrame(scores, columns=[f"Q{number}" for number in range(1, len(items) + 1)])
    pairs = [(name, topic) for name, needed in zip(book.columns, items, strict=True) for topic in needed]
    book.insert(0, "student", [f"S{number}" for number in range(len(book))])
    return book, pd.DataFrame(pairs, columns=["item", "kc"])


def simulated(parents=TREE, students=500, seed=0, items=None):
    items = items or own_items(parents)
    return tables(simulate(parents, items, students, seed), items)


def smooth(students, topics, seed, each=5, slope=1.5, own=0.0, guess=0.0):
    """No mastery and no prerequisites: answers follow one ability, and with `own` a talent for each topic too."""
    random = np.random.default_rng(seed)
    skill = random.normal(size=(students, 1)) + own * random.normal(size=(students, topics))
    ease = np.repeat(random.uniform(-1.5, 1.5, topics), each) + random.normal(0, 0.5, topics * each)
    chance = 1 / (1 + np.exp(-slope * random.uniform(0.7, 1.3, len(ease)) * np.repeat(skill, each, axis=1) - ease))
    scores = random.random(chance.shape) < guess + (1 - guess) * chance
    return tables(scores.astype(int), own_items([f"T{number}" for number in range(topics)], each))


def as_log(book, qmatrix):
    return book.melt("student", var_name="item", value_name="correct").merge(qmatrix, on="item")


def as_rows(frame):
    return [list(frame.columns), *frame.astype(object).where(frame.notna(), None).to_numpy().tolist()]


def found(result, tier=None):
    assert not result.edges.duplicated(["before", "after"]).any()
    return {(edge.before, edge.after) for edge in result.edges.itertuples() if tier in (None, edge.tier)}


def means(result):
    return dict(zip(result.accuracy.kc, result.accuracy["mean"], strict=True))
