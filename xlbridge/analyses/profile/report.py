"""The result sheets of profiles."""

from math import ceil

import numpy as np

from xlbridge.analyses.profile import charts, findings
from xlbridge.analyses.profile.factors import LEAST_LOADING, NO_FACTOR, Factors
from xlbridge.analyses.profile.result import ProfileResult
from xlbridge.analyses.shared.ratings.contrasts import Contrasts
from xlbridge.analyses.shared.ratings.screening import FLAG_WORDS
from xlbridge.analyses.shared.ratings.segment_sheet import segment_topic
from xlbridge.core.arrays import text_column
from xlbridge.core.messages import say, say_counted
from xlbridge.core.text import listed, shortened
from xlbridge.report import formats
from xlbridge.report.formats import CODE, COUNT, FIGURE, P_VALUE, SHARE
from xlbridge.report.frame import Topic, result_sheets, section
from xlbridge.report.model import Block, Field, Gradient, Report, Table, Text
from xlbridge.report.text import lines

_MOST_CHARTED = 36
_CORRELATIONS = formats.diverging(-1, 0, 1)


def build(result: ProfileResult) -> Report:
    topics = [_profiles(result), _overview(result)]
    if not result.are_means:
        topics += [_means(result), _adjectives(result)]
    if result.factoring:
        topics.append(_factors(result, result.factoring))
    if result.factoring and result.factoring.count:
        topics.append(_map(result, result.factoring))
    if result.ratings.raters:
        topics.append(_raters(result))
    if result.contrasts:
        topics.append(segment_topic(result.contrasts, charts=_segment_charts(result.contrasts)))
    panels = result.ratings.panels
    subject = panels[0].adjective if len(panels) == 1 else ""
    return result_sheets(say("Profiles"), subject, topics, _settings(result), result.notes)


def glance(result: ProfileResult) -> list[str]:
    """The adjectives with their loadings, or the samples' means if there is only one adjective."""
    if len(result.ratings.panels) == 1:
        return lines(Table(_mean_fields(result)))
    table, factors = result.columns("adjectives"), result.factoring
    fields = [Field(say("Adjective"), table["adjective"]), Field(say("Range"), table["range"], FIGURE)]
    if not result.are_means:
        fields += [_tells_apart(result), Field(say("Reliability"), table["reliability"], FIGURE)]
    for at in range(factors.count if factors else 0):
        assert factors
        loadings = np.full(len(table["range"]), np.nan)
        loadings[factors.columns] = factors.solution.loadings[:, at]
        fields.append(Field(_numbered(at), loadings, FIGURE))
    return lines(Table(fields))


def _numbered(factor: int) -> str:
    return say("Factor {number}", number=factor + 1)


def _on_scale(result: ProfileResult) -> Gradient:
    scale = result.ratings.scale
    return formats.diverging(scale.low, (scale.low + scale.high) / 2, scale.high)


def _profiles(result: ProfileResult) -> Topic:
    means = result.profiles
    shown = np.arange(min(len(means.samples), _MOST_CHARTED))
    body: list[Block] = []
    if len(shown) < len(means.samples):
        body.append(
            Text(
                say("The first {shown} of {n:,} samples are charted.", shown=len(shown), n=len(means.samples)), "aside"
            )
        )
    if len(means.adjectives) > charts.MOST_ADJECTIVES:
        cut = say(
            "The first {shown} of {n:,} adjectives are charted.", shown=charts.MOST_ADJECTIVES, n=len(means.adjectives)
        )
        body.append(Text(cut, "aside"))
    if len(means.adjectives) == 1:
        body = [charts.ranked(result.ratings, means)]
        terms: dict[str, str] = {say("Bars"): say("The samples' means. A line spans the 95% interval.")}
        return Topic(say("Profile"), "", result.finding, body, terms)
    for part in np.array_split(shown, ceil(len(shown) / charts.MOST_LINES)):
        names = [means.samples[at] for at in part.tolist()]
        title = say("The profiles of the samples")
        if len(part) < len(means.samples):
            title = say("From {first} to {last}", first=shortened(names[0], 28), last=shortened(names[-1], 28))
        body.append(charts.profiles(title, result.ratings, names, means.mean[part]))
    terms = {
        say("Lines"): say(
            "Each line is a sample. The further to one side its point lies, the better the word on that side fits it. "
            "Where an adjective has only one word, further right means more of it."
        )
    }
    return Topic(say("Profile"), "", result.finding, body, terms)


