"""The sheet of the cases: where each row stands among rows like it."""

from xlbridge.analyses.quantile import findings
from xlbridge.analyses.quantile.percentiles import ordinal, percentile
from xlbridge.analyses.quantile.result import QuantileResult
from xlbridge.core.arrays import text_column
from xlbridge.core.messages import say
from xlbridge.core.text import listed, quoted
from xlbridge.report import formats
from xlbridge.report.frame import Topic
from xlbridge.report.model import Field, Table

_TENTHS = "0.0"


def topic(result: QuantileResult) -> Topic:
    cases, names, taus = result.columns("cases"), result.data.labels, result.choices.taus
    units, like_it = formats.in_own_units(cases["observed"], 0.25), say("Cases like it")
    below, within, above = say("below"), say("within"), say("above")
    bands = text_column([below, within, above])[result.standing.bands[result.standing.order]]
    labels = [Field(say("Row"), cases["row"], formats.CODE)]
    labels += [Field(names.name or say("Name"), cases["label"])] if names else []
    sheet_rows = result.data.sheet_rows
    places = [] if sheet_rows is None else [Field(say("Sheet row"), sheet_rows[result.standing.order], formats.CODE)]
    limits = sorted({0.5: "median", taus[0]: "low", taus[-1]: "high"}.items())
    fields = [
        *labels,
        Field(say("Observed"), cases["observed"], units),
        Field(say("Band"), bands, colours={below: formats.LOW, above: formats.HIGH}),
        Field(say("Percentile"), cases["percentile"], _TENTHS, key=True),
        Field(say("Distance"), cases["distance"], _TENTHS),
        *(Field(ordinal(tau), cases[name], units, like_it) for tau, name in limits),
        *places,
    ]
    body = [Table(fields, frozen=len(labels))]
    return Topic(
        say("Quantile cases"), say("each case"), findings.of_cases(result), body, _terms(result), _notes(result)
    )


def _terms(result: QuantileResult) -> dict[str, str]:
    taus = result.choices.taus
    judges = {
        "tree": say("the tree"),
        "linear": say("the linear model"),
        "mean": say("the mean of the tree and the linear model"),
        "constant": say("the plain percentile"),
    }
    return {
        say("Row"): say(
            "Its number among the rows under the header, from 1. The sheet row is where it stands in the file."
        ),
        say("Cases like it"): say(
            "Their percentiles, by a model that was fitted without this row. That is {model}. They are then moved so "
            "that the right share of all rows lies below each, and so differ from the predictions.",
            model=judges[result.judge],
        ),
        say("Band"): say(
            "Within runs from the {lowest} to the {highest}. By design, about {below:.3g}% of the rows are below it "
            "and {above:.3g}% above, or fewer if values are tied.",
            lowest=percentile(taus[0]),
            highest=percentile(taus[-1]),
            below=100 * taus[0],
            above=100 * (1 - taus[-1]),
        ),
        say("Percentile"): say("Of 100 cases like it, about so many have a lower value."),
        say("Distance"): say(
            "How far it lies from the middle of such cases, in about their standard deviations. Beyond 3 either way "
            "is worth a look: it may be a slip, or have a reason that the table lacks."
        ),
    }


def _notes(result: QuantileResult) -> list[str]:
    if not result.data.kept:
        return []
    return [
        say(
            "Cases are compared with those alike in {columns} too, so a gap between such groups does not show here. "
            "To judge them without it, run again and leave it out of the model.",
            columns=listed([quoted(result.data.variables[at].name) for at in result.data.kept]),
        )
    ]
