"""Directed graphs as square matrices of flags: `edges[i, j]` says that i comes before j."""

from typing import NamedTuple

import numpy as np

from xlbridge.core.arrays import Array


class Agreement(NamedTuple):
    """A share is NaN where there is nothing to take it of."""

    found: int
    matched: int
    precision: float
    recall: float
    f1: float


def closure(edges: Array) -> Array:
    """Which nodes a path leads between. A node on a cycle reaches itself."""
    reach = edges.copy()
    for node in np.flatnonzero(edges.any(axis=0) & edges.any(axis=1)):
        reach[reach[:, node]] |= reach[node]
    return reach


def implied(edges: Array) -> Array:
    """The pairs that a path of two or more edges joins."""
    joined: Array = edges.astype(np.float32) @ closure(edges).astype(np.float32) > 0
    return joined


def levels(edges: Array) -> Array:
    """Each node's level, from 0: the longest path that leads to it. The nodes of a cycle share a level."""
    reach = closure(edges)
    earlier = reach & ~reach.T
    level = np.zeros(len(edges), int)
    for node in np.argsort(earlier.sum(axis=0)):
        level[node] = level[earlier[:, node]].max(initial=-1) + 1
    return level


def clusters(edges: Array) -> Array:
    """For each node, the first node that edges join it to, whichever way they point."""
    first: Array = closure(edges | edges.T | np.eye(len(edges), dtype=bool)).argmax(axis=1)
    return first


def without_cycles(size: int, before: Array, after: Array) -> Array:
    """The graph of these edges, taken in turn, less each one that would close a cycle."""
    edges, reach = np.zeros((size, size), bool), np.eye(size, dtype=bool)
    for first, second in zip(before, after, strict=True):
        if not reach[second, first]:
            edges[first, second] = True
            reach[reach[:, first]] |= reach[second]
    return edges


def score(found: Array, truth: Array) -> Agreement:
    """Precision, recall and F1 over ordered pairs of different nodes."""
    pairs = ~np.eye(len(found), dtype=bool)
    given, wanted, matched = (int(each[pairs].sum()) for each in (found, truth, found & truth))
    shares = (matched, given), (matched, wanted), (2 * matched, given + wanted)
    return Agreement(given, matched, *(part / whole if whole else np.nan for part, whole in shares))