def _overview(result: ProfileResult) -> Topic:
    """Samples down and adjectives across."""
    means, ratings, colours = result.profiles, result.ratings, _on_scale(result)
    fields = [
        Field(" – ".join(ratings.pair(panel) or [panel.adjective or say("Mean")]), own, FIGURE, colours=colours)
        for panel, own in zip(ratings.panels, means.mean.T, strict=True)
    ]
    legend = formats.diverging_legend(
        say("Towards {end}", end=ratings.scale.low), say("Towards {end}", end=ratings.scale.high)
    )
    table = Table([Field(say("Sample"), text_column(means.samples)), *fields], 1)
    terms: dict[str, str] = {say("Each cell"): say("The sample's mean rating. A pair's second word is the high end.")}
    return Topic(say("Profile overview"), say("at a glance"), findings.on_adjectives(result), [legend, table], terms)


def _mean_fields(result: ProfileResult) -> list[Field]:
    table, interval = result.columns("means"), say("95% interval")
    return [
        Field(say("Sample"), table["sample"]),
        *([Field(say("Adjective"), table["adjective"])] if len(result.ratings.panels) > 1 else []),
        Field(say("Ratings"), table["n"], COUNT),
        Field(say("Mean"), table["mean"], FIGURE, colours=_on_scale(result), key=True),
        Field(say("SD"), table["sd"], FIGURE),
        Field(say("Low"), table["low"], FIGURE, interval),
        Field(say("High"), table["high"], FIGURE, interval),
    ]


def _means(result: ProfileResult) -> Topic:
    terms: dict[str, str] = {
        say("SD"): say("The standard deviation: how far single ratings lie from their mean."),
        say("95% interval"): say("Where the mean of very many raters like these would probably lie."),
    }
    table = Table(_mean_fields(result), 1)
    return Topic(say("Means"), say("the means and their intervals"), findings.on_adjectives(result), [table], terms)


def _tells_apart(result: ProfileResult) -> Field:
    return formats.flag(say("Tells apart"), result.columns("adjectives")["discriminates"], otherwise=say("not shown"))


def _adjectives(result: ProfileResult) -> Topic:
    table, test = result.columns("adjectives"), say("Test")
    fields = [
        Field(say("Adjective"), text_column([name or say("The ratings") for name in table["adjective"]])),
        _tells_apart(result),
        Field(say("Reliability"), table["reliability"], FIGURE, colours=formats.ZERO_TO_ONE, key=True),
        Field(say("Range"), table["range"], FIGURE),
        Field("F", table["f"], FIGURE, test),
        Field("p", table["p"], P_VALUE, test),
        Field(say("Adjusted p"), table["p_adjusted"], P_VALUE, test),
    ]
    terms: dict[str, str] = {
        say("Tells apart"): say(
            "The samples' means differ by more than the raters' disagreement explains: the adjusted p is under 0.05. "
            "It allows for the number of adjectives, and for raters' tastes."
        ),
        say("Reliability"): say(
            "How well another panel of this size would repeat the differences between the samples. Above 0.8 is good; "
            "near 0 or below, the means are noise. More raters raise it."
        ),
        say("Range"): say("The highest sample's mean less the lowest one's."),
    }
    return Topic(say("Adjectives"), say("the adjectives"), findings.on_adjectives(result), [Table(fields, 1)], terms)


def _factors(result: ProfileResult, factors: Factors) -> Topic:
    terms: dict[str, str] = {
        say("Line of chance"): say(
            "An eigenvalue is how many adjectives' worth of variation a factor holds before rotation. Unrelated "
            "adjectives stay under the line in 95% of studies of this size."
        )
    }
    body: list[Block] = [charts.eigenvalues(factors)]
    if factors.count:
        body = [*_loadings(factors), *_summary(result, factors), *body]
        terms = {
            say("Loading"): say(
                "How closely an adjective follows a factor, from about −1 to 1. A negative one runs the other way. "
                "An adjective belongs to the factor with its largest loading, if that is at least {least} in size.",
                least=LEAST_LOADING,
            ),
            say("Communality"): say("The share of an adjective's variation between samples that the factors hold."),
            say("Cronbach's α"): say(
                "How well a factor's own adjectives measure one thing. Above 0.7 is usually enough."
            ),
            **terms,
        }
    return Topic(
        say("Factors"), say("the factors"), findings.on_factors(result), body, terms, findings.on_strays(result)
    )


def _loadings(factors: Factors) -> list[Block]:
    """Each factor's own adjectives stand together."""
    order = np.concatenate([*map(factors.members, range(factors.count)), np.flatnonzero(factors.homes == NO_FACTOR)])
    solution = factors.solution
    fields = [
        Field(say("Adjective"), text_column(factors.adjectives)[order]),
        *(
            Field(_numbered(at), solution.loadings[order, at], FIGURE, say("Loading"), _CORRELATIONS)
            for at in range(factors.count)
        ),
        Field(say("Communality"), solution.communalities[order], FIGURE),
    ]
    return [Table(fields)]


