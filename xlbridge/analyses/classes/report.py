"""The result sheets of decision classes."""

from collections.abc import Sequence
from fractions import Fraction

import numpy as np

from xlbridge.analyses.classes import charts, findings
from xlbridge.analyses.classes.maths.exact import HIGH, LOW, NEUTRAL, NO_CLASS, UNDECIDED
from xlbridge.analyses.classes.maths.patterns import NAMES
from xlbridge.analyses.classes.methods import BAYESIAN, FREQUENCY, METHODS, VPRS, Verdict
from xlbridge.analyses.classes.result import ClassesResult
from xlbridge.core.arrays import Array, text_column, with_gaps
from xlbridge.report import formats, palette
from xlbridge.report.formats import CODE, COUNT, FIGURE, SHARE
from xlbridge.report.frame import Topic, result_sheets
from xlbridge.report.model import Block, Field, Legend, Report, Shade, Table, Text
from xlbridge.tables.cells import factorise, label_key

_SHADES = {
    LOW: formats.LOW,
    NEUTRAL: formats.NEUTRAL,
    HIGH: formats.HIGH,
    UNDECIDED: Shade(palette.WHITE, palette.MUTED),
}
_MOST_ADJECTIVES_ACROSS = 200
_MOST_ADJECTIVES_CHARTED = 30

_HOW = {
    FREQUENCY: "Each sample's counts are correlated with seven typical patterns: P1 and P2 lean low, P3 is centred, "
    "P4 and P5 lean high, P6 has two peaks, and P7 is nearly even. A best pattern of P3, P6 or P7 gives class 2. "
    "A leaning one gives class 1 or 3, provided that the correlation with P3 is below α and those with both "
    "opposite patterns are negative.",
    VPRS: "Ratings are folded to three levels: below, at and above the middle of the scale. A sample takes the "
    "level that holds a share of at least 1 − β of its ratings.",
    BAYESIAN: "Ratings are folded to three levels: below, at and above the middle of the scale. A sample takes its "
    "most common level if that level's gain, 1 − p/q, is high enough; p is the level's share of all ratings, and q "
    "its share in the sample. The class says how a sample stands out from the others.",
}


def build(result: ClassesResult) -> Report:
    verdicts = result.verdicts
    topics = [_classes(result)]
    if 1 < len(verdicts) <= _MOST_ADJECTIVES_ACROSS:
        topics.append(_overview(result))
    topics.append(_charts(result))
    if result.choices.method == "all":
        topics.append(_comparison(result))
    subject = verdicts[0].panel.adjective if len(verdicts) == 1 else ""
    return result_sheets("Decision classes", subject, topics, _settings(result), result.notes)


def glance(result: ClassesResult) -> Table:
    return Table([*_labels(result), *_ratings(result), *_decision(result)])


def _classes(result: ClassesResult) -> Topic:
    method, labels = result.rule.method, _labels(result)
    counts, sweep = result.columns("frequencies"), result.columns("sweep")
    direction = "lenient to strict" if method.higher_is_stricter else "strict to lenient"
    swept = f"Class at each {method.symbol}, from {direction}"
    fields = [
        *labels,
        *_ratings(result),
        *(Field(str(point), counts[str(point)], COUNT, "Raters who gave") for point in result.rule.scale.values),
        *_evidence(result),
        *_decision(result),
        *(
            Field(name, sweep[name], CODE, swept, _SHADES, key=Fraction(name) == result.rule.value)
            for name in method.sweep
        ),
    ]
    return Topic("Classes", "", result.finding, [_legend(result.verdicts), Table(fields, len(labels))], _terms(result))


def _ratings(result: ClassesResult) -> list[Field]:
    classes = result.columns("classes")
    return [Field("Ratings", classes["n"], COUNT), Field("Mean", classes["mean"], FIGURE)]


