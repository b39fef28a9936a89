"""The order in which each rater sees the samples, from the Latin squares of Williams (1949)."""

import numpy as np

from xlbridge.core.arrays import Array


def presentation_orders(samples: int, raters: int, random: np.random.Generator) -> Array:
    """A row a rater. Over any number of raters, the times that samples are in a place differ by at most one.

    In a full square each sample also follows each other once. An odd number of samples takes a square and its mirror
    image for that, and each then follows each other twice.
    """
    turns = np.arange(samples)
    zigzag = np.where(turns % 2, (turns + 1) // 2, -turns // 2)
    # Each row is followed by the one that is most nearly its reverse, so that a small panel is fair too.
    shifts = turns // 2 + turns % 2 * ((samples + 1) // 2)
    square = (shifts[:, None] + zigzag) % samples
    block = np.vstack([square, square[:, ::-1]]) if samples % 2 else square
    return np.vstack([random.permutation(samples)[block] for _ in range(0, raters, len(block))])[:raters]
