"""The classes, and integer arithmetic that cannot overflow.

Throughout the mathematics, `counts[level]` is how many raters gave that point of the scale. Its next axis
runs over the samples, and any further one over resampled panels.
"""

from xlbridge.core.arrays import Array

NO_CLASS, UNDECIDED, LOW, NEUTRAL, HIGH = -1, 0, 1, 2, 3


def roomy(integers: Array, largest: int) -> Array:
    """`integers` in the fastest type that holds results up to `largest`: 32 bits, 64 bits or Python's own."""
    return integers.astype("int32" if largest < 2**31 else "int64" if largest < 2**63 else object, copy=False)
