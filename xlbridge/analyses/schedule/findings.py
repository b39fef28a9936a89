"""A schedule in words. Every figure is counted in the schedule itself."""

from math import comb

from xlbridge.analyses.schedule.result import ITEM_SIDES, ITEMS, PAIRS, ScheduleResult
from xlbridge.core.messages import say, say_counted, sentences

_THIN = 10  # comparisons of an item
_FEW_RATERS = 5


def overall(result: ScheduleResult) -> str:
    raters, each, _ = result.turns.shape
    size = say_counted(
        "{n:,} rater judges {pairs}, which link all {items:,} items.",
        "{n:,} raters judge {pairs} each, which together link all {items:,} items.",
        raters,
        pairs=say_counted("{n:,} pair", "{n:,} pairs", each),
        items=len(result.names),
    )
    return sentences([size, _on_the_pairs(result), _on_the_sides(result)])


def _times(fewest: int, most: int) -> str:
    if fewest == most:
        return say_counted("{n:,} time", "{n:,} times", most)
    if fewest + 1 == most:
        return say("{fewest:,} or {most:,} times", fewest=fewest, most=most)
    return say("{fewest:,} to {most:,} times", fewest=fewest, most=most)


def _on_the_pairs(result: ScheduleResult) -> str:
    items, (fewest, most) = _times(*result.extent(ITEMS)), result.extent(PAIRS)
    used, pairs = int(result.columns("items")["opponents"].sum()) // 2, comb(len(result.names), 2)
    if result.has_pilot and most > fewest:
        return say(
            "After the pilot, {used:,} of the {pairs:,} pairs should teach most; in them, each item comes {items}.",
            used=used,
            pairs=pairs,
            items=items,
        )
    if not fewest:
        return say(
            "{used:,} of the {pairs:,} pairs come once, and each item comes {items}.",
            used=used,
            pairs=pairs,
            items=items,
        )
    return say("Each pair comes {pairs}, and each item {items}.", pairs=_times(fewest, most), items=items)


def _on_the_sides(result: ScheduleResult) -> str:
    if gap := result.extent(ITEM_SIDES)[1]:
        return say("Each item is first as often as second, give or take {gap}.", gap=gap)
    return say("Each item is first as often as second.")


def notes(result: ScheduleResult) -> list[str]:
    found, (raters, each, _) = list(result.input_notes), result.turns.shape
    pairs = comb(len(result.names), 2)
    if each > pairs:
        found.append(
            say_counted(
                "There is only {n:,} pair, so it comes again.",
                "There are only {n:,} pairs, so each rater sees some again.",
                pairs,
            )
        )
    if result.has_pilot and each % pairs == 0:
        found.append(say("Every rater judges every pair, so the pilot had nothing to choose; lower {--per-rater}."))
    elif result.has_pilot:
        found.append(say("The pairs add to what the pilot shows. To rank on both, paste its rows under the answers."))
    elif result.extent(ITEMS)[0] < _THIN or raters < _FEW_RATERS:
        found.append(
            say("So small a study shows only large differences. The study planner says how many raters it takes.")
        )
    return found
