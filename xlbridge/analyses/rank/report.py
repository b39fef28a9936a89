"""The result sheets of a ranking."""

from math import log

import numpy as np

from xlbridge.analyses.rank import charts, findings
from xlbridge.analyses.rank.maths.comparisons import FOLDS
from xlbridge.analyses.rank.result import RankingResult
from xlbridge.core.arrays import Array, Columns, text_column
from xlbridge.core.text import counted
from xlbridge.report import formats
from xlbridge.report.formats import CODE, COUNT, FIGURE, FINE, SHARE
from xlbridge.report.frame import Topic, result_sheets, section
from xlbridge.report.model import Block, Field, Report, Table

_MOST_MOVERS = 12
_METHODS = {
    "plain": "Plain Bradley-Terry, by maximum likelihood",
    "mixed": "Mixed Bradley-Terry, with estimated Gaussian priors",
    "lasso": "Bradley-Terry with a lasso penalty",
}


def build(result: RankingResult) -> Report:
    topics = [_ranking(result), _chart(result)]
    if result.model.terms.raters:
        topics.append(_tastes(result))
    if result.study.raters:
        topics.append(_raters(result))
    return result_sheets("Ranking", "", [*topics, _model(result)], _settings(result), result.notes)


def glance(result: RankingResult) -> Table:
    ranking = result.columns("ranking")
    fields = [
        Field("Item", ranking["item"]),
        *([Field("Group", ranking["group"], CODE)] if result.found.groups.any() else []),
        Field("Rank", ranking["rank"], COUNT, key=True),
        Field("Best", ranking["rank_low"], COUNT, "Possible rank"),
        Field("Worst", ranking["rank_high"], COUNT, "Possible rank"),
        Field(
            "Ability",
            ranking["ability"].round(9) + 0.0,
            FIGURE,
            colours=formats.around_zero(ranking["ability"]),
            key=True,
        ),
        Field("Lower", ranking["low"], FIGURE, "95% interval"),
        Field("Upper", ranking["high"], FIGURE, "95% interval"),
        _counts("Wins", ranking["wins"]),
        _counts("Comparisons", ranking["comparisons"]),
    ]
    return Table(fields)


def _counts(header: str, values: Array) -> Field:
    return Field(header, values, COUNT if values.dtype.kind == "i" else f"{COUNT}.0")


def _settings(result: RankingResult) -> dict[str, str | None]:
    settings, rows = result.settings, result.study.comparisons
    by = f" by {counted(rows.n_raters, 'rater')}" * bool(result.study.raters)
    return {
        "Method": _METHODS[settings["model"]] + (f" of {settings['penalty']:.3g}" if "penalty" in settings else ""),
        "Data": f"{rows.count.sum():,.10g} comparisons of {rows.n_items:,} items{by}",
        "Ties": "Davidson's model" if settings["ties"] == "davidson" else "Half a win each",
        "Home": "Advantage allowed for" if settings["home"] else None,
        "Seed": str(settings["seed"]),
        "Source": result.source,
        "Items": settings["items"],
        "Raters": settings["raters"],
    }


def _ranking(result: RankingResult) -> Topic:
    ranking = result.columns("ranking")
    fields = [
        *glance(result).fields,
        Field("SE", ranking["se"], FIGURE),
        *([Field("SE by rater", ranking["se_rater"], FIGURE)] if result.found.rater_errors is not None else []),
        *([Field("Intrinsic", ranking["intrinsic"], FIGURE)] if result.model.terms.items else []),
        *([Field("Plain rank", ranking["plain_rank"], COUNT)] if "plain_rank" in ranking else []),
    ]
    shown = {name for field in fields for name in (field.header, field.group)}
    terms = {name: text for name, text in _terms(result).items() if name in shown}
    return Topic("Ranking", "", result.finding, [Table(fields, frozen=1)], terms)


def _terms(result: RankingResult) -> dict[str, str]:
    return {
        "Group": "Items of different groups were never compared, even indirectly. Ranks count within a group.",
        "Possible rank": "From just behind the items that are clearly better, to just ahead of those that are clearly "
        "worse. Two items differ clearly if their intervals do not overlap.",
        "Ability": f"How strongly the item is preferred{' by the average rater' * result.model.has_tastes}; "
        "0 is average. An item that is 1 ahead of another is preferred 73 times in 100, ties aside, and at 2 ahead "
        "88 times (the scale is log-odds).",
        "95% interval": "Where the true ability may well lie. More comparisons make it narrower.",
        "Wins": "A tie counts as half a win.",
        "SE": "The lasso's root mean square error, as the mixed model judges it."
        if result.model.method == "lasso"
        else "The standard error of the ability.",
        "SE by rater": "The standard error once each rater counts as one witness. The interval uses the larger one.",
        "Intrinsic": "The part of the ability that the item's features (its covariates) do not explain. The data "
        "alone cannot split the two, so rank by ability.",
        "Plain rank": "The rank if the items' features and the raters' tastes are ignored.",
    }


