"""The result sheets of a ranking."""

from math import log

import numpy as np

from xlbridge.analyses.rank import cautions, charts, findings
from xlbridge.analyses.rank.maths.comparisons import FOLDS
from xlbridge.analyses.rank.result import RankingResult
from xlbridge.core.arrays import Z95, Array, Columns, text_column
from xlbridge.core.messages import say, say_counted, sentences
from xlbridge.report import formats
from xlbridge.report.formats import CODE, COUNT, FIGURE, FINE, SHARE
from xlbridge.report.frame import Topic, result_sheets, section
from xlbridge.report.model import Block, Field, Report, Table
from xlbridge.report.text import lines

_MOST_MOVERS = 12
_MOST_CONTRADICTIONS = 20


def build(result: RankingResult) -> Report:
    topics = [_ranking(result), _chart(result)]
    if result.model.terms.raters:
        topics.append(_tastes(result))
    if result.study.raters:
        topics.append(_raters(result))
    return result_sheets(say("Ranking"), "", [*topics, _model(result)], _settings(result), result.notes)


def glance(result: RankingResult) -> list[str]:
    return lines(Table(_main_fields(result)))


def _main_fields(result: RankingResult) -> list[Field]:
    ranking = result.columns("ranking")
    return [
        Field(say("Item"), ranking["item"]),
        *([Field(say("Group"), ranking["group"], CODE)] if result.found.groups.any() else []),
        Field(say("Rank"), ranking["rank"], COUNT, key=True),
        Field(say("Best"), ranking["rank_low"], COUNT, say("Possible rank")),
        Field(say("Worst"), ranking["rank_high"], COUNT, say("Possible rank")),
        Field(
            say("Ability"),
            ranking["ability"].round(9) + 0.0,
            FIGURE,
            colours=formats.around_zero(ranking["ability"]),
            key=True,
        ),
        Field(say("Lower"), ranking["low"], FIGURE, say("95% interval")),
        Field(say("Upper"), ranking["high"], FIGURE, say("95% interval")),
        _counts(say("Wins"), ranking["wins"]),
        _counts(say("Comparisons"), ranking["comparisons"]),
    ]


def _counts(header: str, values: Array) -> Field:
    return Field(header, values, COUNT if values.dtype.kind == "i" else f"{COUNT}.0")


def _settings(result: RankingResult) -> dict[str, str | None]:
    settings, rows = result.settings, result.study.comparisons
    if settings["model"] == "plain":
        method = say("Plain Bradley-Terry, by maximum likelihood")
    elif settings["model"] == "mixed":
        method = say("Mixed Bradley-Terry, with estimated Gaussian priors")
    else:
        method = say("Bradley-Terry with a lasso penalty of {penalty:.3g}", penalty=settings["penalty"])
    if result.study.raters:
        data = say_counted(
            "{comparisons:,.10g} comparisons of {items:,} items by {n:,} rater",
            "{comparisons:,.10g} comparisons of {items:,} items by {n:,} raters",
            rows.n_raters,
            comparisons=rows.count.sum(),
            items=rows.n_items,
        )
    else:
        data = say(
            "{comparisons:,.10g} comparisons of {items:,} items", comparisons=rows.count.sum(), items=rows.n_items
        )
    return {
        say("Method"): method,
        say("Data"): data,
        say("Ties"): say("Davidson's model") if settings["ties"] == "davidson" else say("Half a win each"),
        say("Home"): say("Advantage allowed for") if settings["home"] else None,
        say("Clustered by"): settings["cluster"],
        say("Seed"): str(settings["seed"]),
        **result.how_read,
        say("Items"): settings["items"],
        say("Raters"): settings["raters"],
    }


def _ranking(result: RankingResult) -> Topic:
    ranking = result.columns("ranking")
    fields = [
        *_main_fields(result),
        Field(say("SE"), ranking["se"], FIGURE),
        *([Field(say("Clustered SE"), ranking["se_cluster"], FIGURE)] if "se_cluster" in ranking else []),
        *([Field(say("Intrinsic"), ranking["intrinsic"], FIGURE)] if result.model.terms.items else []),
        *([Field(say("Plain rank"), ranking["plain_rank"], COUNT)] if "plain_rank" in ranking else []),
    ]
    shown = {name for field in fields for name in (field.header, field.group)}
    terms = {name: text for name, text in _terms(result).items() if name in shown}
    return Topic(say("Ranking"), "", result.finding, [Table(fields, frozen=1)], terms)


