"""The tables of a study's design."""

import numpy as np

from xlbridge.analyses.design.result import DesignResult
from xlbridge.analyses.shared.attributes import Attribute
from xlbridge.core.arrays import Columns, from_rows, text_column, with_gaps

THIRD, HALF, QUARTER = 3, 2, 4


def samples_table(result: DesignResult) -> Columns:
    described = zip(result.brief.factors, result.design.T, strict=True)
    return {"sample": result.names, **{factor.name: factor.values[codes] for factor, codes in described}}


def overview_table(result: DesignResult) -> Columns:
    row = (
        result.kind,
        len(result.design),
        result.is_orthogonal,
        result.efficiency,
        result.space.unknowns,
        result.distinct,
    )
    return from_rows([row], kind=str, samples=int, orthogonal=bool, efficiency=float, unknowns=int, distinct=int)


def levels_table(result: DesignResult) -> Columns:
    factors, sizes = result.brief.factors, result.space.sizes
    return {
        "attribute": text_column([factor.name for factor in factors]).repeat(sizes),
        "level": text_column([level for factor in factors for level in factor.levels]),
        "samples": np.concatenate([np.bincount(codes) for codes in result.design.T]),
        "efficiency": result.space.attribute_efficiencies(result.design).round(12).repeat(sizes),
    }


def chance_table(result: DesignResult) -> Columns:
    """The two ends of the scale have a class of that share each, and the neutral class has the rest."""
    from xlbridge.analyses.rules.public import narrowest_rules

    described = zip(result.brief.factors, result.design.T, strict=True)
    attributes = [Attribute(factor.name, factor.levels, codes) for factor, codes in described]
    total, widest = len(result.design), result.columns("levels")["samples"].max()
    narrowest = total // result.distinct  # where samples are repeated, a rule covers them all
    counts = sorted({1, len(result.brief.adjectives) or 1})
    rows = []
    for parts in (HALF, THIRD, QUARTER):
        size = total // parts
        classes = [size, total - size] if parts == HALF else [size, size, total - 2 * size]
        for count, needed in zip(counts, narrowest_rules(attributes, classes, counts), strict=True):
            rows.append((count, 1 / parts, size, max(needed, narrowest) if needed and needed <= widest else 0))
    rows.sort(key=lambda row: row[0])
    columns = from_rows(rows, adjectives=int, class_share=float, class_size=int, needed=int)
    return columns | {"needed": with_gaps(columns["needed"], columns["needed"] == 0)}


def orders_table(result: DesignResult) -> Columns:
    raters, samples = result.order.shape
    return {
        "rater": result.raters.repeat(samples),
        "position": np.tile(np.arange(1, samples + 1), raters),
        "sample": result.names[result.order.ravel()],
    }
