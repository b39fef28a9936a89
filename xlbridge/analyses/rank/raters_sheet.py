"""The sheet of raters."""

import numpy as np

from xlbridge.analyses.rank import findings
from xlbridge.analyses.rank.pairs_sheet import counts
from xlbridge.analyses.rank.raters import in_words
from xlbridge.analyses.rank.result import RankingResult
from xlbridge.core.arrays import text_column
from xlbridge.core.messages import say, sentences
from xlbridge.report import formats
from xlbridge.report.formats import COUNT, FIGURE, SHARE
from xlbridge.report.frame import Topic
from xlbridge.report.model import Field, Table


def topic(result: RankingResult) -> Topic:
    order = np.argsort(-result.columns("raters")["agreement"], kind="stable")
    raters = {name: values[order] for name, values in result.columns("raters").items()}
    fields = [
        Field(say("Rater"), raters["rater"]),
        counts(say("Comparisons"), raters["comparisons"]),
        Field(say("Agreement"), raters["agreement"], SHARE, colours=formats.diverging(0, 0.5, 1), key=True),
        Field(say("Infit"), raters["infit"], FIGURE),
    ]
    terms: dict[str, str] = {
        say("Agreement"): say(
            "The share of a rater's comparisons that went to the higher-ranked item, with a tie as half. "
            "Guessing gives about 50%. A low share may mean a taste of one's own, or carelessness."
        ),
        say("Infit"): say(
            "How surprising the rater's answers are. 1 is as the ranking expects; well above it is erratic or of "
            "another taste, and below it is more predictable."
        ),
    }
    if not np.isnan(raters["first_share"]).all():
        fields.append(Field(say("First shown"), raters["first_share"], SHARE))
        terms[say("First shown")] = say("The share of the rater's choices that went to the item shown first.")
    if np.ma.filled(raters["triads"], 0).any():
        fields.append(Field(say("Circular"), raters["circular_triads"], COUNT, say("Triads")))
        fields.append(Field(say("Of"), raters["triads"], COUNT, say("Triads")))
        terms[say("Triads")] = say(
            "Trios of items whose three pairs the rater decided. A circular one has A over B, B over C and C over A. "
            "Guessing makes a quarter of them so."
        )
    if any(raters["flag"]):
        fields.append(Field(say("Flag"), text_column([in_words(flag) for flag in raters["flag"]])))
        terms[say("Flag")] = say(
            "Marks a rater who agrees with the others not clearly more than guessing would, or nearly always picks "
            "one side."
        )
    terms[say("Reliability")] = findings.what_reliability_is()
    finding = sentences([findings.of_raters(raters["rater"], raters["agreement"]), findings.of_reliability(result)])
    return Topic(say("Ranking raters"), say("how far each rater agrees"), finding, [Table(fields, frozen=1)], terms)
