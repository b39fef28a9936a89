"""`xlbridge.rank_items`: check the options and the comparisons, and hand back the result."""

from dataclasses import replace
from typing import Any, Unpack

from xlbridge.analyses.rank import declaration as declared
from xlbridge.analyses.rank.input import read, unused
from xlbridge.analyses.rank.input.study import Study
from xlbridge.analyses.rank.maths.fitting import Model
from xlbridge.analyses.rank.maths.model import ModelTerms
from xlbridge.analyses.rank.result import RankingResult
from xlbridge.analyses.rank.screening import screen
from xlbridge.analyses.shared.reader import Reader
from xlbridge.core import progress
from xlbridge.core.errors import InputError
from xlbridge.core.messages import say
from xlbridge.core.options import JOBS, SCHEDULER, SEED
from xlbridge.core.overrides import ReadingKeywords


@declared.RANK.documenting
def rank_items(
    comparisons: Any,
    *,
    items: Any = None,
    raters: Any = None,
    model: str = declared.MODEL.default,
    ties: str = declared.TIES.default,
    home: bool = declared.HOME.default,
    cluster: str | None = None,
    penalty: float | None = None,
    seed: int = SEED.default,
    jobs: int | None = None,
    scheduler: str | None = None,
    **reading: Unpack[ReadingKeywords],
) -> RankingResult:
    """Rank items from paired comparisons, with the Bradley-Terry models of Jung (2016).

    The log-odds that rater h prefers item j to k are (λj − λk) + (xj − xk)·β + (xj − xk)ᵀ Δ (vh − v̄),
    where `items` gives x and `raters` gives v. An item's ability, λ + xβ, is what the average rater sees.

    `comparisons`, `items` and `raters` are each a DataFrame, rows of cells or the path of a file.
    The other keywords are the options of `xlbridge rank`. `jobs` and `scheduler` share out the cross-validation
    behind the table `fit`; without them it runs in this process, which is usually sooner.

    Raises `InputError` for bad input.
    """
    options = declared.RANK.check(locals())
    fixed_penalty = options.get(declared.PENALTY)
    if fixed_penalty and options[declared.MODEL] != "lasso":
        raise InputError(
            say("{--penalty} belongs to the lasso"), say("set {--model} to lasso"), say("leave the penalty out")
        )
    reader, cluster = Reader(comparisons, options), options.get(declared.CLUSTER)
    study = read(reader)
    method, terms = _method_and_terms(study, options[declared.MODEL], options[declared.TIES])
    chosen = Model(method, terms, options[SEED], float(fixed_penalty) if fixed_penalty else None)
    chosen.check_size(study.comparisons)
    progress.announce(say("Fitting the {model} model", model=method))
    screening = screen(study, chosen.with_simpler()[-1], cluster, may_add_home=options[declared.MODEL] == "auto")
    study = unused.with_clusters(reader, study, screening.clusters)
    return RankingResult(
        replace(study, comparisons=screening.rows), chosen, screening, options.get(JOBS) or 1, options.get(SCHEDULER)
    )


def _method_and_terms(study: Study, method: str, ties: str) -> tuple[str, ModelTerms]:
    """Adds to the study's notes what was asked for in vain."""
    rows, items, raters = study.comparisons, study.item_covariates, study.rater_covariates
    davidson = ties == "davidson" and rows.n_ties > 0 and bool(rows.outcomes[:2].any())
    if ties == "davidson" and not rows.n_ties:
        study.notes.append(say("Ties were not modelled, as no comparison is a tie."))
    elif ties == "davidson" and not davidson:
        study.notes.append(say("Ties were not modelled, as every comparison is a tie."))
    if method == "plain" and study.reading.others:
        study.notes.append(say("The covariates were not used: the plain model has none."))
    if method == "auto":
        method = "mixed" if items or raters else "plain"
    if method == "plain":
        return method, ModelTerms(davidson=davidson)
    return method, ModelTerms(items, raters, rows.n_raters > 1, davidson)
