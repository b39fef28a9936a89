"""The sheet that sets the segments of `--by` side by side."""

from collections.abc import Sequence

from xlbridge.analyses.shared.ratings.contrasts import Contrasts
from xlbridge.core.arrays import Array, text_column
from xlbridge.core.messages import say
from xlbridge.report import formats
from xlbridge.report.formats import FIGURE, P_VALUE
from xlbridge.report.frame import Topic, section
from xlbridge.report.model import Block, Field, Table, Text

_MOST_LISTED = 100


def segment_topic(contrasts: Contrasts, beside: Sequence[Field] = (), charts: Sequence[Block] = ()) -> Topic:
    """`beside` are more columns for the main table, which has a row for each sample and adjective."""
    table, scale = contrasts.differences, contrasts.ratings.scale
    cells, clearest = slice(contrasts.means[0].n.size), contrasts.clearest[:_MOST_LISTED]
    samples = text_column([sample or say("All samples") for sample in table["sample"][clearest]])

    def labels(rows: slice | Array, names: Array) -> list[Field]:
        adjectives = [Field(say("Adjective"), table["adjective"][rows])] if any(table["adjective"]) else []
        return [Field(say("Sample"), names), *adjectives]

    found = [
        *labels(clearest, samples),
        Field(say("Highest"), table["highest"][clearest]),
        Field(say("Lowest"), table["lowest"][clearest]),
        Field(say("Gap"), table["gap"][clearest], FIGURE, key=True),
        Field(say("Adjusted p"), table["p_adjusted"][clearest], P_VALUE),
    ]
    colours = formats.diverging(scale.low, (scale.low + scale.high) / 2, scale.high)
    named = zip(contrasts.segments.names, contrasts.means, strict=True)
    side_by_side = [
        *labels(cells, table["sample"][cells]),
        *(Field(name, means.mean.ravel(), FIGURE, say("Mean"), colours) for name, means in named),
        *beside,
        Field(say("Gap"), table["gap"][cells], FIGURE, say("Test")),
        Field(say("Adjusted p"), table["p_adjusted"][cells], P_VALUE, say("Test")),
        formats.flag(say("Differs"), table["differs"][cells], say("Test")),
    ]
    heading = say("Differences beyond chance, the clearest first")
    if len(clearest) < len(contrasts.clearest):
        heading = say("The {shown} clearest of {n:,} differences", shown=len(clearest), n=len(contrasts.clearest))
    body: list[Block] = [
        Text(say("The segments are {segments}.", segments=contrasts.sizes)),
        *section(heading, found),
        *charts,
        Text(say("Side by side"), "heading"),
        Table(side_by_side),
    ]
    terms: dict[str, str] = {
        say("Gap"): say("The highest segment's mean less the lowest one's, in points of the scale."),
        say("Adjusted p"): say(
            "How likely such a gap is if the segments are alike, allowing for all the gaps that were tested. Under "
            "0.05, the segments differ. Small segments can hide a real difference."
        ),
        say("All samples"): say("The segments use the adjective differently, taking all the samples together."),
    }
    return Topic(say("Segments"), say("segments side by side"), contrasts.finding, body, terms)
