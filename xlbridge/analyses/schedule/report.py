"""The sheets of a schedule: how even it is, and the sheet for the answers, which the ranking reads."""

import numpy as np

from xlbridge.analyses.schedule import result as measures
from xlbridge.analyses.schedule.result import ScheduleResult
from xlbridge.core.arrays import text_column
from xlbridge.core.mark import Tag
from xlbridge.core.messages import say
from xlbridge.report import palette
from xlbridge.report.formats import COUNT
from xlbridge.report.frame import Topic, entry_sheet, result_sheets, section
from xlbridge.report.model import Block, Chart, ChoicesInRow, Field, Report, Series, Sheet, Table
from xlbridge.report.text import lines

_MOST_CHARTED = 30


def build(result: ScheduleResult) -> Report:
    method = say("The pairs that teach most") if result.has_pilot else say("A balanced incomplete design")
    settings = {say("Method"): method, say("Seed"): str(result.settings["seed"]), **result.how_read}
    summary = result_sheets(say("Schedule"), "", [_summary(result)], settings, result.notes)
    return Report([*summary.sheets, _answers(result)])


def glance(result: ScheduleResult) -> list[str]:
    return lines(Table(_balance(result)))


def _balance(result: ScheduleResult) -> list[Field]:
    names = {
        measures.PAIRS: say("Times that a pair comes"),
        measures.ITEMS: say("Times that an item comes"),
        measures.ITEMS_OF_A_RATER: say("Times that one rater sees an item"),
        measures.PAIR_SIDES: say("Gap between a pair's two orders"),
        measures.ITEM_SIDES: say("Gap between an item's two sides"),
        measures.SIDES_OF_A_RATER: say("That gap for one rater"),
    }
    balance = result.columns("balance")
    return [
        Field(say("Balance"), text_column([names[each] for each in balance["measure"]])),
        Field(say("Fewest"), balance["fewest"], COUNT),
        Field(say("Most"), balance["most"], COUNT),
    ]


def _summary(result: ScheduleResult) -> Topic:
    items = result.columns("items")
    names = Field(say("Item"), items["item"])
    first, second = Field(say("First"), items["first"], COUNT), Field(say("Second"), items["second"], COUNT)
    totals = Field(say("Comparisons"), items["comparisons"], COUNT, key=True)
    body: list[Block] = [Table(_balance(result))]
    body += section(
        say("Each item"), [names, totals, first, second, Field(say("Opponents"), items["opponents"], COUNT)]
    )
    if len(result.names) <= _MOST_CHARTED:
        sides = [Series(first, palette.HIGH), Series(second, palette.HIGH_TINT)]
        body.append(
            Chart("columns", say("How often each item comes"), names, sides, say("Item"), say("Comparisons"), COUNT)
        )
    terms: dict[str, str] = {
        say("First, second"): say(
            "Show item A first, or on the left. People tend to favour one side, so each item gets both. "
            "A gap of 1 cannot be avoided where something comes an odd number of times."
        ),
        say("What next"): say(
            "Show each rater their rows of the sheet of answers, from the top down, and pick each winner from its "
            "drop-down list. Then rank the items in this workbook."
        ),
    }
    return Topic(say("Schedule"), "", result.finding, body, terms)


def _answers(result: ScheduleResult) -> Sheet:
    schedule = result.columns("schedule")
    winners = ChoicesInRow(range(1, 3), doubt=say("That is neither item of this row. Keep it only if it is 'tie'."))
    fields = [
        Field(say("Rater"), schedule["rater"]),
        Field(say("Item A"), schedule["item_a"]),
        Field(say("Item B"), schedule["item_b"]),
        Field(say("Winner"), np.full(len(schedule["rater"]), None), accepts=winners),
    ]
    instruction = say("Pick each row's winner from its list, or type tie. Leave it empty if there is no answer.")
    table = Table(fields, frozen=1, is_whole=True)
    return entry_sheet(say("Answers"), say("Answers"), instruction, Tag("comparisons"), table)
