"""`xlbridge.rank_items`: check the options and the comparisons, and hand back the result."""

from typing import Any

from xlbridge.analyses.rank import declaration as declared
from xlbridge.analyses.rank.inputs import reader
from xlbridge.analyses.rank.inputs.study import Study
from xlbridge.analyses.rank.maths.fitting import Model
from xlbridge.analyses.rank.maths.model import ModelTerms as Terms
from xlbridge.analyses.rank.result import RankingResult
from xlbridge.core import progress
from xlbridge.core.errors import InputError
from xlbridge.core.options import JOBS, SCHEDULER, SEED
from xlbridge.formats.source import open_source


def rank_items(
    comparisons: Any,
    *,
    items: Any = None,
    raters: Any = None,
    model: str = declared.MODEL.default,
    ties: str = declared.TIES.default,
    home: bool = declared.HOME.default,
    penalty: float | None = None,
    seed: int = SEED.default,
    jobs: int | None = None,
    scheduler: str | None = None,
    sheet: str | None = None,
    range: str | None = None,
    encoding: str | None = None,
    column: str | dict[str, str] | None = None,
) -> RankingResult:
    """Rank items from paired comparisons, with the Bradley-Terry models of Jung (2016).

    The log-odds that rater h prefers item j to k are (λj − λk) + (xj − xk)·β + (xj − xk)ᵀ Δ (vh − v̄),
    where `items` gives x and `raters` gives v. An item's ability, λ + xβ, is what the average rater sees.

    `comparisons`, `items` and `raters` are each a DataFrame, rows of cells or the path of a file.
    The other keywords are the options of `xlbridge rank`. `jobs` and `scheduler` share out the cross-validation
    behind the table `fit`; without them it runs in this process, which is usually sooner.

    Raises `InputError` for bad input.
    """
    method, ties, home = declared.MODEL.check(model), declared.TIES.check(ties), declared.HOME.check(home)
    seed, jobs = SEED.check(seed), JOBS.check_if_given(jobs) or 1
    fixed_penalty = declared.PENALTY.check_if_given(penalty)
    if fixed_penalty and method != "lasso":
        raise InputError("--penalty belongs to the lasso; set --model to lasso, or leave the penalty out")

    source = open_source(comparisons, sheet, range, encoding, column)
    study = reader.read(source, items, raters, home)
    method, terms = _method_and_terms(study, method, ties)
    chosen = Model(method, terms, seed, float(fixed_penalty) if fixed_penalty else None)
    chosen.check_size(study.comparisons)
    progress.announce(f"Fitting the {method} model")
    return RankingResult(study, chosen, jobs, SCHEDULER.check_if_given(scheduler))


def _method_and_terms(study: Study, method: str, ties: str) -> tuple[str, Terms]:
    """Adds to the study's notes what was asked for in vain."""
    rows, items, raters = study.comparisons, study.item_covariates, study.rater_covariates
    davidson = ties == "davidson" and rows.n_ties > 0 and bool(rows.outcomes[:2].any())
    if ties == "davidson" and not davidson:
        study.notes.append(f"Ties were not modelled, as {'every' if rows.n_ties else 'no'} comparison is a tie.")
    if method == "plain" and study.places:
        study.notes.append("The covariates were not used: the plain model has none.")
    if method == "auto":
        method = "mixed" if items or raters else "plain"
    return method, Terms(davidson=davidson) if method == "plain" else Terms(items, raters, rows.n_raters > 1, davidson)
