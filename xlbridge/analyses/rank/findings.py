"""A ranking in words: what it found, and what its reader should know."""

from typing import TYPE_CHECKING

import numpy as np

from xlbridge.analyses.rank.inputs.study import Study
from xlbridge.analyses.rank.maths.fitting import Model
from xlbridge.analyses.rank.maths.graph import ComparisonGraph
from xlbridge.analyses.rank.maths.model import WEAK_VARIANCE, Covariates, Fit
from xlbridge.core.arrays import Z95, Array, Columns
from xlbridge.core.text import counted, listed, one_line, quoted

if TYPE_CHECKING:
    from xlbridge.analyses.rank.result import RankingResult

ON_MODELS = (
    "'plain' gives each item one ability. The others also use the items' features and, unless marked 'items only', "
    "the raters' tastes."
)


def overall(result: "RankingResult") -> str:
    ranking = result.columns("ranking")
    main, n_groups = ranking["group"] == 1, int(ranking["group"].max())
    names, size = ranking["item"], int(main.sum())
    leaders = names[main & (ranking["rank"] == 1)].tolist()
    rivals = names[main & (ranking["rank"] > 1) & (ranking["rank_low"] == 1)].tolist()
    place = f"of {size:,} items" if n_groups == 1 else f"of the {size:,} in the largest group"
    if len(leaders) == size:
        top = f"The comparisons do not set any {place.replace('of', 'of the', n_groups == 1)} apart."
    else:
        top = f"{listed(leaders, 4)} {'ranks' if len(leaders) == 1 else 'rank'} first {place}"
        top += f", but {listed(rivals, 4)} could be first too." if rivals else ", clearly ahead of the rest."
    apart = f"The items fall into {n_groups:,} groups that were never compared, so each is ranked by itself. "
    return apart * (n_groups > 1) + top + (f" {_movement(ranking)}" if result.model.has_tastes else "")


def _movement(ranking: Columns) -> str:
    moves = np.abs(ranking["rank"] - ranking["plain_rank"])
    if not moves.any():
        return "Taking out the raters' tastes leaves the order as it was."
    most = int(moves.argmax())
    return (
        f"Taking out the raters' tastes moves {counted(int(np.count_nonzero(moves)), 'item')}; "
        f"{one_line(ranking['item'][most])} goes furthest, from rank {ranking['plain_rank'][most]:,} "
        f"to {ranking['rank'][most]:,}."
    )


def of_tastes(result: "RankingResult", scaled: Array) -> str:
    """`scaled` has each effect for a standard deviation of its covariates."""
    terms, delta = result.model.terms, result.found.estimates.delta
    is_clear = np.abs(delta) > Z95 * result.errors.delta
    if not (terms.raters and is_clear.any()):
        return "No trait of the raters is clearly linked to what they like."
    row, column = np.unravel_index(np.abs(scaled * is_clear).argmax(), delta.shape)
    liked = f"items with {_more(terms.items, row)}" if terms.items else one_line(result.features[row])
    return (
        f"{int(is_clear.sum()):,} of {counted(delta.size, 'link')} between the raters and what they like "
        f"{'is' if is_clear.sum() == 1 else 'are'} clear. The strongest: raters with "
        f"{_more(terms.raters, column)} like {liked} {'more' if delta[row, column] > 0 else 'less'}."
    )


def _more(covariates: Covariates, at: int) -> str:
    is_flag = np.isin(covariates.values[:, at], (0, 1)).all()
    return "higher " * (not is_flag) + one_line(covariates.terms[at])


def of_raters(names: Array, agreement: Array) -> str:
    """The raters come in order of agreement."""
    least = f" {one_line(names[-1])} agrees least, in {agreement[-1]:.0%}." * (len(names) > 1)
    return f"The median rater agrees with the ranking in {np.median(agreement):.0%} of comparisons.{least}"


def of_fit(fit: Columns, guessing: float) -> str:
    names, losses = fit["model"], fit["cv_log_loss"]
    if np.isnan(losses).any():
        return "There are too few comparisons to test the model on some that it has not seen."
    if losses.min() >= guessing:
        return (
            f"Unseen comparisons are predicted no better than by guessing: the log loss is {losses.min():.3f} at best."
        )
    if len(names) == 1:
        return f"On unseen comparisons, the model's log loss is {losses[0]:.3f}, against {guessing:.3f} for guessing."
    best = int(losses.argmin())
    other = 0 if best == len(names) - 1 else -1
    return (
        f"The model '{names[best]}' predicts unseen comparisons best: its log loss is {losses[best]:.3f}, "
        f"against {losses[other]:.3f} for '{names[other]}'."
    )


def notes(study: Study, model: Model, found: Fit) -> list[str]:
    said = []
    if model.method != "plain" or found.weak_prior or found.groups.any():
        graph = ComparisonGraph.of(study.comparisons.pooled)
        said += _on_groups(graph.groups, found) + _on_one_sided(study, model, graph, found)
    if found.leftover_taste:
        outcome = (
            "so each one's own taste is estimated too"
            if found.own_slopes
            else "which draws the abilities a little towards zero; without --raters, each one's own taste is estimated"
        )
        said.append(f"The raters' tastes differ in more than the table of raters explains, {outcome}.")
    if model.method == "lasso" and study.comparisons.n_raters > 1 and not model.terms.raters:
        said.append("The lasso needs --raters to take out the raters' tastes; the mixed model does not.")
    if (
        found.rater_errors is not None
        and found.errors
        and np.median(found.rater_errors - 1.2 * found.errors.ability) > 0
    ):
        said.append(
            "The raters disagree more than chance explains, so even these widened intervals may be too narrow. "
            "To take their tastes out, set --model to mixed."
        )
    if not found.converged:
        said.append("The fit had not quite settled when it stopped, so treat small differences with caution.")
    return said


def _on_groups(groups: Array, found: Fit) -> list[str]:
    if not groups.any():
        return []
    sizes = [f"{size:,}" for size in np.bincount(groups)]
    fact = f"The items fall into {len(sizes):,} groups (of {listed(sizes)}) that were never compared, even indirectly"
    if found.groups.any():
        return [f"{fact}. Each is ranked by itself, and abilities in different groups cannot be compared."]
    return [f"{fact}. Only their covariates link them, so the order between groups is less sure."]


def _on_one_sided(study: Study, model: Model, graph: ComparisonGraph, found: Fit) -> list[str]:
    prior = f"a weak prior (standard deviation {WEAK_VARIANCE**0.5:g})"
    if not graph.one_sided.any():
        unbounded = f"The data do not bound the home advantage or the rate of ties, so {prior} keeps them finite."
        return [unbounded] * found.weak_prior
    rows = study.comparisons.pooled
    first, second = rows.outcomes[:2] + rows.outcomes[2]
    remedy = {"plain": prior, "mixed": "the prior", "lasso": "the penalty"}[model.method]
    said = [
        "Some items never lost, or never won, against the rest, so the data sets no limit to their abilities; "
        f"{remedy} keeps them finite."
    ]
    for record, totals in (("lost", rows.by_item(second, first)), ("won", rows.by_item(first, second))):
        if names := [quoted(study.items.names[at]) for at in np.flatnonzero(totals == 0)]:
            said.append(f"Never {record}: {listed(names, 40)}.")
    return said