def _terms(result: RankingResult) -> dict[str, str]:
    if result.model.has_tastes:
        ability = say("How strongly the item is preferred by the average rater; 0 is average.")
    else:
        ability = say("How strongly the item is preferred; 0 is average.")
    scale = say(
        "An item that is 1 ahead of another is preferred 73 times in 100, ties aside, and at 2 ahead 88 times "
        "(the scale is log-odds)."
    )
    if result.model.method == "lasso":
        error = say("The lasso's root mean square error, as the mixed model judges it.")
    else:
        error = say("The standard error of the ability.")
    return {
        say("Group"): say(
            "Items of different groups were never compared, even indirectly. Ranks count within a group."
        ),
        say("Possible rank"): say(
            "From just behind the items that are clearly better, to just ahead of those that are clearly "
            "worse. Each difference is tested, so two items can differ clearly though their intervals overlap."
        ),
        say("Ability"): sentences([ability, scale]),
        say("95% interval"): say("Where the true ability may well lie. More comparisons make it narrower."),
        say("Wins"): say("A tie counts as half a win."),
        say("SE"): error,
        say("Clustered SE"): say(
            "The standard error once each rater, and each group of a column such as the prompt, counts as one "
            "witness. The interval follows the larger error, and is wider where the witnesses are few."
        ),
        say("Intrinsic"): say(
            "The part of the ability that the item's features (its covariates) do not explain. The data "
            "alone cannot split the two, so rank by ability."
        ),
        say("Plain rank"): say("The rank if the items' features and the raters' tastes are ignored."),
    }


def _chart(result: RankingResult) -> Topic:
    ranking, terms = result.columns("ranking"), _terms(result)
    movers = _movers(ranking) if result.model.has_tastes else []
    names = [say("Ability"), say("95% interval")]
    if movers:
        names.append(say("Plain rank"))
    used: dict[str, str] = {name: terms[name] for name in names}
    return Topic(say("Ranking chart"), say("in a chart"), result.finding, [charts.abilities(ranking), *movers], used)


def _movers(ranking: Columns) -> list[Block]:
    gains = ranking["plain_rank"] - ranking["rank"]
    moved = np.argsort(-np.abs(gains), kind="stable")[: min(np.count_nonzero(gains), _MOST_MOVERS)]
    if not len(moved):
        return []
    moved = moved[np.argsort(-gains[moved], kind="stable")]
    fields = [
        Field(say("Item"), ranking["item"][moved]),
        Field(say("Plain rank"), ranking["plain_rank"][moved], COUNT),
        Field(say("Rank"), ranking["rank"][moved], COUNT, key=True),
        Field(say("Places gained"), gains[moved], "+#,##0;-#,##0;0", colours=formats.around_zero(gains)),
    ]
    return section(say("Who moved most once the raters' tastes were taken out"), fields)


def _tastes(result: RankingResult) -> Topic:
    items, raters = result.model.terms.items, result.model.terms.raters
    assert raters
    spreads = items.values.std(axis=0) if items else np.ones(len(result.features))
    scaled = result.found.estimates.delta * np.outer(spreads, raters.values.std(axis=0))
    colours = formats.around_zero(scaled)
    fields = [
        Field(say("Items with") if items else say("Item"), text_column(result.features)),
        *(
            Field(term, line, FIGURE, say("Raters with"), colours)
            for term, line in zip(raters.terms, scaled.T, strict=True)
        ),
    ]
    if items:
        cell = say(
            "How much more ability an item has in the eyes of a rater who is one standard deviation higher in the "
            "column's trait, if the item is one higher in the feature of the row."
        )
    else:
        cell = say(
            "How much more ability an item has in the eyes of a rater who is one standard deviation higher in the "
            "column's trait."
        )
    elsewhere = say("The sheet Ranking model has the same effects in their own units, and says which are clear.")
    terms: dict[str, str] = {say("Each cell"): sentences([cell, elsewhere])}
    body: list[Block] = [formats.diverging_legend(say("like it less"), say("like it more")), Table(fields, frozen=1)]
    return Topic(say("Ranking tastes"), say("who likes what"), findings.of_tastes(result, scaled), body, terms)


