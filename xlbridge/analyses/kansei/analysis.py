"""`xlbridge.kansei_study`: class the ratings, join the design, and find each adjective's rules."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from xlbridge.analyses.classes import declaration as classes
from xlbridge.analyses.classes.analysis import decision_classes
from xlbridge.analyses.kansei.declaration import DESIGN
from xlbridge.analyses.kansei.design import read_design
from xlbridge.analyses.kansei.result import KanseiResult
from xlbridge.analyses.kansei.study import study
from xlbridge.analyses.rules import declaration as rules
from xlbridge.analyses.rules.analysis import checked
from xlbridge.core.options import SEED
from xlbridge.formats.source import open_source


def kansei_study(
    ratings: Any,
    design: Any = None,
    *,
    method: str = classes.METHOD.default,
    alpha: float | str | Fraction = classes.ALPHA.default,
    beta: float | str | Fraction = classes.BETA.default,
    gain: float | str | Fraction = classes.GAIN.default,
    scale: int | str | tuple[int, int] | None = None,
    undecided: str = classes.UNDECIDED.default,
    resamples: int = classes.RESAMPLES.default,
    raters_in: str | None = None,
    grid_rows: str | None = None,
    levels: str | Sequence[str] | None = None,
    poles: str | tuple[str, str] | None = None,
    reverse: str | Sequence[str] | None = None,
    rule_beta: float | str | Fraction = rules.RULE_BETA.default,
    shuffles: int = rules.SHUFFLES.default,
    max_length: int | None = None,
    min_coverage: float | str | Fraction = rules.MIN_COVERAGE.default,
    bins: int | None = None,
    budget: int = rules.BUDGET.default,
    seed: int = SEED.default,
    sheet: str | None = None,
    range: str | None = None,
    encoding: str | None = None,
    column: str | dict[str, str] | None = None,
) -> KanseiResult:
    """For every adjective: decision classes, the design rules behind them, and Quantification I of the mean ratings.

    `ratings` is anything that `decision_classes` takes. `design` is a DataFrame, rows of cells, a file, or a sheet or
    range of the ratings' workbook; it has a row a sample, with the sample's name and its attributes.
    The keywords are the options of `xlbridge kansei`.

    Raises `InputError` for bad input.
    """
    choices = checked(rule_beta, shuffles, max_length, min_coverage, bins, budget, seed)
    DESIGN.check(design)
    source = open_source(ratings, sheet, range, encoding, column)
    design_table = source.second_table(design, DESIGN.flag)
    assert design_table
    classed = decision_classes(
        source,
        method=method,
        alpha=alpha,
        beta=beta,
        gain=gain,
        scale=scale,
        undecided=undecided,
        design=design_table if classes.METHOD.check(method) == "vprs" else None,
        resamples=resamples,
        raters_in=raters_in,
        grid_rows=grid_rows,
        levels=levels,
        poles=poles,
        reverse=reverse,
        seed=seed,
    )
    found = read_design(design_table, classed.ratings, choices.bins)
    return KanseiResult(classed, found, study(classed.verdicts, found, replace(choices, tables=len(classed.verdicts))))