def _decision(result: ClassesResult) -> list[Field]:
    method, classes = result.rule.method, result.columns("classes")
    group = f"Decision at {_parameter(result, method.name)}"
    return [
        Field("Class", classes["class"], CODE, group, _SHADES, key=True),
        Field("Meaning", _meanings(result), group=group),
        *([Field("Stability", classes["stability"], SHARE, group)] if result.choices.resamples else []),
        Field("Threshold", classes["threshold"], "0.0" if method is FREQUENCY else FIGURE, group),
    ]


def _labels(result: ClassesResult) -> list[Field]:
    classes = result.columns("classes")
    return [Field(name.capitalize(), classes[name]) for name in ("adjective", "sample") if name in classes]


def _evidence(result: ClassesResult) -> list[Field]:
    """The figures that the class was decided on."""
    if result.rule.method is FREQUENCY:
        columns, group = result.columns("correlations"), "Correlation with each pattern"
        return [
            *(Field(name, columns[name], FIGURE, group) for name in NAMES),
            Field("Best", columns["best"], group=group),
        ]
    levels, classes = result.columns("levels"), result.columns("classes")
    group = "Pooled by design" if "design" in classes else "Share of ratings"
    pooling = {"Design": "design", "Ratings": "pooled_n"} if "design" in classes else {}
    return [
        *(Field(header, classes[name], COUNT, group) for header, name in pooling.items()),
        *(
            Field(name.capitalize(), levels[name], SHARE, group, formats.ZERO_TO_ONE)
            for name in ("below", "middle", "above")
        ),
        *([Field("Gain", levels["gain"], FIGURE, group)] if "gain" in levels else []),
    ]


def _meanings(result: ClassesResult) -> Array:
    def of(verdict: Verdict) -> Array:
        words = findings.meanings([verdict])
        if result.rule.undecided_as_neutral:
            words[UNDECIDED] = "neutral (undecided)"
        plain = [*(words[each] for each in (UNDECIDED, LOW, NEUTRAL, HIGH)), "no ratings"]
        both = np.array([[meaning, f"{meaning}, polarised"] for meaning in plain], object)
        return np.asarray(both[verdict.own_classes, verdict.polarised.astype(int)][result.kept(verdict)])

    return np.concatenate(list(map(of, result.verdicts)))


def _legend(verdicts: Sequence[Verdict]) -> Legend:
    return Legend(
        [(f"Class {each}: {meaning}", _SHADES[each]) for each, meaning in findings.meanings(verdicts).items()]
    )


def _terms(result: ClassesResult) -> dict[str, str]:
    method, resamples = result.rule.method, result.choices.resamples
    terms = {"Class": f"{_HOW[method]} Otherwise the sample is undecided."}
    if not all(verdict.panel.poles for verdict in result.verdicts):
        scale = result.rule.scale
        terms[f"Towards {scale.low}, towards {scale.high}"] = "The two ends of the scale. Name them with --poles."
    if resamples:
        terms["Stability"] = (
            f"How often the class stays the same in {resamples:,} panels drawn at random from these raters. "
            "Near 50%, other raters might well decide otherwise."
        )
    terms["Threshold"] = (
        f"The strictest {method.symbol} at which the sample has a class. A sample that has one even at a "
        f"{'high' if method.higher_is_stricter else 'low'} {method.symbol} is typical of its class."
    )
    if result.columns("classes")["polarised"].any():
        terms["Polarised"] = "The raters split between the two ends, so a middling mean hides strong opinions."
    return terms


def _parameter(result: ClassesResult, name: str) -> str:
    method = METHODS[name]
    return f"{method.symbol} = {float(result.choices.values[method.parameter]):.15g}"


def _settings(result: ClassesResult) -> dict[str, str | None]:
    choices, poles = result.choices, result.settings["poles"]
    methods = list(METHODS) if choices.method == "all" else [choices.method]
    return {
        "Method": "; ".join(f"{METHODS[name].title}, {_parameter(result, name)}" for name in methods),
        "Scale": f"{result.rule.scale}" + (f", from {poles[0]} to {poles[1]}" if poles else ""),
        "Undecided": {"keep": "Kept as class 0", "neutral": "Counted as neutral", "drop": "Dropped"}[choices.undecided],
        "Resamples": f"{choices.resamples:,}, with seed {choices.seed}" if choices.resamples else "None",
        "Source": result.source,
    }


