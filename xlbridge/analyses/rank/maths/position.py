"""Does being shown first, or playing at home, help? A score test, from the fit that leaves it out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse, special
from scipy.sparse.csgraph import connected_components

from xlbridge.analyses.rank.maths.comparisons import Comparisons
from xlbridge.analyses.rank.maths.model import Fit
from xlbridge.core.arrays import Array

_LEVEL = 0.01
_LEVEL_IF_STATED = 0.05  # a column that says who was at home is itself a reason to expect an advantage


@dataclass(frozen=True, eq=False)
class PositionEffect:
    """Were the advantage allowed for, each ability would fall by its `exposure` times the `estimate`.

    `is_varied` is false where the order may be no more than how the pairs were listed.
    """

    estimate: float
    error: float
    chance: float
    exposure: Array
    is_varied: bool
    is_stated: bool

    @property
    def is_clear(self) -> bool:
        return self.chance < (_LEVEL_IF_STATED if self.is_stated else _LEVEL)


def measure(
    rows: Comparisons, found: Fit, grounds: Array, is_stated: bool, groupings: Sequence[Array]
) -> PositionEffect | None:
    """None if the advantage cannot be told from the abilities. `is_stated` if a column says who had it."""
    if not is_stated and (rows.lead.min() >= 0 or rows.lead.max() <= 0):  # the table lists the winner on one side
        return None
    assert found.spread and found.spread.covariance is not None
    cells, size = replace(rows, home=grounds).pooled, rows.n_items
    assert cells.home is not None

    if rows.answers:  # pooled as if they were outcomes, the rows' weights add up to the count, and scores to the lead
        own = found.working(rows)
        as_outcomes = np.array([own.weight + own.score, own.weight - own.score, np.zeros(len(rows))]) / 2
        pooled = replace(rows, home=grounds, outcomes=as_outcomes).pooled
        score, weight = pooled.lead, pooled.count
    else:
        own = found.working(replace(cells, home=None))
        score, weight = own.score, own.weight
    shared = cells.by_item(weight * cells.home, -weight * cells.home)
    exposure = found.spread.covariance[:size, :size] @ shared
    whole = weight @ cells.home**2
    information = whole - shared @ exposure
    apart = cells.home - exposure[cells.a] + exposure[cells.b]
    if information <= 1e-6 * whole:
        return None
    total = score @ cells.home
    variances = [(information, np.inf)]
    is_reversed = len(cells) > len(rows.pooled)
    freedom = len(cells) - size + int(found.groups.max())
    may_be_a_cycle = not is_reversed and not is_stated  # among the items, which would look just like an advantage
    if may_be_a_cycle and freedom < 2:
        return None
    scatter = ((score - weight * apart * total / information) ** 2 / np.maximum(weight, 1e-12)).sum()
    if freedom > 0 and (may_be_a_cycle or special.chdtrc(freedom, scatter) < _LEVEL):
        variances.append((information * scatter / freedom, freedom))
    if groupings:
        own, apart = found.working(rows), grounds - exposure[rows.a] + exposure[rows.b]
        score, weight = own.score, own.weight
        variances += [_among(np.bincount(g, score * apart), np.bincount(g, weight * apart**2)) for g in groupings]
    chance = max(2 * special.stdtr(df, -abs(total) / np.sqrt(variance + 1e-300)) for variance, df in variances)
    error = np.sqrt(max(variance for variance, _ in variances)) / information
    is_varied = is_stated or is_reversed or (freedom > size and _has_no_fixed_order(rows))
    return PositionEffect(float(total / information), float(error), float(chance), exposure, is_varied, is_stated)


def _among(scores: Array, informations: Array) -> tuple[float, float]:
    """The variance of the sum of the groups' scores, and its degrees of freedom."""
    shares = informations / (informations.sum() + 1e-300)
    variance = ((scores - shares * scores.sum()) ** 2 / np.maximum(1 - shares, 1e-9)).sum()
    return float(variance), max(1 / float(shares @ shares + 1e-300) - 1, 1)


def _has_no_fixed_order(rows: Comparisons) -> bool:
    """Whether no list of the items has each row's first before its second."""
    before = sparse.csr_array((np.ones(len(rows)), (rows.a, rows.b)), (rows.n_items, rows.n_items))
    return bool(connected_components(before, connection="strong")[0] < rows.n_items)
