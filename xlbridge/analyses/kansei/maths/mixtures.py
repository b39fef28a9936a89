"""Amounts that add up to the same in every sample, as the parts of a recipe do."""

import numpy as np

from xlbridge.core.arrays import Array

_ROUNDING = 0.05  # how much the total may vary, as a share of how much its parts do


def parts_of_a_whole(amounts: Array) -> list[int]:
    """Which columns have a constant total, if any do. `amounts` has a row a sample."""
    varying = np.flatnonzero((np.ptp(amounts, axis=0) > 0) & (amounts.min(axis=0) >= 0))
    if len(varying) < 2:
        return []
    centred = (amounts - amounts.mean(axis=0))[:, varying]
    spreads = centred.std(axis=0)
    steadiest = np.abs(np.linalg.eigh(np.corrcoef(centred.T))[1][:, 0])
    for candidates in (np.ones(len(varying), bool), *(steadiest > share * steadiest.max() for share in (0.02, 0.2))):
        parts = spreads[candidates]
        if len(parts) > 1 and centred[:, candidates].sum(axis=1).std() < _ROUNDING * np.median(parts):
            return list(varying[candidates].tolist())
    return []
