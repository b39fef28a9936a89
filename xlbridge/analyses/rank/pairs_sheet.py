"""The sheets of pairs: who beats whom, and which differences are clear."""

import numpy as np

from xlbridge.analyses.rank.evidence import MOST_PAIRED
from xlbridge.analyses.rank.result import RankingResult
from xlbridge.analyses.rank.tables import fitted_share
from xlbridge.core.arrays import text_column
from xlbridge.core.messages import say, say_counted, sentences
from xlbridge.core.text import display_width
from xlbridge.report import formats
from xlbridge.report.formats import COUNT, FIGURE, P_VALUE, SHARE
from xlbridge.report.frame import Topic
from xlbridge.report.model import Block, Field, Table

_MOST_MAPPED = 15
_WIDEST_HEADERS = 90  # letters, of all the items' names


def counts(header: str, values: np.ndarray) -> Field:
    return Field(header, values, COUNT if values.dtype.kind == "i" else f"{COUNT}.0")


def finding(result: RankingResult) -> str:
    is_clear, said = result.evidence.tests.is_clear, []
    if is_clear.any():
        said.append(
            say_counted(
                "{n:,} of {pairs} differs clearly, allowing for how many pairs there are.",
                "{n:,} of {pairs} differ clearly, allowing for how many pairs there are.",
                int(is_clear.sum()),
                pairs=say_counted("{n:,} pair", "{n:,} pairs", len(is_clear)),
            )
        )
    else:
        said.append(say("No two items differ clearly, allowing for how many pairs there are."))
    if len(result.study.items.names) > MOST_PAIRED:
        said.append(say("Only the pairs of the first {n:,} items are listed.", n=MOST_PAIRED))
    return sentences(said)


def topic(result: RankingResult) -> Topic:
    pairs = result.columns("pairs")
    fields = [
        Field(say("Item A"), pairs["item_a"]),
        Field(say("Item B"), pairs["item_b"]),
        counts(say("Met"), pairs["comparisons"]),
        Field(say("Observed"), pairs["observed"], SHARE, say("A is preferred")),
        Field(say("Fitted"), pairs["fitted"], SHARE, say("A is preferred")),
        Field(say("Difference"), pairs["difference"].round(9) + 0.0, FIGURE),
        Field(say("p-value"), pairs["p_adjusted"], P_VALUE),
        formats.flag(say("Clear"), pairs["clear"]),
    ]
    terms: dict[str, str] = {
        say("Observed"): say("The share of the answers that put A above B, of those that say. A tie counts as half."),
        say("Difference"): say("A's ability less B's."),
        say("p-value, clear"): say(
            "The p-value of the difference, raised by Holm's method to allow for the number of pairs. It is clear "
            "below 0.05. This is stricter than the possible ranks, which are about one item at a time."
        ),
    }
    return Topic(say("Ranking pairs"), say("each pair"), finding(result), [Table(fields, frozen=2)], terms)


def heat_map(result: RankingResult) -> Topic:
    """Its columns go by the items' numbers where their names would make it too wide to print."""
    order = result.evidence.order
    shown = order[result.found.groups[order] == 0][:_MOST_MAPPED]
    chances, colours = fitted_share(result, *np.broadcast_arrays(shown[:, None], shown)), formats.diverging(0, 0.5, 1)
    np.fill_diagonal(chances, np.nan)
    names = headers = [result.study.items.names[at] for at in shown]
    if sum(map(display_width, names)) > _WIDEST_HEADERS:
        headers = [f"#{at + 1}" for at in range(len(names))]
        names = [f"{number} {name}" for number, name in zip(headers, names, strict=True)]
    fields = [Field(say("Item"), text_column(names))]
    fields += [
        Field(header, line, SHARE, say("is preferred to"), colours)
        for header, line in zip(headers, chances.T, strict=True)
    ]
    terms: dict[str, str] = {
        say("Each cell"): say(
            "The fitted chance that the row's item is preferred to the column's, with a tie as half. The sheet "
            "Ranking pairs has what was observed, and says which differences are clear."
        )
    }
    body: list[Block] = [formats.diverging_legend(say("loses"), say("wins")), Table(fields, frozen=1)]
    title = say("head to head") if len(shown) == len(order) else say("the first {n:,}, head to head", n=len(shown))
    return Topic(say("Ranking head to head"), title, finding(result), body, terms)
