"""Make the terms of a design orthonormal, and find those that earlier terms explain."""

import numpy as np

from xlbridge.core.arrays import Array

# Each is the share of a term's squared length that earlier terms leave unexplained.
_COLLINEAR = 1e-14  # R's lm has the same limit
_MEASURABLE = 1e-12
_WELL_MEASURED = 1e-7
_ROWS_AT_ONCE = 10_000


def whiten(design: Array) -> tuple[Array, Array]:
    """`weights @ design`, which is orthonormal, and `weights`. `design` is problems × terms × rows, and is overwritten.

    A collinear term has a row and a column of zeros in `weights`. The work is done on the Gram matrix, which is quick
    but loses half the digits, so a nearly collinear design goes through twice.
    """
    weights, shares = _gram_schmidt(design, np.full(design.shape[:2], _MEASURABLE), drop=False)
    white = _transformed(design, weights)
    if (shares > _WELL_MEASURED).all():
        return white, weights
    least = np.maximum(_COLLINEAR / np.maximum(shares, _MEASURABLE), _MEASURABLE)
    again, _ = _gram_schmidt(white, least, drop=True)
    return _transformed(white, again), again @ weights


def _transformed(design: Array, weights: Array) -> Array:
    for start in range(0, design.shape[2], _ROWS_AT_ONCE):
        part = design[:, :, start : start + _ROWS_AT_ONCE]
        part[:] = weights @ part
    return design


def _gram_schmidt(design: Array, least: Array, drop: bool) -> tuple[Array, Array]:
    """The weights, and each term's unexplained share. A term whose share is below `least` explains no other.

    With `drop`, the terms have about unit length already, or else next to none.
    """
    gram = design @ design.transpose(0, 2, 1)
    weights, sound, shares = np.zeros_like(gram), np.zeros_like(gram), np.ones(gram.shape[:2])
    for term in range(gram.shape[1]):
        overlaps = np.einsum("ijk,ik->ij", sound[:, :term], gram[:, term])
        rest = -np.einsum("ij,ijk->ik", overlaps, sound[:, :term])
        rest[:, term] = 1
        is_there = gram[:, term, term] > 0
        whole = np.where(is_there & (not drop), gram[:, term, term], 1)
        share = (gram[:, term, term] - np.einsum("ij,ij->i", overlaps, overlaps)) / whole
        weights[:, term] = rest * (is_there / np.sqrt(np.maximum(share, least[:, term]) * whole))[:, None]
        sound[:, term] = weights[:, term] * (share > least[:, term])[:, None]
        shares[is_there, term] = share[is_there]
    return sound if drop else weights, shares