def _summary(result: ProfileResult, factors: Factors) -> list[Block]:
    table, kept = result.columns("factors"), slice(factors.count)
    names = [say("{number}: {words}", number=at + 1, words=name) for at, name in enumerate(table["name"][kept])]
    fields = [
        Field(say("Factor"), text_column(names)),
        Field(say("Adjectives"), np.array([len(factors.members(at)) for at in range(factors.count)]), CODE),
        Field(say("Variation"), table["variance"][kept], SHARE),
        Field(say("Cronbach's α"), table["alpha"][kept], FIGURE),
    ]
    if factors.choices.rotation == "promax" and factors.count > 1:
        between = enumerate(factors.solution.between)
        fields += [Field(_numbered(at), own, FIGURE, say("Correlation with"), _CORRELATIONS) for at, own in between]
    return section(say("The factors"), fields)


def _map(result: ProfileResult, factors: Factors) -> Topic:
    scores = factors.solution.scores
    colours = formats.around_zero(scores)
    fields = [
        Field(say("Sample"), text_column(factors.samples)),
        *(Field(factors.words(at), scores[:, at], FIGURE, _numbered(at), colours) for at in range(factors.count)),
    ]
    terms: dict[str, str] = {
        say("Map"): say("Samples that lie close together make a like impression, as far as these factors go."),
        say("Score"): say("0 is the average sample. About two samples in three lie between −1 and 1."),
    }
    notes = []
    if len(scores) > charts.MOST_MAPPED:
        notes.append(say("The map draws about {shown} of the {n:,} samples.", shown=charts.MOST_MAPPED, n=len(scores)))
    if len(scores) > charts.MOST_NAMED:
        notes.append(say("The {n} samples furthest from the centre are named.", n=charts.MOST_NAMED))
    body = [*charts.maps(factors), *section(say("Scores"), fields)]
    return Topic(say("Map"), say("the map of the samples"), findings.on_factors(result), body, terms, notes)


def _raters(result: ProfileResult) -> Topic:
    table, reasons = result.columns("raters"), result.screening.reasons
    order = np.argsort([not reason for reason in reasons], kind="stable")
    fields = [
        Field(say("Rater"), table["rater"][order]),
        Field(say("Ratings"), table["n"][order], COUNT),
        Field(say("Spread"), table["spread"][order], FIGURE),
        Field(say("Agreement"), table["agreement"][order], FIGURE, colours=_CORRELATIONS),
        Field(
            say("Flag"), text_column(reasons)[order], colours=dict.fromkeys(FLAG_WORDS.values(), formats.LOW), key=True
        ),
        *([formats.flag(say("Left out"), table["excluded"][order])] if table["excluded"].any() else []),
    ]
    terms: dict[str, str] = {
        say("Spread"): say("The standard deviation of all the rater's ratings."),
        say("Agreement"): say("The correlation of the rater's ratings with the other raters' means, from −1 to 1."),
        say("Never varies"): say("The rater gave every sample the same ratings."),
        say("Reversed"): say("The rater runs against the panel, and may have read the scale backwards."),
        say("Random"): say("The rater agrees far less than is usual here, and no more than guessing might."),
        say("Flag"): say(
            "A reason to look at the rater's form, and no proof: an unusual taste looks the same. A short or "
            "divided study may flag nobody. Nobody is left out unless {--exclude-raters} says so."
        ),
    }
    return Topic(say("Raters"), say("the raters"), findings.on_raters(result), [Table(fields, 1)], terms)


def _segment_charts(contrasts: Contrasts) -> list[Block]:
    """The segments' profiles of the sample on which they differ most clearly."""
    adjectives, samples = len(contrasts.ratings.panels), contrasts.means[0].samples
    places = [row // adjectives for row in contrasts.clearest.tolist() if row < adjectives * len(samples)]
    if not places or adjectives < 2:
        return []
    title = say("The segments' profiles of {sample}", sample=shortened(samples[places[0]], 40))
    means = np.array([each.mean[places[0]] for each in contrasts.means])
    return [charts.profiles(title, contrasts.ratings, contrasts.segments.names, means)]


def _settings(result: ProfileResult) -> dict[str, str | None]:
    choices, scale = result.choices, result.ratings.scale
    extractions = {"components": say("Principal components"), "axes": say("Principal axes")}
    rotations = {"varimax": say("varimax"), "promax": say("promax"), "none": say("no rotation")}
    count = say("as many as parallel analysis keeps, with seed {seed}", seed=choices.seed)
    if choices.count:
        count = say_counted("{n} factor, as asked", "{n} factors, as asked", choices.count)
    method = say(
        "{extraction} of the correlations of the samples' means, with {rotation}; {count}",
        extraction=extractions[choices.extraction],
        rotation=rotations[choices.rotation],
        count=count,
    )
    return {
        say("Scale"): say("{low} to {high}", low=scale.low, high=scale.high),
        say("Factors"): method if result.factoring else None,
        say("Left out"): listed(result.settings["exclude_raters"], 12),
        **result.how_read,
    }