def _charts(result: ClassesResult) -> Topic:
    rated = [verdict for verdict in result.verdicts if (verdict.classes != NO_CLASS).any()]
    body: list[Block] = []
    for verdict in rated[:_MOST_ADJECTIVES_CHARTED]:
        if len(result.verdicts) > 1:
            about = findings.of_adjective(verdict, result.choices.undecided)
            body += [Text(verdict.panel.adjective, "heading"), Text(about)]
        body += [charts.distributions(verdict), charts.class_sizes(verdict)]
    if len(rated) > _MOST_ADJECTIVES_CHARTED:
        body.append(
            Text(f"Only the first {_MOST_ADJECTIVES_CHARTED} of {len(rated):,} adjectives are charted.", "aside")
        )
    terms = {
        "Ratings": "The sample with the highest mean is at the top. Ratings below the middle of the scale go left, "
        "those above it right, and those at it half to each side.",
        "Classes": f"If the columns hardly change, the choice of {result.rule.method.symbol} hardly matters.",
    }
    return Topic("Class charts", "in charts", result.finding, body, terms)


def _overview(result: ClassesResult) -> Topic:
    """Samples down and adjectives across: the decision table that rough-set analysis starts from."""
    names = [sample for verdict in result.verdicts for sample in verdict.panel.samples]
    rows, _ = factorise(list(map(label_key, names)))
    fields = [Field("Sample", text_column(names)[np.unique(rows, return_index=True)[1]])]
    ends = np.cumsum([len(verdict.classes) for verdict in result.verdicts])
    for verdict, own_rows in zip(result.verdicts, np.split(rows, ends[:-1]), strict=True):
        classes, kept = np.full(rows.max() + 1, NO_CLASS), result.kept(verdict)
        classes[own_rows[kept]] = verdict.classes[kept]
        poles = verdict.panel.poles
        is_flipped = (
            poles and verdict.panel.adjective.startswith(poles[1]) and verdict.panel.adjective.endswith(poles[0])
        )
        header = "-".join(poles) if poles and is_flipped else verdict.panel.adjective
        fields.append(Field(header, with_gaps(classes, classes == NO_CLASS), CODE, colours=_SHADES))
    terms = {"Each cell": "The sample's class on that adjective. The sheet Classes has the ratings behind it."}
    return Topic("Class overview", "by adjective", result.finding, [_legend(result.verdicts), Table(fields, 1)], terms)


def _comparison(result: ClassesResult) -> Topic:
    comparison, labels = result.columns("comparison"), _labels(result)
    disagree, conflict = comparison["disagree"], comparison["conflict"]
    marks = text_column(["all agree", "some undecided", "different classes"])[disagree.astype(int) + conflict]
    noun = "sample" if len(result.verdicts) == 1 else "case"
    fields = [
        *labels,
        Field("Mean", result.columns("classes")["mean"], FIGURE),
        *(
            Field(method.title, comparison[name], CODE, "Class by each method", _SHADES)
            for name, method in METHODS.items()
        ),
        Field("Means in thirds", comparison["mean_thirds"], CODE, "Class by each method", _SHADES),
        Field("Agreement", marks, colours={"different classes": Shade(palette.HEADER, palette.WHITE)}),
    ]
    terms = {
        FREQUENCY.title: "Reads the shape of each sample's ratings.",
        VPRS.title: "Asks for a large majority.",
        BAYESIAN.title: "Asks whether a sample stands out from the others.",
        "Means in thirds": "The customary way. It forces a class on every sample, and cannot see a split panel.",
    }
    finding = findings.of_comparison(len(marks), int(disagree.sum()), int(conflict.sum()), noun)
    body: list[Block] = [_legend(result.verdicts), Table(fields, len(labels))]
    return Topic("Class comparison", "the methods compared", finding, body, terms)