def _chart(result: RankingResult) -> Topic:
    ranking, terms = result.columns("ranking"), _terms(result)
    movers = _movers(ranking) if result.model.has_tastes else []
    used = {name: terms[name] for name in ("Ability", "95% interval", *["Plain rank"] * bool(movers))}
    return Topic("Ranking chart", "in a chart", result.finding, [charts.abilities(ranking), *movers], used)


def _movers(ranking: Columns) -> list[Block]:
    gains = ranking["plain_rank"] - ranking["rank"]
    moved = np.argsort(-np.abs(gains), kind="stable")[: min(np.count_nonzero(gains), _MOST_MOVERS)]
    if not len(moved):
        return []
    moved = moved[np.argsort(-gains[moved], kind="stable")]
    fields = [
        Field("Item", ranking["item"][moved]),
        Field("Plain rank", ranking["plain_rank"][moved], COUNT),
        Field("Rank", ranking["rank"][moved], COUNT, key=True),
        Field("Places gained", gains[moved], "+#,##0;-#,##0;0", colours=formats.around_zero(gains)),
    ]
    return section("Who moved most once the raters' tastes were taken out", fields)


def _tastes(result: RankingResult) -> Topic:
    items, raters = result.model.terms.items, result.model.terms.raters
    assert raters
    spreads = items.values.std(axis=0) if items else np.ones(len(result.features))
    scaled = result.found.estimates.delta * np.outer(spreads, raters.values.std(axis=0))
    colours = formats.around_zero(scaled)
    fields = [
        Field("Items with" if items else "Item", text_column(result.features)),
        *(Field(term, line, FIGURE, "Raters with", colours) for term, line in zip(raters.terms, scaled.T, strict=True)),
    ]
    terms = {
        "Each cell": "How much more ability an item has in the eyes of a rater who is one standard deviation higher "
        f"in the column's trait{', if the item is one higher in the feature of the row' * bool(items)}. The sheet "
        "Ranking model has the same effects in their own units, and says which are clear."
    }
    body: list[Block] = [formats.diverging_legend("like it less", "like it more"), Table(fields, frozen=1)]
    return Topic("Ranking tastes", "who likes what", findings.of_tastes(result, scaled), body, terms)


def _raters(result: RankingResult) -> Topic:
    raters = result.columns("raters")
    order = np.argsort(-raters["agreement"], kind="stable")
    names, agreement = raters["rater"][order], raters["agreement"][order]
    fields = [
        Field("Rater", names),
        _counts("Comparisons", raters["comparisons"][order]),
        Field("Agreement", agreement, SHARE, colours=formats.diverging(0, 0.5, 1), key=True),
    ]
    terms = {
        "Agreement": "The share of a rater's comparisons that went to the higher-ranked item, with a tie as half. "
        "Guessing gives about 50%. A low share may mean a taste of one's own, or carelessness."
    }
    finding = findings.of_raters(names, agreement)
    return Topic("Ranking raters", "how far each rater agrees", finding, [Table(fields, frozen=1)], terms)


def _model(result: RankingResult) -> Topic:
    fit, effects = result.columns("fit"), result.columns("coefficients")
    models = [
        Field("Model", fit["model"]),
        Field("Log-likelihood", fit["log_likelihood"], f"{COUNT}.0"),
        Field("Log loss", fit["cv_log_loss"], FINE, key=True),
    ]
    guessing = log(3 if result.model.terms.davidson else 2)
    terms = {"Model": findings.ON_MODELS} if len(fit["model"]) > 1 else {}
    terms |= {
        "Log-likelihood": "How well the model fits the comparisons that it has seen. Nearer zero is better.",
        "Log loss": f"Its error on comparisons that it has not seen, by {FOLDS}-fold cross-validation. Lower is "
        f"better, and guessing scores {guessing:.3f}.",
    }
    body: list[Block] = [Table(models)]
    if len(effects["term"]):
        fields = [
            Field("Term", effects["term"]),
            Field("Kind", effects["kind"]),
            *formats.effects(effects["estimate"], effects["se"]),
        ]
        body += section("Effects", fields)
        terms |= _effect_terms(effects["kind"], result.found.nu) | formats.CLEAR
    return Topic("Ranking model", "the model behind it", findings.of_fit(fit, guessing), body, terms)


def _effect_terms(kinds: Array, nu: float) -> dict[str, str]:
    meanings = {
        "item": "The ability gained for each unit of a feature, or by the level in square brackets against the first.",
        "interaction": "How much that gain grows for each unit of the rater's trait.",
        "home": "The ability gained by playing at home, or by being shown first.",
        "tie": f"The log of Davidson's ν. Equal items tie {nu / (2 + nu):.0%} of the time; 0 would mean a third.",
    }
    return {kind.capitalize(): text for kind, text in meanings.items() if kind in kinds}