def _raters(result: RankingResult) -> Topic:
    raters = result.columns("raters")
    order = np.argsort(-raters["agreement"], kind="stable")
    names, agreement = raters["rater"][order], raters["agreement"][order]
    fields = [
        Field(say("Rater"), names),
        _counts(say("Comparisons"), raters["comparisons"][order]),
        Field(say("Agreement"), agreement, SHARE, colours=formats.diverging(0, 0.5, 1), key=True),
    ]
    terms: dict[str, str] = {
        say("Agreement"): say(
            "The share of a rater's comparisons that went to the higher-ranked item, with a tie as half. "
            "Guessing gives about 50%. A low share may mean a taste of one's own, or carelessness."
        )
    }
    if raters["pattern"].any():
        words = {
            "": "",
            "random": say("like guesses"),
            "first": say("the first item"),
            "second": say("the second item"),
        }
        fields.append(Field(say("Answers"), text_column([words[each] for each in raters["pattern"][order]])))
        terms[say("Answers")] = say(
            "Marks a rater who agrees with the others not clearly more than guessing would, or nearly always picks "
            "one side."
        )
    finding = findings.of_raters(names, agreement)
    return Topic(say("Ranking raters"), say("how far each rater agrees"), finding, [Table(fields, frozen=1)], terms)


def _model(result: RankingResult) -> Topic:
    fit, effects = result.columns("fit"), result.columns("coefficients")
    models = [
        Field(say("Model"), fit["model"]),
        Field(say("Log-likelihood"), fit["log_likelihood"], f"{COUNT}.0"),
        Field(say("Log loss"), fit["cv_log_loss"], FINE, key=True),
    ]
    guessing = log(3 if result.model.terms.davidson else 2)
    terms: dict[str, str] = (
        {
            say("Model"): say(
                "'plain' gives each item one ability. The others also use the items' features and, unless marked "
                "'items only', the raters' tastes."
            )
        }
        if len(fit["model"]) > 1
        else {}
    )
    terms |= {
        say("Log-likelihood"): say("How well the model fits the comparisons that it has seen. Nearer zero is better."),
        say("Log loss"): say(
            "Its error on comparisons that it has not seen, by {folds}-fold cross-validation. Lower is better, and "
            "guessing scores {guessing:.3f}.",
            folds=FOLDS,
            guessing=guessing,
        ),
    }
    body: list[Block] = [Table(models)]
    if len(effects["term"]):
        fields = [
            Field(say("Term"), effects["term"]),
            Field(say("Kind"), effects["kind"]),
            *formats.effects(effects["estimate"], effects["se"])[:2],
            formats.flag(say("Clear"), _clear_effects(result)),
        ]
        body += section(say("Effects"), fields)
        terms |= _effect_terms(effects["kind"], result.found.nu)
        terms[say("SE, clear")] = say(
            "SE is the standard error. An estimate is clear if chance would seldom put it so far from zero, given how "
            "many raters there are and, for an interaction, how many interactions."
        )
    if len(result.evidence.contradicting):
        body += _contradictions(result.columns("contradictions"))
        terms[say("Expected wins")] = say("How many of the pair's comparisons the plain model gives to the winner.")
    finding = sentences(
        [findings.of_fit(fit, guessing, result.study.comparisons.count.sum()), cautions.of_misfit(result)]
    )
    return Topic(say("Ranking model"), say("the model behind it"), finding, body, terms)


def _clear_effects(result: RankingResult) -> Array:
    evidence, effects = result.evidence, result.columns("coefficients")
    is_clear: Array = np.abs(effects["estimate"]) > Z95 * effects["se"]
    is_clear[effects["kind"] == "item"] = evidence.clear_features
    is_clear[effects["kind"] == "interaction"] = evidence.clear_links.ravel()
    if result.settings["home"]:
        is_clear[effects["kind"] == "home"] = evidence.is_home_clear
    return is_clear


def _contradictions(pairs: Columns) -> list[Block]:
    shown = {name: values[:_MOST_CONTRADICTIONS] for name, values in pairs.items()}
    fields = [
        Field(say("Winner"), shown["winner"]),
        Field(say("Loser"), shown["loser"]),
        _counts(say("Wins"), shown["wins"]),
        _counts(say("Losses"), shown["losses"]),
        Field(say("Expected wins"), shown["expected_wins"], f"{COUNT}.0"),
    ]
    return section(say("The pairs that most clearly contradict the order"), fields)


def _effect_terms(kinds: Array, nu: float) -> dict[str, str]:
    terms: dict[str, str] = {}
    if "item" in kinds:
        terms[say("Item")] = say(
            "The ability gained for each unit of a feature, or by the level in square brackets against the first."
        )
    if "interaction" in kinds:
        terms[say("Interaction")] = say("How much that gain grows for each unit of the rater's trait.")
    if "home" in kinds:
        terms[say("Home")] = say("The ability gained by playing at home, or by being shown first.")
    if "tie" in kinds:
        terms[say("Tie")] = say(
            "The log of Davidson's ν. Equal items tie {share:.0%} of the time; 0 would mean a third.",
            share=nu / (2 + nu),
        )
    return terms
