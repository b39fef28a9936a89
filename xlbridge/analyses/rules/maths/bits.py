"""Many sets at once: each row of an array of 64-bit words is a set, with a bit for each possible member."""

import numpy as np

from xlbridge.core.arrays import Array

WORD = np.dtype("<u8")


def words_for(size: int) -> int:
    return max(-(-size // 64), 1)


def pack(flags: Array) -> Array:
    packed = np.zeros((*flags.shape[:-1], words_for(flags.shape[-1]) * 8), np.uint8)
    packed[..., : -(-flags.shape[-1] // 8)] = np.packbits(np.ascontiguousarray(flags), axis=-1, bitorder="little")
    return packed.view(WORD)


def unpack(sets: Array, size: int) -> Array:
    return np.unpackbits(sets.view(np.uint8), axis=-1, count=size, bitorder="little").view(bool)


def members(sets: Array, size: int) -> tuple[Array, Array]:
    """Every member of every set, in order: the set's number, and the member."""
    return np.divmod(np.flatnonzero(unpack(sets, size)), size)


def sizes(sets: Array) -> Array:
    return np.asarray(np.einsum("ij->i", np.bitwise_count(sets), dtype=np.int32))  # faster than sum on short rows


def filled(sets: Array) -> Array:
    """Whether each set has a member."""
    return np.asarray((sets[:, 0] if sets.shape[1] == 1 else np.bitwise_or.reduce(sets, axis=1)) != 0)


def lowest_bit(words: Array) -> Array:
    return np.asarray(np.bitwise_count((words - 1) & ~words))


def first_member(sets: Array) -> Array:
    word = (sets != 0).argmax(axis=1)
    return np.asarray(word * 64 + lowest_bit(sets[np.arange(len(sets)), word]))


def common(sets: Array, these: Array, others: Array, those: Array) -> Array:
    """The intersections of `sets[these]` and `others[those]`."""
    found: Array = sets.take(these, axis=0)
    found &= others.take(those, axis=0)
    return found


def first_members(sets: Array, most: int) -> Array:
    """The first `most` members of each set, one set after another."""
    counts = np.bitwise_count(sets)
    before = np.cumsum(counts, axis=1, dtype=np.int32) - counts
    owner, word = np.nonzero((counts > 0) & (before < most))
    which, bit = members(sets[owner, word][:, None], 64)
    own = counts[owner, word].astype(np.intp)
    rank = np.arange(len(bit)) + (before[owner, word] - (np.cumsum(own) - own))[which]
    return np.asarray((word[which] * 64 + bit)[rank < most])
